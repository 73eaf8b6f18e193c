"""Experiments that were played on the same deals. They share their luck, which cancels in a difference and adds up
in a total, so neither may treat them as independent.

To keep memory fixed, deal number n is added to group n modulo the number of groups. Groups are independent of each
other, and hold the same deals in every experiment.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from citadels_experiments.stats.ratios import Floats, Interval, RatioSums, Totals, t_quantile

FINE_GROUPS = 1009  # Up to this many deals, each has a group of its own. It is a prime, as is `ratings.GROUPS`.


class DealSums:
    """Sums for an array of ratios sum(y) / sum(x) in one experiment: over all its deals, and by group."""

    def __init__(self, y: ArrayLike, x: ArrayLike, deals: NDArray[np.int64], groups: int, cycle: int = 1) -> None:
        """`y` and `x` are [deal, ...], for consecutive `deals`. Every `cycle`th deal is of one stratum."""
        y, x = np.broadcast_arrays(np.asarray(y, float), np.asarray(x, float))
        self.ratio = RatioSums(y, x, deals % cycle, cycle)
        self.groups = np.zeros((2, groups, *y.shape[1:]), np.float32)  # [y or x, group, ...]
        for start in range(0, len(deals), groups):
            lap = slice(start, start + groups)
            self.groups[:, deals[lap] % groups] += y[lap], x[lap]

    def __iadd__(self, other: "DealSums") -> "DealSums":
        self.ratio += other.ratio
        self.groups += other.groups
        return self


class Share(NamedTuple):
    """An experiment's part in an array of ratios that pools several."""

    sums: DealSums
    deal_set: int  # experiments with the same number met the same deals
    where: tuple[Any, ...] = ()  # the index of its entries in the array


def pooled(shares: Sequence[Share], shape: tuple[int, ...]) -> Totals:
    by_deals = defaultdict(list)
    for share in shares:
        by_deals[share.deal_set].append(share)
    return Totals(np.sum([_on_same_deals(same, shape).fields for same in by_deals.values()], axis=0))


def by_group(shares: Sequence[Share], shape: tuple[int, ...]) -> Floats:
    """[y or x, group, ...] the sums over these experiments."""
    total = np.zeros((*shares[0].sums.groups.shape[:2], *shape))
    for share in shares:
        total[:, :, *share.where] += share.sums.groups
    return total


def difference(a: Floats, b: Floats, rates: bool) -> Interval:
    """The ratios of `a` less those of `b`, with Student's interval over the groups. Both are as `by_group` gives.

    Close bots may differ in none of the games, or in very few. So the interval of a difference between `rates` is never
    narrower than Wilson's for something that happened in none of them.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = [y.sum(axis=0) / x.sum(axis=0) for y, x in (a, b)]
        luck = [(y - ratio * x) / x.sum(axis=0) for (y, x), ratio in zip((a, b), ratios, strict=True)]
        groups = ((a[1] > 0) | (b[1] > 0)).sum(axis=0)
        value, t = ratios[0] - ratios[1], t_quantile(groups - 1)
        reach = np.where(groups > 1, t * np.sqrt(((luck[0] - luck[1]) ** 2).sum(axis=0) / (1 - 1 / groups)), np.inf)
        if not rates:
            return Interval(value, value - reach, value + reach)
        reach = np.maximum(reach, t**2 / (np.minimum(a[1].sum(axis=0), b[1].sum(axis=0)) + t**2))
        return Interval(value, np.maximum(value - reach, -1), np.minimum(value + reach, 1))


def _on_same_deals(shares: Sequence[Share], shape: tuple[int, ...]) -> Totals:
    """An entry that several experiments add to takes its variance from the groups. Any other keeps its own."""
    totals, experiments, blocks = Totals.zeros(*shape), np.zeros(shape), np.zeros(shape)
    for sums, _, where in shares:
        own = sums.ratio.totals()
        totals.add(own, *where)
        experiments[where] += own.x > 0
        blocks[where] = np.maximum(blocks[where], own.blocks)
    if len(shares) == 1:
        return totals
    deals = max(share.sums.ratio.blocks.sum() for share in shares)
    y, x = by_group(shares, shape)[:, :deals]
    *_, yy, xy, xx, _, freedom = RatioSums(y, x).totals().fields
    together = np.stack([totals.y, totals.x, yy, xy, xx, blocks, freedom])
    return Totals(np.where(experiments > 1, together, totals.fields))
