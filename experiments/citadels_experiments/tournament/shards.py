"""A shard is a run of whole deals of one matchup: the unit that a worker plays, and that is saved as one file."""

import bisect
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from citadels_agents.specs import BotSpec
from citadels_env import OUTCOME
from citadels_experiments.referee.building import Traits, build_here
from citadels_experiments.referee.jobs import Fixture, Job, Limits, Played
from citadels_experiments.referee.loops import play_slices
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.referee.reply_log import ReplyLog
from citadels_experiments.runs import DamagedError, RunFolder
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.runs.site import site_of
from citadels_experiments.tournament.rows import make_rows
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.shard_files import read_shard, shard_content, shard_name
from citadels_experiments.tournament.tally import MatchupSums

MAX_FAULTS_KEPT = 20  # in detail; all are counted


@dataclass(frozen=True)
class Rules:
    """What all the shards of a run share."""

    run: str  # an id for this process's attempt
    traits: Mapping[str, Traits]  # by bot
    limits: Limits
    forfeit: bool
    metadata: dict[str, Any]  # stored in each file

    def needs_referee(self, bot: BotSpec) -> bool:
        """A user's bot may hang, and one game of a search may take hours. A process can be ended, unlike a thread."""
        return bot.is_users or self.traits[bot.name].searches or not self.traits[bot.name].in_loop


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
    def is_remote(self) -> bool:
        """Then the run plays it itself, so that there is one limit on calls, one budget and one log of replies."""
        return any(self.rules.traits[name].concurrency for name in self.matchup.bots)

    @property
    def file_name(self) -> str:
        return shard_name(self.first_game)


class ShardResult(NamedTuple):
    tally: MatchupSums
    metadata: dict[str, Any]
    content: bytes | None  # the Parquet file, unless it is already saved


class Stopped(NamedTuple):
    """A fault ended the shard."""

    fault: dict[str, Any]
    names: list[str]
    actions: list[int]


def split(matchup: Matchup, games_per_shard: int, saved: Mapping[int, int]) -> Iterator[range]:
    """The deals of each shard. Those already `saved`, as game counts by first game, keep the size that they have."""
    # A shard's tally has a bot-by-bot matrix for each deal.
    size = max(1, min(games_per_shard // matchup.rotations, 1_000_000 // len(matchup.bots) ** 2))
    sizes = {
        (first - matchup.first_game) // matchup.rotations: games // matchup.rotations
        for first, games in saved.items()
        if 0 <= first - matchup.first_game < matchup.games
    }
    start, stops = 0, [*sorted(sizes), matchup.deals]
    while start < matchup.deals:
        stop = min(start + (sizes.get(start) or size), stops[bisect.bisect(stops, start)])
        yield range(start, stop)
        start = stop


def play_shard(shard: Shard, replies: ReplyLog | None = None) -> ShardResult | Stopped:
    """The one task of a worker, in a thread here or on a cluster. Without `replies` it touches no file of the run."""
    matchup, rules = shard.matchup, shard.rules
    deals = np.arange(shard.deals.start, shard.deals.stop)
    seatings, seeds = matchup.seatings(deals), np.repeat(matchup.seeds(deals), matchup.rotations)
    outcomes, inputs = np.zeros(len(seeds), OUTCOME), site_of(rules.run).inputs
    compiled: Any = np.array([rules.traits[name].in_loop for name in matchup.bots])[seatings].all(axis=1)
    if compiled.any():
        results = _play_in_loop(shard, seatings[compiled], seeds[compiled])
        if results is None:
            compiled[:] = False
        else:
            outcomes.put(np.flatnonzero(compiled), results)

    played: list[Played] = []
    if not compiled.all():
        rest = np.flatnonzero(~compiled).tolist()
        games = [Fixture(shard.first_game + i, int(seeds[i]), tuple(seatings[i].tolist())) for i in rest]
        job = Job(shard.bots, matchup.options, games, rules.limits, rules.forfeit)
        played = sorted(referees_of(rules.run).play(job, replies), key=lambda game: game.number)
        if replies and len(played) < len(games) and (rules.forfeit or not any(game.faults for game in played)):
            raise replies.exhausted()
    faults = []
    for game in played:
        row = game.number - shard.first_game
        for seat, step, error in game.faults:
            names = [matchup.bots[bot] for bot in seatings[row]]
            place = {"bot": names[seat], "game": game.number, "seed": int(seeds[row]), "seat": seat, "step": step}
            faults.append({**place, "kind": error.kind, "message": error.message, "traceback": error.details})
            if not rules.forfeit:
                return Stopped(faults[0], names, game.actions)
        outcomes[row] = game.outcome

    inputs.require_unchanged()
    metadata = {**rules.metadata, **inputs.as_dict(), "provenance": _provenance()}
    metadata["faults"] = faults[:MAX_FAULTS_KEPT]
    metadata["forfeits"] = [[fault["game"], fault["seat"], fault["step"]] for fault in faults]
    table = make_rows(matchup, deals, seatings, outcomes, played)
    return ShardResult(MatchupSums(matchup, table), metadata, shard_content(table, metadata))


def _play_in_loop(shard: Shard, seatings: np.ndarray, seeds: np.ndarray) -> np.ndarray | None:
    """The outcomes of games among compiled bots, or None if a bot failed."""
    rules, options, referees = shard.rules, shard.matchup.options, referees_of(shard.rules.run)
    specs = {bot: spec for bot, spec in enumerate(shard.bots) if rules.traits[spec.name].in_loop}
    if any(map(rules.needs_referee, specs.values())):
        return referees.play_in_loop(specs, rules.limits, seatings, seeds, options)
    bots, outcomes = {bot: build_here(spec) for bot, spec in specs.items()}, []
    for spec in specs.values():
        referees.inputs.add(spec.file_fingerprints())
    for part in play_slices(bots, seatings, seeds, options):
        referees.require_open()
        outcomes.append(part)
    return np.concatenate(outcomes)


def load_shard(shard: Shard, folder: RunFolder, name: str) -> ShardResult | None:
    """A saved shard, or None if it is missing or damaged and so must be played."""
    try:
        table, metadata = read_shard(folder, name)
    except DamagedError:
        return None
    is_whole = len(table) == shard.games * shard.matchup.players
    return ShardResult(MatchupSums(shard.matchup, table), metadata, None) if is_whole else None


@functools.cache
def _provenance() -> dict[str, Any]:
    return provenance("pyarrow", "choix")
