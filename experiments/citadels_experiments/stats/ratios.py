"""Rates and means with 95% intervals, where the independent unit is a block of games and not one game."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]

Z = float(ndtri(0.975))  # how many known standard errors a 95% interval reaches to each side


class Interval(NamedTuple):
    """Estimates with their 95% bounds; NaN where the data say nothing."""

    value: Floats
    low: Floats
    high: Floats


def t_quantile(degrees_of_freedom: ArrayLike) -> Floats:
    """How many standard errors a 95% interval reaches to each side."""
    return stdtrit(np.maximum(degrees_of_freedom, 1), 0.975)


class RatioSums:
    """Streaming sums for an array of ratios sum(y) / sum(x), such as wins per seat for each bot.

    The blocks may cycle through `strata` kinds, such as the line-ups of a round robin. Differences between the kinds
    are then part of the design, and are not counted as noise. Sums of whole numbers are exact in any order.
    """

    def __init__(self, y: ArrayLike, x: ArrayLike, stratum: ArrayLike = 0, strata: int = 1) -> None:
        """`y` and `x` are [block, ...], and `stratum` is [block]."""
        y, x = np.broadcast_arrays(np.asarray(y, float), np.asarray(x, float))
        self.products = np.stack([np.einsum("b...,b...->...", a, b) for a, b in ((y, y), (x, y), (x, x))])
        self.blocks = np.bincount(np.broadcast_to(stratum, len(y)), minlength=strata)  # [stratum]
        self.sums = np.zeros((3, strata, *y.shape[1:]))  # [y, x or blocks with any x; stratum; ...]
        for sums, values in zip(self.sums, (y, x, x > 0), strict=True):
            if strata == 1:
                sums[0] = values.sum(axis=0)
            else:
                np.add.at(sums, np.asarray(stratum), values)

    def __iadd__(self, other: "RatioSums") -> "RatioSums":
        self.products += other.products
        self.blocks += other.blocks
        self.sums += other.sums
        return self

    def totals(self) -> "Totals":
        """The totals of y and x, with their sampling covariance."""
        sums, blocks = self.sums[:, self.blocks > 0], self.blocks[self.blocks > 0]
        if blocks.min() < 2 or len(blocks) < len(self.blocks):  # too few blocks to tell the strata apart
            sums, blocks = sums.sum(axis=1, keepdims=True), blocks.sum(keepdims=True)
        y, x, present = sums
        count, strata = blocks.sum(), len(blocks)
        size = blocks.reshape(-1, *[1] * (y.ndim - 1))
        extra = count % strata  # an unfinished cycle adds a random sample of the strata
        covariance = []
        for product, (a, b) in zip(self.products, ((y, y), (x, y), (x, x)), strict=True):
            within = (product - (a * b / size).sum(axis=0)) * count / max(count - strata, 1)
            between = (a * b / size**2).mean(axis=0) - (a / size).mean(axis=0) * (b / size).mean(axis=0)
            covariance.append(within + extra * (1 - extra / strata) * between)
        freedom = np.maximum(present - 1, 0).sum(axis=0)
        return Totals(np.stack([y.sum(axis=0), x.sum(axis=0), *covariance, present.sum(axis=0), freedom]))


@dataclass
class Totals:
    """What intervals are computed from. The totals of independent experiments add up."""

    fields: Floats  # [y, x, var(y), cov(x, y), var(x), blocks, degrees of freedom; ...]

    @classmethod
    def zeros(cls, *shape: int) -> "Totals":
        return cls(np.zeros((7, *shape)))

    def add(self, other: "Totals", *where: Any) -> None:
        """Pool `other` into the entries at index `where`."""
        self.fields[(slice(None), *where)] += other.fields

    @property
    def y(self) -> Floats:
        return self.fields[0]

    @property
    def x(self) -> Floats:
        return self.fields[1]

    @property
    def blocks(self) -> Floats:
        return self.fields[5]

    def mean(self) -> Interval:
        """Student's interval for a ratio that has no bounds, such as points per seat."""
        value, variance = self._estimate()
        freedom = self.fields[6]
        reach = np.where(freedom > 0, t_quantile(freedom) * np.sqrt(variance), np.nan)
        return Interval(value, value - reach, value + reach)

    def rate(self, ceiling: ArrayLike = 1.0) -> Interval:
        """Wilson's interval for a ratio between 0 and `ceiling`, at the sample size that the blocks' variance implies.

        A bot that holds three seats of each game can win at most a third of its seats: that is its ceiling.
        """
        value, variance = self._estimate()
        ceiling = np.asarray(ceiling, float)
        t2 = t_quantile(self.fields[6]) ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            p = np.clip(value / ceiling, 0, 1)
            size = p * (1 - p) * ceiling**2 / variance
            centre = (p * size + t2 / 2) / (size + t2)
            reach = np.sqrt(t2 * (p * (1 - p) * size + t2 / 4)) / (size + t2)
            # When all blocks agree, the doubt is about the share of blocks that would not.
            unseen = t2 / (self.blocks + t2)
            low = np.where(variance > 0, centre - reach, p * (1 - unseen))
            high = np.where(variance > 0, centre + reach, p + (1 - p) * unseen)
        return Interval(value, np.minimum(low * ceiling, value), np.maximum(high * ceiling, value))

    def _estimate(self) -> tuple[Floats, Floats]:
        y, x, yy, xy, xx = self.fields[:5]
        with np.errstate(divide="ignore", invalid="ignore"):
            value = y / x
            residual = yy - 2 * value * xy + value**2 * xx
            rounding = 1e-9 * (1 + yy)
            return value, np.where(residual > rounding, residual, 0) / x**2
