"""Multiplayer ratings: Plackett-Luce strengths, fitted by choix to who finished ahead of whom."""

import choix
import numpy as np
from scipy.sparse.csgraph import connected_components

from citadels_experiments.stats.ratios import Floats, Interval, t_quantile

# Blocks are dealt into this many groups for the jackknife. It is a prime above the limit on bots, so that the groups
# never fall into step with a round robin's cycle of line-ups.
GROUPS = 101
ELO_SCALE = 400 / np.log(10)
_PRIOR_WINS = 0.5  # for each side of each pair that met, which keeps an unbeaten bot's rating finite


def ratings(ahead: Floats) -> Interval:
    """Ratings on the Elo scale with a mean of 0, from [group, bot, bot] counts of finishing ahead.

    The pairs of one block are dependent, so the intervals come from leaving out whole groups of blocks. There are no
    intervals if some bots never lost to the rest, and no ratings if some never met the rest.
    """
    total = ahead.sum(axis=0)
    unknown = np.full(len(total), np.nan)
    if len(total) < 2 or connected_components(total, directed=False)[0] > 1:
        return Interval(unknown, unknown, unknown)
    prior = _PRIOR_WINS * (total + total.T > 0)
    value = _fit(total + prior)
    groups = ahead[ahead.any(axis=(1, 2))]
    if len(groups) < 2 or connected_components(total, connection="strong")[0] > 1:
        return Interval(ELO_SCALE * value, unknown, unknown)
    refits = np.array([_fit(total - group + prior, start=value) for group in groups])
    reach = t_quantile(len(groups) - 1) * np.sqrt((len(groups) - 1) * refits.var(axis=0))
    return Interval(ELO_SCALE * value, ELO_SCALE * (value - reach), ELO_SCALE * (value + reach))


def _fit(wins: Floats, start: Floats | None = None) -> Floats:
    return choix.ilsr_pairwise_dense(wins, initial_params=start, max_iter=10_000, tol=1e-6)
