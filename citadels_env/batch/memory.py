"""The arrays of a batch: allocated once, and saved and restored as plain bytes."""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from citadels_env.common.memory import TooLargeError, available_bytes
from citadels_env.engine.actions import ACTION_COUNT
from citadels_env.engine.loops import batch as loop
from citadels_env.engine.loops.bots import NO_BOT
from citadels_env.engine.loops.menus import Menu
from citadels_env.engine.state import EventRecord, State
from citadels_env.observations import Encoder
from citadels_env.options import ENV_VERSION


class BatchOutput(NamedTuple):
    """The batch's own buffers, which the next step overwrites. Copy what you keep."""

    observation: np.ndarray
    """[row, feature] for the actor. In a row that has just finished, it is of the next game."""
    action_mask: np.ndarray
    actor: np.ndarray
    rewards: np.ndarray
    """[row, absolute seat]; zero unless the row has just finished."""
    scores: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    """The game was cut short by the round cap. It is terminated and paid too."""
    state: np.ndarray
    """With `privileged`: [row, feature], the secrets that the actor's observation lacks. Otherwise no rows."""
    final_observation: np.ndarray
    """With `keep_final`: in a row that has just finished, the end as its last actor sees it. Otherwise no rows."""
    players: np.ndarray


class BatchMemory:
    """For `n` rows. The two optional outputs, and the logs, have no rows unless they are wanted."""

    def __init__(
        self, n: int, seats: int, encoder: Encoder, privileged: bool, keep_final: bool, events: int = 0
    ) -> None:
        features, secrets = encoder.layout.size, encoder.secret_layout.size
        buffers: list[tuple[tuple[int, ...], Any]] = [
            ((n,), State.dtype),
            ((n,), loop.Row.dtype),
            ((n,), Menu.dtype),
            ((n if events else 0, events), EventRecord.dtype),
            ((n,), np.int64),
            ((n,), np.int64),
            ((n,), np.int64),
            ((n, features), encoder.dtype),
            ((n, ACTION_COUNT), np.int8),
            ((n,), np.int64),
            ((n, seats), np.float32),
            ((n, seats), np.int64),
            ((n,), np.bool_),
            ((n,), np.bool_),
            ((n if privileged else 0, secrets), np.float32),
            ((n if keep_final else 0, features), encoder.dtype),
            ((n,), np.int64),
        ]
        needed = sum(shape[0] * int(np.prod(shape[1:])) * np.dtype(kind).itemsize for shape, kind in buffers)
        if needed > (available := available_bytes()):
            raise TooLargeError(
                f"num_envs={n:,} needs {needed / 2**30:,.1f} GiB of memory, but {available / 2**30:,.1f} GiB is free, "
                f"which holds at most {available * n // needed:,} games"
            )
        self.games, self.rows, self.menus, self.logs, self.logged, self.actions, self.random, *outputs = (
            np.zeros(shape, kind) for shape, kind in buffers
        )
        self.out = BatchOutput(*outputs)
        self.games["logging"] = events > 0
        self._saved = ("games", "rows", *(("logs", "logged") if events else ()))

    def snapshot(self) -> dict[str, np.ndarray]:
        arrays = {name: self._bytes(name).copy() for name in self._saved}
        return arrays | {"stamp": _stamp(arrays)}

    def restore(self, snapshot: Mapping[str, np.ndarray], bots: int) -> None:
        """`bots` is how many the batch has been given. The outputs are stale afterwards."""
        if np.size(snapshot.get("logs", ())) != self.logs.nbytes:
            raise ValueError("the snapshot is of a batch with another size or another number of `events`")
        arrays = {name: np.ascontiguousarray(snapshot[name], np.uint8) for name in self._saved}
        if not np.array_equal(snapshot["stamp"], _stamp(arrays)):
            raise ValueError("the snapshot is damaged, or is from a release that lays out a game differently")
        rows = arrays["rows"].view(loop.Row.dtype)
        if len(rows) != len(self.rows) or (rows["setup"] != self.rows["setup"]).any():
            raise ValueError("the snapshot is of a batch with another size or other game options")
        numbers = np.concatenate([rows["seating"]["bot"], rows["next_bot"]])
        if (numbers[numbers != NO_BOT] >= bots).any():
            raise ValueError("the snapshot seats more bots than this batch has been given")
        for name, array in arrays.items():
            self._bytes(name)[:] = array
        self.menus["count"] = 0

    def _bytes(self, name: str) -> np.ndarray:
        array: np.ndarray = getattr(self, name)
        return array.reshape(-1).view(np.uint8)


def _stamp(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    layout = zlib.crc32(repr((State.dtype.descr, loop.Row.dtype.descr)).encode())
    return np.array([ENV_VERSION, layout, *(zlib.crc32(array.data) for array in arrays.values())], np.int64)
