"""Run a tournament: hand out shards, save them in order, and write the results once all are in."""

import bisect
import itertools
import json
import os
import shlex
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from citadels_env import ENV_VERSION, Replay, play_games
from citadels_env.common.files import atomic_path, write_atomic
from citadels_env.common.memory import check_memory
from citadels_experiments.config_files import read_config
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.play.replay_page import render_page
from citadels_experiments.referee.building import build_here
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.referee.reply_log import REPLIES, ReplyLog
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.output_folder import claim_folder
from citadels_experiments.tournament.config import TournamentConfig
from citadels_experiments.tournament.executors import Workers, cluster_workers, local_workers
from citadels_experiments.tournament.findings import Findings
from citadels_experiments.tournament.plan import TournamentPlan, make_plan
from citadels_experiments.tournament.replays import game_from_actions, replay_game, with_networks
from citadels_experiments.tournament.report import render_report
from citadels_experiments.tournament.results import GAMES, REPLAYS, REPORT, SUMMARY, UNFINISHED_GAMES, Results
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.shards import (
    Rules,
    Shard,
    ShardResult,
    Stopped,
    load_shard,
    play_shard,
    read_metadata,
    split,
)
from citadels_experiments.tournament.summary import summarise
from citadels_experiments.tournament.terminal import progress_bar
from citadels_experiments.tournament.thinking import thinking_seconds

_SHARDS_AHEAD = 3  # per worker
_ROW_BYTES, _REFEREE_BYTES = 1000, 100 * 2**20  # the least that a shard in play takes, for each seat and in all
_GAMES_PER_LANE = 8  # in a shard of remote bots, whose last games leave lanes idle
_OUTPUTS = [SUMMARY, REPORT, GAMES, UNFINISHED_GAMES, REPLAYS, REPLIES]


class BotFaultError(UserError):
    """A bot raised, hung, crashed or played illegally, and the config says to stop. `fault` has the details."""

    def __init__(self, fault: dict[str, Any], replay: Path) -> None:
        where = f"In game {fault['game']} (seed {fault['seed']}, seat {fault['seat']})"
        lines = [f"{where}, the bot {fault['bot']!r} {fault['message']}", fault["traceback"].rstrip()]
        lines += [
            f"The game up to that move: citadels replay {shlex.quote(str(replay))}",
            "To count such games as lost instead, set `on_fault: forfeit`.",
        ]
        super().__init__("\n".join(filter(None, lines)))
        self.fault, self.replay = fault, replay


def run_tournament(
    config: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str],
    *,
    workers: int = 1,
    scheduler: str | None = None,
    overrides: Iterable[str] = (),
    progress: bool = False,
) -> Results:
    """Play a tournament into the folder `out`, or resume the one that is there.

    `config` is a file, the name of a shipped config, or the same content as a mapping, in which a bot's `type` may be
    a class. `scheduler` is the address of a Dask cluster to use in place of local `workers`.
    """
    settings, source = read_config(config, TournamentConfig, overrides)
    with users_mistake(source):
        run = _Run(make_plan(settings.for_folder(out)), Path(out))
    with cluster_workers(scheduler, run.id) if scheduler else local_workers(workers, run.id) as pool:
        with users_mistake(source):
            run.inspect()
            if not scheduler:
                run.check_size(workers)
        with claim_folder(out, "tournament", run.plan.identity(), _OUTPUTS):
            run.prepare(compile_here=not scheduler)
            with progress_bar(run.plan.games, shown=progress) as advance:
                run.play(pool, advance)
            run.finish()
    return Results(out)


