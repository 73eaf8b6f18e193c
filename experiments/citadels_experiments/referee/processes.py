"""Keep referees for the length of a run, and work out whose fault it is when one dies."""

import contextlib
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from citadels_agents.seats import BotError, Note
from citadels_agents.specs import BotSpec
from citadels_env import GameOptions
from citadels_experiments.errors import RunError
from citadels_experiments.referee import building, games, loops, remote_games
from citadels_experiments.referee.annotation import annotate
from citadels_experiments.referee.building import Traits, build_here, cannot_be_made
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.child import Child, Died
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Job, Limits, Played
from citadels_experiments.referee.reply_log import LoggedReply, ReplyLog
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.runs.site import site_of

_MAX_UNEXPLAINED_DEATHS = 3

Result = TypeVar("Result")


class Referees:
    """The referees of one run on one machine. Any number of threads may use them at once.

    What their bots read is added to `inputs`.
    """

    def __init__(self, inputs: Inputs | None = None) -> None:
        self.inputs = inputs or Inputs()
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._closed = False

    def inspect(self, spec: BotSpec, limits: Limits) -> Traits:
        """Make the bot once, or raise a UserError. Only a built-in one is made in this process."""
        self.inputs.add(spec.fingerprints())
        if not spec.is_users:
            return Traits.of(build_here(spec))
        try:
            with self._child() as child:
                traits: Traits = child.ask(building.inspect, spec, limits)
        except Died as death:
            raise cannot_be_made(spec, death.fault(limits.start(spec))) from None
        return traits

    def play(self, job: Job, replies: ReplyLog | None = None) -> list[Played]:
        """The job's games in the order they ended. Unless faults forfeit, the list ends at the first fault.

        With `replies`, remote bots play many games at once, and the list also ends when the budget is spent.
        """
        played: list[Played] = []
        deaths: Counter[Call | None] = Counter()
        while job.games:
            try:
                with self._child() as child:
                    for game in _play_remotely(child, job, replies) if replies else child.request(games.play, job):
                        played.append(game)
                break
            except Died as death:
                finished = {game.number for game in played}
                job = replace(job, games=[game for game in job.games if game.number not in finished])
                job = _after_death(job, death, deaths)
        return played

    def play_in_loop(
        self,
        specs: Mapping[int, BotSpec],
        limits: Limits,
        seatings: np.ndarray,
        seeds: np.ndarray,
        options: GameOptions,
    ) -> np.ndarray | None:
        """The outcomes of games among compiled bots, or None if one failed: `play` can then tell which."""
        with contextlib.suppress(BotError, Died), self._child() as child:
            return np.concatenate(list(child.request(loops.play_guarded, specs, limits, seatings, seeds, options)))
        return None

    def notes(self, job: Job, actions: Sequence[int], strict: bool = False) -> dict[int, Note]:
        """By step, the bots' notes on the job's one game, as far as they give them. If `strict`, a fault is raised."""
        found = {}
        try:
            with self._child() as child:
                for step, note in child.request(annotate, job, actions, strict):
                    found[step] = note
        except Died as death:
            if strict:
                self.require_open()
                raise death.fault(job.limits.move_seconds) from None
        return found

    def call(self, function: Callable[..., Result], *arguments: Any, reuse: bool = True) -> Result:
        """`function(*arguments)`, in a referee's main thread. On `close` it gets SIGTERM, and some seconds to save.

        Without `reuse`, that referee ends afterwards.
        """
        try:
            with self._child(reuse) as child:
                result: Result = child.ask(_run_task, function, *arguments)
        except Died as death:
            self.require_open()
            raise RunError(f"a worker's process died (exit status {death.status}). Is memory short?") from None
        return result

    def require_open(self) -> None:
        if self._closed:
            raise RunError("the run was stopped")

    def close(self) -> None:
        """End all the processes. Threads that wait for one get a RunError."""
        with self._lock:
            self._closed = True
            for child in (*self._busy, *self._idle):
                child.stop()
            while self._idle:
                self._idle.pop().close()

    @contextlib.contextmanager
    def _child(self, reuse: bool = True) -> Iterator[Child]:
        with self._lock:
            self.require_open()
            child = self._idle.pop() if self._idle else Child()
            self._busy.add(child)
        healthy = False
        try:
            yield child
            healthy = True
        finally:
            self.inputs.update(child.inputs)
            with self._lock:
                self._busy.remove(child)
                if keep := healthy and reuse and not self._closed:
                    self._idle.append(child)
            if not keep:
                child.close()


def _play_remotely(child: Child, job: Job, replies: ReplyLog) -> Iterator[Played]:
    known = replies.answers(game.number for game in job.games)
    for item in child.request(remote_games.play, job, known, replies.left()):
        if isinstance(item, LoggedReply):
            replies.add(item)
        else:
            replies.end_game()
            yield item


def _run_task(guard: Guard, function: Callable[..., Any], *arguments: Any) -> Any:
    guard.enter(Call(Stage.TASK))
    try:
        return function(*arguments)
    finally:
        guard.leave()


def _after_death(job: Job, death: Died, deaths: Counter[Call | None]) -> Job:
    """The job to try next. A crash counts against a bot only if it happens twice, as the cause may lie outside."""
    call = death.call
    place = call._replace(step=0) if call.stage != Stage.IDLE else None
    deaths[place] += 1
    if place and (death.overran or deaths[place] > 1):
        del deaths[place]
        if call.stage == Stage.BUILD:
            spec = job.bots[call.seat]
            raise cannot_be_made(spec, death.fault(job.limits.start(spec)))
        if call.stage == Stage.BATCH:
            return replace(job, batching=False)
        error = death.fault(job.limits.move_seconds)
        return replace(job, fatal={**job.fatal, (call.game, call.seat): (call.step, error)})
    if deaths.total() >= _MAX_UNEXPLAINED_DEATHS:
        names = ", ".join(bot.name for bot in job.bots)
        raise RunError(f"the process that plays {names} keeps dying (exit status {death.status}). Is memory short?")
    return job


def referees_of(run: str) -> Referees:
    """This machine's referees for the run with this id. They end with it."""
    return site_of(run).held(Referees)
