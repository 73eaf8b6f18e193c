"""Machine code on disk, keyed on the content of every source file that it could depend on."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import filelock
import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
import platformdirs

_COMPILING = Path(__file__).parent
_ENGINE = _COMPILING.parent / "engine"
_CHECKSUM_SIZE = hashlib.sha256().digest_size


@cache
def _digest(root: Path) -> str:
    """Hashed once, as the code is imported: a later edit must not label the code already loaded."""
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*.py")) if root.is_dir() else [root]:
        digest.update(hashlib.sha256(path.relative_to(root).as_posix().encode() + b"\0" + path.read_bytes()).digest())
    return digest.hexdigest()


def source_digests(filename: str) -> frozenset[str] | None:
    """Digests of the engine and of the package (or lone file) that `filename` is in. None if it is not on disk."""
    root = Path(filename)
    if not root.is_file():
        return None
    engine = frozenset({_digest(_COMPILING), _digest(_ENGINE)})
    if root.is_relative_to(_ENGINE):
        return engine
    while (root.parent / "__init__.py").is_file():
        root = root.parent
    return engine | {_digest(root)}


def folder_for(digests: Iterable[str]) -> Path:
    """The cache folder for these sources on this machine, with these compiler settings."""
    config = numba.config
    toolchain = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    machine = (llvm.get_process_triple(), llvm.get_host_cpu_name(), numba.core.codegen.get_host_cpu_features())
    settings = (config.BOUNDSCHECK, int(config.OPT), config.CPU_NAME, config.CPU_FEATURES)
    key = hashlib.sha256(repr((sorted(digests), toolchain, machine, settings)).encode()).hexdigest()[:24]
    return Path(os.environ.get("CITADELS_CACHE_DIR") or platformdirs.user_cache_dir("citadels-env")) / key


def read(path: Path) -> bytes | None:
    """The stored bytes, or None if they are missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, payload = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def write(path: Path, payload: bytes) -> None:
    """Store bytes if the disk allows. Without a cache everything still works, and compiles on each run."""
    with contextlib.suppress(OSError):
        path.write_bytes(hashlib.sha256(payload).digest() + payload)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Let one process at a time compile what belongs at `path`, while the others wait for its result."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(f"{path}.lock"))
        yield
