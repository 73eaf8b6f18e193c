"""Play saved games again in the compiled loop, and turn their choices into Arrow rows."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from citadels_agents.seats import Note, loop_bot
from citadels_env import ACTIONS
from citadels_env.bot_api import State
from citadels_env.compiled_bots import Roster
from citadels_env.loop_api import BatchSettings, Choice, Cursor, write_choices
from citadels_env.observations import Encoder
from citadels_experiments.dataset.games import Games
from citadels_experiments.errors import UserError

_MOST_CHOICES = 1024  # in one compiled call
_QUICK_SECONDS = 0.1  # Ctrl-C cannot interrupt a call, so only a quick one is followed by a longer one
_NUMBERS = {str(action): int(action) for action in ACTIONS}


def schema_for(encoder: Encoder, labelled: bool) -> pa.Schema:
    def vector(kind: Any, size: int) -> pa.DataType:
        return pa.list_(pa.field("element", pa.from_numpy_dtype(kind), nullable=False), size)

    kinds = {
        "game": pa.int64(),
        "step": pa.int32(),
        "seat": pa.int8(),
        "bot": pa.dictionary(pa.int32(), pa.string()),
        "observation": vector(encoder.dtype, encoder.layout.size),
        "action_mask": vector(np.int8, len(ACTIONS)),
        "action": pa.int16(),
        "won": pa.bool_(),
        "score": pa.int32(),
    }
    kinds |= dict.fromkeys(("policy", "values") if labelled else (), vector(np.float32, len(ACTIONS)))
    return pa.schema(pa.field(name, kind, nullable=False) for name, kind in kinds.items())


class Replayer:
    """`open_bot` makes the bot of a name. Only those whose moves were not stored are made."""

    def __init__(self, names: Sequence[str], open_bot: Callable[[str], Any], encoder: Encoder, schema: pa.Schema):
        self._names, self._open_bot, self._encoder, self._schema = pa.array(names), open_bot, encoder, schema
        self._roster, self._numbers = Roster(), np.full(len(names), -1, np.int16)
        self._settings = BatchSettings()
        self._settings.encoding, self._settings.sparse = encoder.record.scalar, encoder.sparse_version

    def seat_bots(self, games: Games) -> None:
        for bot in np.unique(games.bots[np.diff(games.starts) == 0]).tolist():
            if self._numbers[bot] < 0:
                name = self._names[bot].as_py()
                if not (compiled := loop_bot(self._open_bot(name))):
                    raise UserError(f"the bot {name!r} has changed since the tournament: it is no longer compiled")
                self._numbers[bot] = self._roster.number(compiled)

    def rows(self, games: Games, notes: Sequence[dict[int, Note]] | None) -> Iterator[tuple[pa.RecordBatch, int]]:
        """Batches of rows, each with the number of games that ended in it. Call `seat_bots` first."""
        cursor, size, encoder = Cursor(), 1, self._encoder
        given = [games.options.setup, self._settings, games.seeds, self._numbers[games.bots], games.wanted, games.moves]
        given += [games.starts, games.scores, self._roster.bots, self._roster.parameters, cursor, State(), State()]
        while (first := cursor.game) < len(games):
            choices = np.empty(size, Choice.dtype)
            observations, masks = _empty(encoder.dtype, size, encoder.layout.size), _empty(np.int8, size, len(ACTIONS))
            started = time.perf_counter()
            try:
                count = write_choices(*given, choices, observations.view(np.float32), masks)
            except ValueError as error:
                number = games.numbers[cursor.game]
                raise UserError(f"game {number} does not go as it was recorded: {error}. Has a bot changed?") from None
            quick = time.perf_counter() - started < _QUICK_SECONDS
            size = min(2 * size, _MOST_CHOICES) if quick else max(size // 2, 1)
            if 2 * count < len(choices):  # a batch waits for its row group, and must not hold on to unused room
                observations, masks = observations[:count].copy(), masks[:count].copy()
            yield self._batch(games, notes, choices[:count], observations[:count], masks[:count]), cursor.game - first

    def _batch(
        self,
        games: Games,
        notes: Sequence[dict[int, Note]] | None,
        choices: np.ndarray,
        observations: np.ndarray,
        masks: np.ndarray,
    ) -> pa.RecordBatch:
        seats = choices["game"], choices["seat"]
        columns = {
            "game": games.numbers[choices["game"]],
            **{name: choices[name] for name in ("step", "seat", "action")},
            "bot": pa.DictionaryArray.from_arrays(games.bots[seats].astype(np.int32), self._names),
            "won": games.won[seats],
            "score": games.scores[seats].astype(np.int32),
        }
        vectors = {"observation": observations, "action_mask": masks}
        if notes is not None:
            vectors |= _labels([notes[game].get(step, {}) for game, step in choices[["game", "step"]].tolist()])
        for name, values in vectors.items():
            columns[name] = pa.FixedSizeListArray.from_arrays(values.ravel(), type=self._schema.field(name).type)
        return pa.RecordBatch.from_pydict(columns, self._schema)


def _empty(kind: Any, *shape: int) -> np.ndarray:
    """From Arrow's pool, which keeps freed pages where NumPy would fault in new ones for each batch."""
    return np.frombuffer(pa.allocate_buffer(math.prod(shape) * np.dtype(kind).itemsize), kind).reshape(shape)


def _labels(notes: Sequence[Note]) -> dict[str, np.ndarray]:
    policy, values = np.full((2, len(notes), len(ACTIONS)), np.nan, np.float32)
    for row, note in enumerate(notes):
        noted = note["visits"] if "visits" in note else note.get("policy", {})
        weights = {name: weight for name, weight in noted.items() if name in _NUMBERS}
        if (total := sum(weights.values())) > 0:
            policy[row] = 0
            policy[row, [_NUMBERS[name] for name in weights]] = [weight / total for weight in weights.values()]
        for name, value in note.get("values", {}).items():
            values[row, _NUMBERS[name]] = value
    return {"policy": policy, "values": values}
