"""The results of each generation's games, kept so that a run which was stopped need not play them again."""

import hashlib
import json
import zlib
from collections.abc import Sequence

import numpy as np

from citadels_experiments.runs import RunFolder

TRIALS_FILE = "trials.jsonl"
TRIALS_VERSION = 1


class Trials:
    """One line for each generation. A line counts only for the very candidates that it was measured on."""

    def __init__(self, folder: RunFolder) -> None:
        self._journal = folder.journal(TRIALS_FILE, TRIALS_VERSION, key="candidates")

    def gains(self, points: Sequence[np.ndarray]) -> list[float] | None:
        record = self._journal.find(_key(points)) or {}
        gains: list[float] | None = record.get("gains")
        own_checksum = zlib.crc32(json.dumps([_key(points), gains]).encode())  # as the second release stored it
        return gains if record.get("sum", own_checksum) == own_checksum else None

    def add(self, points: Sequence[np.ndarray], gains: list[float]) -> None:
        self._journal.append({"candidates": _key(points), "gains": gains})


def _key(points: Sequence[np.ndarray]) -> int:
    return int.from_bytes(hashlib.sha256(np.array(points).tobytes()).digest()[:6])
