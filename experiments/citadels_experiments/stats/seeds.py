"""Statistics where the independent unit is a training run. Each run is tested on deals of its own."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from citadels_experiments.stats.ratios import Floats, Interval, Z, t_quantile

_EDGE = 1e-9


def mean(values: Floats) -> Interval:
    """The mean of [run, ...] values that cannot be negative, with Student's interval. One run gives no interval."""
    runs, value = len(values), values.mean(axis=0)
    reach = t_quantile(runs - 1) * values.std(axis=0, ddof=1) / np.sqrt(runs) if runs > 1 else np.inf
    return Interval(value, np.maximum(value - reach, 0), value + reach)


def mean_rate(rates: Floats, games: int) -> Interval:
    """The mean of [run, ...] win rates, each of `games` games.

    The interval is Student's over the runs. It is never narrower than Wilson's for all their games together, since a
    few runs can agree by luck. One run says nothing of the others, so its interval is 0 to 1.
    """
    (value, low, high), size = mean(rates), len(rates) * games
    centre = (value * size + Z**2 / 2) / (size + Z**2)
    least = Z * np.sqrt(value * (1 - value) * size + Z**2 / 4) / (size + Z**2)
    low, high = np.minimum(low, centre - least), np.maximum(high, centre + least)
    return Interval(value, np.clip(low, 0, value), np.clip(high, value, 1))


def difference(a: Floats, b: Floats, least_variances: ArrayLike = 0.0) -> tuple[float, float, float]:
    """The mean of `a` less that of `b`, with Welch's interval."""
    value, runs = float(a.mean() - b.mean()), np.array([len(a), len(b)])
    if runs.min() < 2:
        return value, -np.inf, np.inf
    variances = np.maximum([a.var(ddof=1), b.var(ddof=1)], least_variances) / runs
    freedom = variances.sum() ** 2 / (variances**2 / (runs - 1)).sum() if variances.any() else 1
    reach = float(t_quantile(freedom) * np.sqrt(variances.sum()))
    return value, value - reach, value + reach


def rate_difference(a: Floats, b: Floats, games: int) -> tuple[float, float, float]:
    """As `difference`, for win rates of `games` games. A run varies at least as much as its games do."""
    shrunk = np.array([(rates.sum() * games + 1) / (len(rates) * games + 2) for rates in (a, b)])
    value, low, high = difference(a, b, shrunk * (1 - shrunk) / games)
    return value, max(low, -1.0), min(high, 1.0)


def chance_of_beating(a: Floats, b: Floats) -> tuple[float, float, float]:
    """How often a run of `a` does better than a run of `b`, ties counting half: the probability of improvement.

    The interval is Newcombe's score interval. A bootstrap would call it certain whenever a few runs do not overlap.
    It has a continuity correction, since three runs all beat or all lose to three others by luck one time in ten.
    """
    value = float((np.sign(a[:, None] - b).mean() + 1) / 2)
    others, pairs = (len(a) + len(b)) / 2 - 1, len(a) * len(b)

    def outside(chance: float) -> float:
        overlap = 1 + others * ((1 - chance) / (2 - chance) + chance / (1 + chance))
        return max(abs(chance - value) - 0.5 / pairs, 0) ** 2 - Z**2 * chance * (1 - chance) * overlap / pairs

    low = brentq(outside, 0, min(value, 1 - _EDGE)) if value > 0 else 0.0
    high = brentq(outside, max(value, _EDGE), 1) if value < 1 else 1.0
    return value, low, high
