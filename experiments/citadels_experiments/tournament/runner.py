"""Run a tournament: hand out shards, save them in order, and write the results once all are in."""

import contextlib
import heapq
import itertools
import json
import os
import shlex
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from citadels_env import ENV_VERSION, Replay, play_games
from citadels_env.common.memory import check_memory
from citadels_experiments.config_files import read_config
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.play.replay_page import render_page
from citadels_experiments.referee.building import build_here
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.referee.reply_log import REPLIES, ReplyLog
from citadels_experiments.reports.page import render_html
from citadels_experiments.runs import DamagedError, Run
from citadels_experiments.runs.files import REPORT, SUMMARY
from citadels_experiments.runs.run import Submitted
from citadels_experiments.runs.workers import check_processes
from citadels_experiments.tournament.config import TournamentConfig
from citadels_experiments.tournament.findings import Findings
from citadels_experiments.tournament.plan import TournamentPlan, make_plan
from citadels_experiments.tournament.replays import game_from_actions, replay_game, with_networks
from citadels_experiments.tournament.report import describe
from citadels_experiments.tournament.results import REPLAYS, Results
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.shard_files import GAMES, UNFINISHED_GAMES, read_shard, shard_names
from citadels_experiments.tournament.shards import Rules, Shard, ShardResult, Stopped, load_shard, play_shard, split
from citadels_experiments.tournament.summary import summarise
from citadels_experiments.tournament.thinking import thinking_seconds

_ROW_BYTES = 1000  # the least that a shard in play takes for each seat
_GAMES_PER_LANE = 8  # in a shard of remote bots, whose last games leave lanes idle
_THINKING = "thinking_seconds"
_INPUTS = "inputs.json"  # as in the shards, so that a finished tournament stays bound to them if those are lost
_OUTPUTS = [SUMMARY, _INPUTS, REPORT, GAMES, UNFINISHED_GAMES, REPLAYS, REPLIES]

_Task = Submitted[ShardResult | Stopped] | None  # None for a shard that is saved, or is played by the run itself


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
    overrides = list(overrides)
    settings, source = read_config(config, TournamentConfig, overrides, out)
    with Run(out, "tournament", workers=workers, scheduler=scheduler, progress=progress) as run:
        with users_mistake(source):
            settings.check_overrides(overrides)
            tournament = _Tournament(make_plan(settings.for_folder(out)), run)
            if not run.on_cluster:
                tournament.check_size(workers)
        run.claim(tournament.plan.identity(), _OUTPUTS)
        tournament.prepare()
        with contextlib.closing(tournament.replies):
            tournament.play()
        tournament.finish()
    return Results(out)


