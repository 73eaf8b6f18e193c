"""What every stored format shares: how its bytes become text, that it appears whole or not at all, and its version."""

import functools
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citadels_env.common.names import whole_number


def user_path(path: str | os.PathLike[str]) -> Path:
    """A shell leaves `~` as it is after `=` or in quotes, so it stands for the home folder here too."""
    return Path(os.path.expanduser(path))


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """The text of a user's file or pipe, in UTF-8, UTF-16 or UTF-32. A ValueError leaves out the file's name."""
    with open(user_path(path), "rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise ValueError(f"larger than the limit of {max_bytes:,} bytes")
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not Unicode text; save the file as UTF-8") from None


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


def write_private(path: str | os.PathLike[str], content: bytes) -> None:
    """As `write_atomic`, for a file that only its owner may read."""
    with atomic_path(path) as partial:
        partial.unlink(missing_ok=True)
        partial.touch(0o600, exist_ok=False)
        partial.write_bytes(content)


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
