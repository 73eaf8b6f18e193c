"""Chances of winning, pooled from independent searches, with their errors."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

FALSE_ALARMS = 0.05
"""The chance that noise alone marks any action of one piece of advice, or any move of one review, as worse."""

NEGLIGIBLE = 0.005
"""A smaller difference never counts. Searches that all missed a rare event agree, and would claim to have no error."""


@dataclass(frozen=True)
class Measurement:
    value: float
    error: float
    """The standard error."""
    searches: int

    def is_clearly_positive(self, comparisons: int) -> bool:
        """A one-sided t-test, with Bonferroni's correction for this many like it."""
        margin = float(stdtrit(self.searches - 1, 1 - FALSE_ALARMS / comparisons)) * self.error
        return self.value > max(margin, NEGLIGIBLE)


class Estimates:
    """From `values[search, action]`, each the mean of `visits[search, action]` simulations.

    A search drops an action when it looks bad, so the plain mean of its values is too low. Weighting them by their
    visits mends that (Wald's identity). Errors are by the jackknife, which leaves out one search at a time.
    """

    def __init__(self, values: np.ndarray, visits: np.ndarray) -> None:
        wins = values * visits
        self.means: np.ndarray = wins.sum(axis=0) / visits.sum(axis=0)
        self._without_each = (wins.sum(axis=0) - wins) / (visits.sum(axis=0) - visits)
        self._tried = np.count_nonzero(visits, axis=0)

    def win(self, action: int) -> Measurement:
        return Measurement(
            float(self.means[action]), _jackknife(self._without_each[:, action]), int(self._tried[action])
        )

    def lead(self, action: int, other: int) -> Measurement:
        """The difference of two actions. It is paired by search, so the luck that they shared cancels."""
        error = _jackknife(self._without_each[:, action] - self._without_each[:, other])
        return Measurement(
            float(self.means[action] - self.means[other]), error, int(self._tried[[action, other]].min())
        )


def _jackknife(without_each: np.ndarray) -> float:
    return float(np.sqrt((len(without_each) - 1) * without_each.var()))
