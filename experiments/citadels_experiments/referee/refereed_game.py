"""One game in which every call to a bot goes through the guard, and a fault forfeits the seat."""

from collections.abc import Callable
from typing import Any

import numpy as np

from citadels_agents.driving.seated_game import SeatedGame
from citadels_agents.remote import ServiceError
from citadels_agents.seats import BotError, seat_rng
from citadels_env import Action, Game
from citadels_experiments.errors import RunError
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.compiled_seats import CompiledSeats
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Fault, Fixture, Job, Played


def service_failure(error: BotError, bot: str) -> RunError | None:
    """What stops the run, if the error is not the bot's but that of a service which it asked."""
    cause = error.__cause__
    return RunError(f"the bot {bot!r} got no answer: {cause}") if isinstance(cause, ServiceError) else None


class RefereedGame(SeatedGame):
    """`seats` has all but the forfeited, which play at random."""

    compiled: CompiledSeats

    def __init__(self, job: Job, fixture: Fixture, guard: Guard) -> None:
        super().__init__(Game(fixture.seed, **job.options.as_dict()), {})
        self._job, self.fixture, self._guard = job, fixture, guard
        self.faults: list[Fault] = []

    @property
    def steps(self) -> int:
        return int(self.game.record.tally.steps)

    def choose(self, seat: int) -> Any:
        if seat not in self.seats:
            legal: list[Action] = self.game.legal_actions()
            return legal[self.rngs[seat].integers(len(legal))]
        if seat in self.compiled.seats:
            return self.ask(seat, self.compiled.choose)
        return self.ask(seat, self.seats[seat].act, self.game, self.rngs[seat])

    def is_paused(self) -> bool:
        return bool(self.faults) and not self._job.forfeit

    def ask(self, seat: int, method: Callable[..., Any], *arguments: Any) -> Any:
        """Call the seat's bot. If that fails, forfeit the seat and return None."""
        number, steps = self.fixture.number, self.steps
        fatal = self._job.fatal.get((number, seat))
        try:
            if fatal and steps >= fatal[0]:
                raise fatal[1]
            limit = self._job.limit(self.fixture.bots[seat])
            return self._guard.call(Call(Stage.MOVE, number, seat, steps), limit, method, *arguments)
        except BotError as error:
            self.forfeit(seat, error)
            return None

    def forfeit(self, seat: int, error: BotError) -> None:
        if failure := service_failure(error, self._job.bots[self.fixture.bots[seat]].name):
            raise failure
        self.faults.append(Fault(seat, self.steps, error))
        self.seats.pop(seat, None)
        self.waited_for.discard(seat)
        self.rngs[seat] = seat_rng(self.fixture.seed, seat, "stand-in")

    def played(self) -> Played:
        outcome = np.array(self.game.outcome()) if self.game.is_over else None
        return Played(self.fixture.number, outcome, [int(action) for action in self.game.history], self.faults)
