"""What every stored format shares: how its bytes become text, that it appears whole or not at all, and its version."""

import functools
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chardet

from citadels_env.common.names import whole_number

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def user_path(path: str | os.PathLike[str]) -> Path:
    """A shell leaves `~` as it is after `=` or in quotes, so it stands for the home folder here too."""
    return Path(os.path.expanduser(path))


def decode(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise ValueError("this is not a text file; save it as UTF-8")
    return content.decode(encoding).lstrip("\ufeff")


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """The text of a user's file or pipe. The ValueError for one that is too large, or not text, leaves out its name."""
    with open(user_path(path), "rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise ValueError(f"larger than the limit of {max_bytes:,} bytes")
    return decode(content.removesuffix(b"\n\x1a"))  # DOS's `copy` ends a file with Ctrl-Z.


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a hidden path to write to. It takes the place of `path` only if the block ends without an error."""
    path = user_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        with open(partial, "rb+") as file:
            os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomic(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write bytes, or text as UTF-8."""
    with atomic_path(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def write_json(path: str | os.PathLike[str], data: Any) -> None:
    """Write strict JSON, which has no NaN, atomically."""
    write_atomic(path, json.dumps(data, indent=2, allow_nan=False) + "\n")


def file_digest(path: str | os.PathLike[str]) -> str:
    """The SHA-256 of a file's content. The file is read again only if it has been touched."""
    status = os.stat(path)
    return _digest(os.path.abspath(path), (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@functools.lru_cache(maxsize=4096)
def _digest(path: str, revision: tuple[int, ...]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def readable_version(version: Any, newest: int) -> int:
    """A file's version, provided that this release knows it."""
    number = whole_number(version, "version", 1)
    if number > newest:
        raise ValueError(f"has version {number}, but this release reads up to version {newest}; upgrade citadels-env")
    return number
