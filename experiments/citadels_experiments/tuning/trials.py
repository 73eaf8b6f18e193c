"""The results of each generation's games, kept so that a run which was stopped need not play them again."""

import contextlib
import hashlib
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from citadels_env.common.files import write_atomic
from citadels_experiments.errors import check_version

TRIALS_FILE = "trials.jsonl"
TRIALS_VERSION = 1


class Trials:
    """One line for each generation. A line counts only for the very candidates that it was measured on.

    A damaged line is dropped, and its games are played again.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._gains: dict[int, list[float]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with contextlib.suppress(json.JSONDecodeError, UnicodeError, KeyError, TypeError, RecursionError):
                stored = json.loads(line)
                if stored["sum"] == _checksum(stored["candidates"], stored["gains"]):
                    check_version(stored, str(path), TRIALS_VERSION)
                    self._gains[stored["candidates"]] = stored["gains"]
        write_atomic(path, "".join(_line(*entry) for entry in self._gains.items()))

    def gains(self, points: Sequence[np.ndarray]) -> list[float] | None:
        return self._gains.get(_key(points))

    def add(self, points: Sequence[np.ndarray], gains: list[float]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(_line(_key(points), gains))


def _key(points: Sequence[np.ndarray]) -> int:
    return int.from_bytes(hashlib.sha256(np.array(points).tobytes()).digest()[:6])


def _checksum(candidates: int, gains: list[float]) -> int:
    return zlib.crc32(json.dumps([candidates, gains]).encode())


def _line(candidates: int, gains: list[float]) -> str:
    stored = {"version": TRIALS_VERSION, "candidates": candidates, "gains": gains, "sum": _checksum(candidates, gains)}
    return json.dumps(stored) + "\n"
