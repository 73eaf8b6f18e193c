"""A dataset is one file, so it carries its own checksum: in its footer, the SHA-256 of all its other bytes."""

import hashlib
import json
import mmap
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from citadels_env.common.files import user_path
from citadels_experiments.errors import UserError, check_version
from citadels_experiments.runs import DamagedError

DATASET_VERSION = 1
KEY = "sha256"
BLANK = "0" * 64  # stands in the footer until the file is whole
_CHUNK_BYTES = 2**20
_ADVICE = "Put back a good copy, or delete it and write the dataset again."


def sign(path: Path) -> None:
    """Put the checksum in the place of `BLANK`."""
    place, digest = _digest(path, BLANK.encode())
    with path.open("rb+") as file:
        file.seek(place)
        file.write(digest)


def open_dataset(path: str | os.PathLike[str]) -> pq.ParquetFile:
    """A dataset, provided that it is as it was written. One of the second release has no checksum."""
    path = user_path(path)
    if not path.is_file():
        raise UserError(f"there is no dataset at {path}")
    try:
        # Arrow would take a relative path such as run-17:13 for a URI.
        file = pq.ParquetFile(path.absolute(), page_checksum_verification=True)
        stored = (file.metadata.metadata or {}).get(KEY.encode())
        about = json.loads(file.schema_arrow.metadata[b"citadels"])
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError) as error:
        raise DamagedError(path, str(error).strip(" .\n"), _ADVICE) from None
    if stored is not None and _digest(path, stored)[1] != stored:
        raise DamagedError(path, "it does not match its checksum", _ADVICE)
    check_version(about, str(path), DATASET_VERSION)
    return file


def _digest(path: Path, stored: bytes) -> tuple[int, bytes]:
    """Where the `stored` checksum is, and the checksum of the bytes around it."""
    digest = hashlib.sha256()
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        place = content.rfind(stored)
        while chunk := file.read(min(_CHUNK_BYTES, place - file.tell())):
            digest.update(chunk)
        digest.update(content[place + len(stored) :])
    return place, digest.hexdigest().encode()
