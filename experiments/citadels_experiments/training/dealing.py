"""The numbered games of one rollout or evaluation, and how they ended."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from citadels_experiments.errors import users_mistake
from citadels_experiments.training.loops import GameEnding, Terms, deal, move, play_alone
from citadels_experiments.training.seating import SeatingPlan
from citadels_experiments.training.watchdog import has_time_limit, watched

Result = TypeVar("Result")
RESULT = np.dtype([("row", np.int64), ("seat", np.int64), ("won", bool), ("score", np.float32), ("truncated", bool)])


class Deals:
    """Up to `most` games, which go round the plan's rows in a random order."""

    def __init__(self, plan: SeatingPlan, terms: Terms, most: int) -> None:
        self.plan, self.terms, self.roster = plan, terms, plan.roster()
        self.order = np.random.default_rng(terms.seed).permutation(len(plan.rows))
        self.endings = np.zeros(most, GameEnding.dtype)
        self.timed = [bot for bot in plan.compiled if has_time_limit(bot)]
        for loop in (deal, move, play_alone) if self.timed else ():
            loop.address  # noqa: B018 (compiles it now, as that is not the bots' time)
        self.arguments = terms, plan.rows, self.order, self.roster.bots, self.roster.parameters, self.endings
        """Those with which the loops that deal begin."""

    def rows(self, numbers: np.ndarray) -> np.ndarray:
        return self.order[numbers % len(self.order)]

    def watched(self, games: np.ndarray, work: Callable[[], Result]) -> Result:
        """`work()`, which moves these games. A compiled bot's fault is a UserError."""
        with users_mistake():
            return watched(self.timed, games, work)

    def results(self, games: int) -> np.ndarray:
        """One RESULT for each learning seat of the first games."""
        rows, endings = self.rows(np.arange(games)), self.endings
        numbers, seats = np.nonzero(self.plan.learns[rows])
        results = np.zeros(len(seats), RESULT)
        results["row"], results["seat"], results["score"] = rows[numbers], seats, endings["score"][numbers, seats]
        results["won"], results["truncated"] = endings["winner"][numbers] == seats, endings["truncated"][numbers]
        return results