class _Tournament:
    def __init__(self, plan: TournamentPlan, run: Run) -> None:
        """Each bot is made once, so that a mistake shows before the folder is claimed."""
        self.plan, self.run, self.findings = plan, run, Findings(plan)
        self.saved: dict[int, int] = {}  # the shards of an earlier attempt: how many games, by first game
        config = plan.config
        traits = {name: referees_of(run.id).inspect(bot, config.limits) for name, bot in plan.bots.items()}
        if config.timed_games and (remote := [name for name, bot in traits.items() if bot.concurrency]):
            raise UserError(f"timed_games: would call the server of {remote[0]!r} again, outside the budget")
        metadata = {"env_version": ENV_VERSION, "config": plan.resolved_config()}
        self.rules = Rules(run.id, traits, config.limits, config.on_fault == "forfeit", metadata)

    def check_size(self, workers: int) -> None:
        """Refuse more workers, or larger shards, than there is memory for."""
        shards = list(itertools.islice(self._shards(), workers))
        needed = sum(shard.games * shard.matchup.players * _ROW_BYTES for shard in shards)
        check_memory(needed, f"playing shards of {shards[0].games:,} games with workers={workers}")
        refereed = [shard.bots for shard in shards if any(map(self.rules.needs_referee, shard.bots))]
        check_processes(len(refereed), any(bot.network for bots in refereed for bot in bots))

    @property
    def shard_folder(self) -> str:
        """Shards get their final name only at the end, so that nobody reads part of a tournament by mistake."""
        return GAMES if (self.run.folder.path / GAMES).exists() else UNFINISHED_GAMES

    def prepare(self) -> None:
        """Take stock of what an earlier attempt has left. A damaged shard will be played again."""
        run, damaged = self.run, []
        budget = self.plan.config.budget.model_dump(exclude_none=True)
        self.replies = ReplyLog(run.folder, budget, run.progress.advance)
        if run.folder.intact(_INPUTS):
            run.resume_inputs(run.folder.read_json(_INPUTS), "games")
        for first, name in shard_names(run.folder, self.shard_folder).items():
            try:
                table, metadata = read_shard(run.folder, name, ["game"])
            except DamagedError:
                damaged.append(run.folder.path / name)
            else:
                run.resume_inputs(metadata, "games")
                self.saved[first] = table["game"][-1].as_py() + 1 - first
        for path in damaged:
            path.unlink()
        for name, bot in self.plan.bots.items():
            # Here Ctrl-C can interrupt the compiler, which it cannot in a worker's thread.
            if not run.on_cluster and not bot.is_users and self.rules.traits[name].in_loop:
                play_games([build_here(bot)] * 2, [], {"players": 2})

    def play(self) -> None:
        """Shards are taken in a fixed order, so that sums, stopping points and faults never depend on the workers."""
        queue: deque[tuple[Shard, _Task]] = deque()
        self.run.progress.start("Games", self.plan.games)
        try:
            self._play_through(queue)
        except KeyboardInterrupt:
            for shard, task in queue:  # a sequential test may never reach them, so it must not keep them
                done = task and task.done() and not task.cancelled() and not task.exception()
                if task and done and not shard.matchup.duel:
                    self._save(shard, self.run.result(task))
            raise

    def _play_through(self, queue: deque[tuple[Shard, _Task]]) -> None:
        shards = self._shards()
        while True:
            for shard in itertools.islice(shards, max(self.run.room - len(queue), 0)):
                here = shard.first_game in self.saved or shard.is_remote
                queue.append((shard, None if here else self.run.submit(play_shard, shard)))
            if not queue:
                self.run.progress.update(self.plan.games)
                return
            shard, task = queue.popleft()
            if self.findings.is_settled(shard.matchup):
                if task:
                    task.cancel()
                continue
            counted = self.replies.games
            self._take(shard, task)
            unplayed = (shard.matchup.deals - shard.deals.stop) * shard.matchup.rotations
            uncounted = shard.games - (self.replies.games - counted)
            self.run.progress.advance(uncounted + (unplayed if self.findings.is_settled(shard.matchup) else 0))

    def finish(self) -> None:
        folder = self.run.folder
        summary = json.loads(json.dumps(summarise(self.findings), default=str))
        for name, usage in self.replies.usage.items():
            summary["agents"][name]["usage"] = dict(usage)
        for matchup, times in zip(summary["matchups"], self._thinking_times(), strict=False):
            for name, seconds in times.items():
                matchup["agents"][name][_THINKING] = seconds
        summary["replays"] = []
        for game, label in self.findings.notable_games().items():
            file, page = self._show(summary, game, "game", f"{label} (game {game})")
            summary["replays"].append({"label": label, "game": game, "file": file, "page": page})
        for fault in summary["faults"]:
            game = fault["game"]
            fault["replay"], fault["page"] = self._show(summary, game, "fault", f"A fault in game {game}")
        folder.seal(REPLIES)
        if self.run.inputs.files:
            folder.write_json(_INPUTS, {"version": 1, **self.run.inputs.as_dict()})
        # What can fill the disk comes before the renames, and summary.json is the last of those.
        with folder.writing(SUMMARY) as summary_file, folder.writing(REPORT) as report_file:
            report_file.write_bytes(render_html(describe(summary)).encode(errors="replace"))
            summary_file.write_bytes(json.dumps(summary, indent=1, allow_nan=False).encode() + b"\n")
            folder.rename(self.shard_folder, GAMES)

    def _thinking_times(self) -> list[dict[str, float]]:
        """By matchup and bot. Those of an earlier summary are kept, since they would come out otherwise."""
        if not (games := self.plan.config.timed_games):
            return []
        with contextlib.suppress(UserError):
            earlier = Results(self.run.folder.path).summary
            if earlier["config"].get("timed_games") == games:
                tables = [matchup["agents"].items() for matchup in earlier["matchups"]]
                return [{name: bot[_THINKING] for name, bot in bots if _THINKING in bot} for bots in tables]
        return [thinking_seconds(self.plan, matchup) for matchup in self.plan.matchups]

    def _shards(self) -> Iterator[Shard]:
        """The matchups of a stage advance together, since one sequential test may span them."""
        for stage in self.plan.stages:
            games = self.plan.config.shard_games or min(map(self._shard_games, stage))
            yield from heapq.merge(*(self._shards_of(each, games) for each in stage), key=lambda s: s.deals.start)

    def _shards_of(self, matchup: Matchup, games: int) -> Iterator[Shard]:
        bots = tuple(self.plan.bots[name] for name in matchup.bots)
        for deals in split(matchup, games, self.saved):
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

    def _take(self, shard: Shard, task: _Task) -> None:
        name = f"{self.shard_folder}/{shard.file_name}"
        result: ShardResult | Stopped | None = None if task else load_shard(shard, self.run.folder, name)
        if result is None and shard.is_remote:
            result = play_shard(shard, self.replies)
        result = result or self.run.result(task or self.run.submit(play_shard, shard))
        if isinstance(result, Stopped):
            self.run.inputs.require_unchanged()  # which may be why it failed
            fault = result.fault
            game = game_from_actions(fault["seed"], shard.matchup.options, result.actions)
            replay = with_networks(Replay.from_game(game, names=result.names), self.plan.networks)
            raise BotFaultError(fault, self.run.folder.path / self._save_replay(replay, f"fault-{fault['game']}"))
        self._save(shard, result)
        self.findings.add(shard.matchup, result)

    def _save(self, shard: Shard, result: ShardResult | Stopped) -> None:
        if isinstance(result, ShardResult) and result.content is not None:
            self.run.folder.write(f"{self.shard_folder}/{shard.file_name}", result.content)

    def _show(self, summary: dict[str, Any], game: int, kind: str, title: str) -> tuple[str, str]:
        """Save a game as a replay and as a page, for the report to link to. Bots are not asked about a fault's."""
        folder, bot, referees = self.run.folder, self.plan.bots.__getitem__, referees_of(self.run.id)
        replay = replay_game(folder, self.shard_folder, summary, game, bot, referees, ask=kind != "fault")
        page = f"{REPLAYS}/{kind}-{game}.html"
        folder.write(page, render_page(replay, title=title))
        return self._save_replay(replay, f"{kind}-{game}"), page

    def _save_replay(self, replay: Replay, name: str) -> str:
        file = f"{REPLAYS}/{name}.json"
        with self.run.folder.writing(file) as partial:
            replay.save(partial)
        return file
