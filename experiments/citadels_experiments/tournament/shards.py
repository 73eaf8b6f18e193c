"""A shard is a run of whole deals of one matchup: the unit that a worker plays, and that is saved as one file."""

import functools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from citadels_env import ENV_VERSION, OUTCOME
from citadels_env.arena import play_lineups
from citadels_env.compiled_bots import Roster
from citadels_experiments.config_files import check_version
from citadels_experiments.errors import RunError
from citadels_experiments.provenance import provenance
from citadels_experiments.referee.bots import BotSpec
from citadels_experiments.referee.jobs import Job, Played, Seating
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.tournament.rows import make_rows
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.tally import Tally

SHARD_VERSION = 1
MAX_FAULTS_KEPT = 20  # in detail; all are counted
_METADATA_KEY = b"citadels"


@dataclass(frozen=True)
class Rules:
    """What all the shards of a run share."""

    run: str  # an id for this process's attempt
    compiled: frozenset[str]  # the bots that the compiled loop can play
    move_seconds: float
    forfeit: bool
    metadata: dict[str, Any]  # stored in each file


@dataclass(frozen=True)
class Shard:
    matchup: Matchup
    deals: range
    bots: tuple[BotSpec, ...]  # the matchup's
    rules: Rules

    @property
    def first_game(self) -> int:
        return self.matchup.first_game + self.deals.start * self.matchup.rotations

    @property
    def games(self) -> int:
        return len(self.deals) * self.matchup.rotations

    @property
    def file_name(self) -> str:
        return f"{self.first_game:013d}.parquet"


class ShardResult(NamedTuple):
    tally: Tally
    metadata: dict[str, Any]
    content: bytes | None  # the Parquet file, unless it is already saved


class Stopped(NamedTuple):
    """A fault ended the shard."""

    fault: dict[str, Any]
    names: list[str]
    actions: list[int]


def split(matchup: Matchup, games_per_shard: int) -> Iterator[range]:
    # A shard's tally has a bot-by-bot matrix for each deal.
    size = max(1, min(games_per_shard // matchup.rotations, 1_000_000 // len(matchup.bots) ** 2))
    return (range(start, min(start + size, matchup.deals)) for start in range(0, matchup.deals, size))


def play_shard(shard: Shard) -> ShardResult | Stopped:
    """The one task of a worker, in a thread here or on a cluster. It touches no file of the run."""
    matchup, rules = shard.matchup, shard.rules
    if rules.metadata["env_version"] != ENV_VERSION:
        raise RunError(f"a worker has version {ENV_VERSION} of the environment; install the same one everywhere")
    deals = np.arange(shard.deals.start, shard.deals.stop)
    seatings, seeds = matchup.seatings(deals), np.repeat(matchup.seeds(deals), matchup.rotations)
    outcomes = np.zeros(len(seeds), OUTCOME)
    compiled: Any = np.array([name in rules.compiled for name in matchup.bots])[seatings].all(axis=1)
    if compiled.any():
        agents = {bot: spec.build() for bot, spec in enumerate(shard.bots) if spec.name in rules.compiled}
        try:
            roster, numbers = Roster(), np.zeros(len(shard.bots), np.int16)
            numbers[list(agents)] = [roster.number(agent) for agent in agents.values()]
            results = play_lineups(roster, numbers[seatings[compiled]], seeds[compiled], matchup.options)
            outcomes.put(np.flatnonzero(compiled), results)
        except Exception:
            if not any(shard.bots[bot].is_users for bot in agents):
                raise
            compiled[:] = False  # the compiled loop cannot tell whose fault it was, but the referee can

    played: list[Played] = []
    if not compiled.all():
        rest = np.flatnonzero(~compiled).tolist()
        games = [Seating(shard.first_game + i, int(seeds[i]), tuple(seatings[i].tolist())) for i in rest]
        job = Job(shard.bots, matchup.options, games, rules.move_seconds, rules.forfeit)
        played = sorted(referees_of(rules.run).play(job), key=lambda game: game.number)
    faults = []
    for game in played:
        row = game.number - shard.first_game
        for seat, step, error in game.faults:
            names = [matchup.bots[bot] for bot in seatings[row]]
            place = {"bot": names[seat], "game": game.number, "seed": int(seeds[row]), "seat": seat, "step": step}
            faults.append({**place, "kind": error.kind, "message": error.message[:2000], "traceback": error.details})
            if not rules.forfeit:
                return Stopped(faults[0], names, game.actions)
        outcomes[row] = game.outcome

    metadata = {"version": SHARD_VERSION, **rules.metadata, "provenance": _provenance()}
    metadata["faults"] = faults[:MAX_FAULTS_KEPT]
    table = make_rows(matchup, deals, seatings, outcomes, played)
    return ShardResult(Tally(matchup, table), metadata, _parquet(table, metadata))


def load_shard(shard: Shard, path: Path) -> ShardResult | None:
    """A saved shard, or None if it is missing or damaged and so must be played."""
    metadata = read_metadata(path)
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            table = file.read(use_threads=False)
    except (OSError, pa.ArrowException):
        return None
    if metadata is None or len(table) != shard.games * shard.matchup.players:
        return None
    return ShardResult(Tally(shard.matchup, table), metadata, None)


def read_metadata(path: Path) -> dict[str, Any] | None:
    """A shard's config, provenance and faults, or None if it is damaged."""
    try:
        metadata = json.loads(pq.read_schema(path).metadata[_METADATA_KEY])
    except (OSError, pa.ArrowException, KeyError, TypeError, ValueError):
        return None
    check_version(metadata, str(path), SHARD_VERSION)
    return metadata


def _parquet(table: pa.Table, metadata: dict[str, Any]) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.replace_schema_metadata({_METADATA_KEY: json.dumps(metadata)}),
        sink,
        compression="zstd",
        write_statistics=["game", "matchup"],
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()


@functools.cache
def _provenance() -> dict[str, Any]:
    return provenance("pyarrow", "choix")