class _Run:
    def __init__(self, plan: TournamentPlan, out: Path) -> None:
        self.plan, self.out, self.id = plan, out, uuid.uuid4().hex
        self.findings = Findings(plan)
        self.inputs = Inputs()
        self.saved: dict[int, int] = {}  # the shards of an earlier attempt: how many games, by first game

    def inspect(self) -> None:
        """Make each bot once, so that a mistake shows before the folder is claimed."""
        config, referees = self.plan.config, referees_of(self.id)
        traits = {name: referees.inspect(bot, config.limits, self.inputs) for name, bot in self.plan.bots.items()}
        if config.timed_games and (remote := [name for name, bot in traits.items() if bot.concurrency]):
            raise UserError(f"timed_games: would call the server of {remote[0]!r} again, outside the budget")
        metadata = {"env_version": ENV_VERSION, "config": self.plan.resolved_config(), **self.inputs.as_dict()}
        self.rules = Rules(self.id, traits, config.limits, config.on_fault == "forfeit", metadata)

    def check_size(self, workers: int) -> None:
        """Refuse more workers, or larger shards, than there is memory for."""
        shards = list(itertools.islice(self._shards(), workers))
        needed = sum(shard.games * shard.matchup.players * _ROW_BYTES for shard in shards)
        needed += _REFEREE_BYTES * sum(any(map(self.rules.needs_referee, shard.bots)) for shard in shards)
        check_memory(needed, f"playing shards of {shards[0].games:,} games with workers={workers}")

    @property
    def shard_folder(self) -> Path:
        """Shards get their final name only at the end, so that nobody reads part of a tournament by mistake."""
        return self.out / GAMES if (self.out / GAMES).exists() else self.out / UNFINISHED_GAMES

    def prepare(self, compile_here: bool) -> None:
        earlier, firsts = Inputs(), [matchup.first_game for matchup in self.plan.matchups]
        for path in self.shard_folder.glob("*.parquet"):
            if path.stem.isdigit() and (metadata := read_metadata(path)):
                earlier.update(Inputs.from_dict(metadata))
                matchup = self.plan.matchups[bisect.bisect(firsts, int(path.stem)) - 1]
                self.saved[int(path.stem)] = metadata["rows"] // matchup.players
            elif path.stem.isdigit():
                self.saved[int(path.stem)] = 0
        self.inputs.resume(earlier, self.out, "games")
        for name, bot in self.plan.bots.items():
            # Here Ctrl-C can interrupt the compiler, which it cannot in a worker's thread.
            if compile_here and not bot.is_users and self.rules.traits[name].in_loop:
                play_games([build_here(bot)] * 2, [], {"players": 2})

    def play(self, workers: Workers, advance: Callable[[int], None]) -> None:
        """Shards are taken in a fixed order, so that sums, stopping points and faults never depend on the workers."""
        queue: deque[tuple[Shard, Future[ShardResult | Stopped] | None]] = deque()
        self.replies = ReplyLog(self.out / REPLIES, self.plan.config.budget.model_dump(exclude_none=True), advance)
        try:
            self._play_through(queue, workers, advance)
        except KeyboardInterrupt:
            for shard, future in queue:  # a sequential test may never reach them, so it must not keep them
                done = future and future.done() and not future.cancelled() and not future.exception()
                if future and done and not shard.matchup.duel and isinstance(result := future.result(), ShardResult):
                    self._save(shard, result)
            raise

    def _play_through(
        self,
        queue: deque[tuple[Shard, Future[ShardResult | Stopped] | None]],
        workers: Workers,
        advance: Callable[[int], None],
    ) -> None:
        shards = self._shards()
        while True:
            room = _SHARDS_AHEAD * max(workers.size(), 1)
            while len(queue) < room and (shard := next(shards, None)):
                here = shard.first_game in self.saved or shard.is_remote
                queue.append((shard, None if here else workers.executor.submit(play_shard, shard)))
            if not queue:
                return
            shard, future = queue.popleft()
            if self.findings.is_settled(shard.matchup):
                if future:
                    future.cancel()
                continue
            counted = self.replies.games
            self._take(shard, future, workers)
            unplayed = (shard.matchup.deals - shard.deals.stop) * shard.matchup.rotations
            uncounted = shard.games - (self.replies.games - counted)
            advance(uncounted + (unplayed if self.findings.is_settled(shard.matchup) else 0))

    def finish(self) -> None:
        summary = json.loads(json.dumps(summarise(self.findings), default=str))
        for name, usage in self.replies.usage.items():
            summary["agents"][name]["usage"] = dict(usage)
        for matchup in self.plan.matchups if self.plan.config.timed_games else ():
            for name, seconds in thinking_seconds(self.plan, matchup).items():
                summary["matchups"][matchup.index]["agents"][name]["thinking_seconds"] = seconds
        summary["replays"] = [self._feature(summary, *game) for game in self.findings.notable_games().items()]
        for fault in summary["faults"]:
            replay = self._replay(summary, fault["game"], ask=False)
            fault["replay"] = self._save_replay(replay, f"fault-{fault['game']}")
            fault["page"] = f"{REPLAYS}/fault-{fault['game']}.html"
            write_atomic(self.out / fault["page"], render_page(replay, title=f"A fault in game {fault['game']}"))
        # All that can fill the disk comes before the renames, and summary.json is the last of those.
        with atomic_path(self.out / SUMMARY) as summary_file, atomic_path(self.out / REPORT) as report_file:
            report_file.write_bytes(render_report(summary).encode(errors="replace"))
            summary_file.write_bytes(json.dumps(summary, indent=1, allow_nan=False).encode() + b"\n")
            self.shard_folder.replace(self.out / GAMES)

    def _shards(self) -> Iterator[Shard]:
        for matchup in self.plan.matchups:
            bots = tuple(self.plan.bots[name] for name in matchup.bots)
            for deals in split(matchup, self.plan.config.shard_games or self._shard_games(matchup), self.saved):
                if self.findings.is_settled(matchup):
                    break
                yield Shard(matchup, deals, bots, self.rules)

    def _shard_games(self, matchup: Matchup) -> int:
        """Enough to hide a shard's overhead, yet few enough to keep the workers busy and lose little in a crash."""
        slow = [self.rules.traits[name] for name in matchup.bots if not self.rules.traits[name].in_loop]
        if lanes := max((bot.concurrency for bot in slow), default=0):
            return lanes if matchup.duel else lanes * _GAMES_PER_LANE
        if not slow:
            return min(max(matchup.games // 16, 512), 1024 if matchup.duel else 8192)
        return min(
            max(matchup.games // 64, 256 if all(bot.batched for bot in slow) else 16), 64 if matchup.duel else 256
        )

    def _take(self, shard: Shard, future: Future[ShardResult | Stopped] | None, workers: Workers) -> None:
        path = self.shard_folder / shard.file_name
        result: ShardResult | Stopped | None = None if future else load_shard(shard, path)
        if result is None and shard.is_remote:
            result = play_shard(shard, self.replies)
        result = result or (future or workers.executor.submit(play_shard, shard)).result()
        if isinstance(result, Stopped):
            result.inputs.require_unchanged()  # which may be why it failed
            fault = result.fault
            game = game_from_actions(fault["seed"], shard.matchup.options, result.actions)
            replay = with_networks(Replay.from_game(game, names=result.names), self.plan.networks)
            raise BotFaultError(fault, self.out / self._save_replay(replay, f"fault-{fault['game']}"))
        self._save(shard, result)
        self.findings.add(shard.matchup, result)

    def _save(self, shard: Shard, result: ShardResult) -> None:
        if result.content is not None:
            self.inputs.update(Inputs.from_dict(result.metadata))
            self.inputs.require_unchanged()
            write_atomic(self.shard_folder / shard.file_name, result.content)

    def _feature(self, summary: dict[str, Any], game: int, label: str) -> dict[str, Any]:
        """Save a game as a replay and as a page, for the report to link to."""
        replay = self._replay(summary, game, ask=True)
        page = f"{REPLAYS}/game-{game}.html"
        write_atomic(self.out / page, render_page(replay, title=f"{label} (game {game})"))
        return {"label": label, "game": game, "file": self._save_replay(replay, f"game-{game}"), "page": page}

    def _replay(self, summary: dict[str, Any], game: int, ask: bool) -> Replay:
        return replay_game(self.shard_folder, summary, game, self.plan.bots.__getitem__, referees_of(self.id), ask)

    def _save_replay(self, replay: Replay, name: str) -> str:
        file = f"{REPLAYS}/{name}.json"
        replay.save(self.out / file)
        return file
