"""A finished tournament's games as arrays, a few at a time."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from citadels_env import GameOptions
from citadels_experiments.runs import RunFolder
from citadels_experiments.tournament.results import Results
from citadels_experiments.tournament.shard_files import all_shards

_COLUMNS = ["game", "matchup", "seed", "bot", "won", "score", "fault", "actions"]


@dataclass(frozen=True)
class Games:
    """Some games of one matchup."""

    options: GameOptions
    numbers: np.ndarray
    seeds: np.ndarray
    bots: np.ndarray  # [game, seat] an index into the summary's bots
    won: np.ndarray  # [game, seat], as are the next two
    scores: np.ndarray
    wanted: np.ndarray  # whether the seat's choices become rows
    moves: np.ndarray  # of all games, end to end. Those of a table of compiled bots are not stored
    starts: np.ndarray  # [game + 1] places in `moves`
    metadata: dict[str, Any]  # of their shard, with what the bots read then

    def __len__(self) -> int:
        return len(self.numbers)

    def moves_of(self, game: int) -> np.ndarray:
        return self.moves[self.starts[game] : self.starts[game + 1]]

    def with_moves(self, moves: Sequence[Sequence[int] | np.ndarray]) -> Self:
        joined = np.fromiter(itertools.chain.from_iterable(moves), np.int16)
        return replace(self, moves=joined, starts=np.cumsum([0, *map(len, moves)]))

    def take(self, games: np.ndarray) -> Self:
        arrays = {name: getattr(self, name)[games] for name in ("numbers", "seeds", "bots", "won", "scores", "wanted")}
        return replace(self, **arrays).with_moves(list(map(self.moves_of, games)))

    def parts(self, size: int) -> Iterator[Self]:
        return (self.take(np.arange(start, min(start + size, len(self)))) for start in range(0, len(self), size))


def saved_games(results: Results, wanted: Sequence[str]) -> Iterator[Games]:
    """Shard by shard, with the seats of the `wanted` bots marked. A forfeited seat is not: it played on at random."""
    for table, metadata in all_shards(RunFolder(results.folder), results.summary["games"], _COLUMNS):
        yield _as_arrays(table, metadata, results, wanted)


def _as_arrays(table: pa.Table, metadata: dict[str, Any], results: Results, wanted: Sequence[str]) -> Games:
    options = GameOptions(**results.summary["matchups"][table["matchup"][0].as_py()]["game"])
    names, seated = list(results.summary["bots"]), table["bot"].combine_chunks()

    def by_seat(column: pa.Array) -> np.ndarray:
        return np.array(column).reshape(-1, options.players)

    bots = np.array([names.index(name) for name in seated.dictionary.to_pylist()])[by_seat(seated.indices)]
    actions = table["actions"].combine_chunks()  # in the row of seat 0
    return Games(
        options=options,
        numbers=by_seat(table["game"])[:, 0],
        seeds=by_seat(table["seed"])[:, 0].copy(),
        bots=bots,
        won=by_seat(table["won"]),
        scores=by_seat(table["score"]).astype(np.int64),
        wanted=np.isin(names, wanted)[bots] & by_seat(table["fault"].is_null()),
        moves=np.array(actions.values, np.int16),
        starts=np.array(actions.offsets, np.int64)[:: options.players].copy(),
        metadata=metadata,
    )
