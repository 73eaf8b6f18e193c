"""Records that are saved as they come, one line of JSON each, so that a kill costs at most the last."""

import functools
import json
import os
import zlib
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any

from citadels_experiments.errors import check_version

Record = dict[str, Any]

_CHECKSUM = "crc"  # The lines of the first two releases have none.


class Journal:
    """Reading passes over a damaged line. `key` names the field by which `find` looks a record up."""

    def __init__(self, path: Path, version: int = 1, key: str = "key") -> None:
        self.path, self.version, self.key = path, version, key

    def __iter__(self) -> Iterator[Record]:
        return (record for _, line in self._lines() if (record := self._read(line)) is not None)

    def find(self, key: Hashable) -> Record | None:
        """The last record with this key, among those that were there at the first call."""
        if key not in self._places:
            return None
        with self.path.open("rb") as file:
            file.seek(self._places[key])
            return self._read(file.readline())

    def append(self, record: Mapping[str, Any], sync: bool = False) -> None:
        """With `sync`, the line survives a power cut too."""
        fields = {"version": self.version, **record}
        with self.path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # a kill has torn the last line
                file.truncate(sum(len(line) for _, line in self._lines()))
            file.write(json.dumps(fields | {_CHECKSUM: _checksum(fields)}).encode() + b"\n")
            file.flush()
            if sync:
                os.fsync(file.fileno())

    def has_damage(self) -> bool:
        """Whether a whole line is lost. Earlier releases went on after a torn line, which is no damage."""
        damaged = False
        for _, line in self._lines():
            damaged = self._read(line) is None or (damaged and _CHECKSUM in json.loads(line))
        return damaged

    @functools.cached_property
    def _places(self) -> dict[Hashable, int]:
        """Records may be large, so only their places in the file are kept in memory."""
        return {record.get(self.key): place for place, line in self._lines() if (record := self._read(line))}

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Each whole line, after its place."""
        if self.path.exists():
            with self.path.open("rb") as file:
                while (line := file.readline()).endswith(b"\n"):
                    yield file.tell() - len(line), line

    def _read(self, line: bytes) -> Record | None:
        try:
            record = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            return None
        if _CHECKSUM in record and record.pop(_CHECKSUM) != _checksum(record):
            return None
        check_version(record, str(self.path), self.version)
        return record


def _checksum(record: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps(record).encode())
