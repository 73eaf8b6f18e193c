"""A test of "is A better than B?" that may be checked after any number of blocks."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from citadels_experiments.stats.ratios import Floats

MIN_BLOCKS = 30

Verdict = Literal["better", "not better", "undecided"]


@dataclass
class SequentialTest:
    """A sequential probability ratio test on each block's difference in win rate, with the variance estimated.

    It says "better" at most `alpha` of the time when A is no better than B, and "not better" at most `beta` of the
    time when A leads by `margin` or more.
    """

    margin: float
    alpha: float
    beta: float
    blocks: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, differences: Floats) -> None:
        self.blocks += len(differences)
        self.total += math.fsum(differences)
        self.squares += math.fsum(np.square(differences))

    @property
    def log_likelihood_ratio(self) -> float:
        """The evidence for a lead of `margin` against none."""
        if not self.blocks:
            return 0.0
        # A lead of `margin` may come from rare blocks with a difference of 1, which have about that variance. The
        # floor keeps a run of ties from passing for certainty.
        variance = max(self.squares / self.blocks - (self.total / self.blocks) ** 2, self.margin)
        return self.margin * (self.total - self.blocks * self.margin / 2) / variance

    @property
    def verdict(self) -> Verdict:
        if self.blocks < MIN_BLOCKS:
            return "undecided"
        if self.log_likelihood_ratio >= -math.log(self.alpha):
            return "better"
        return "not better" if self.log_likelihood_ratio <= math.log(self.beta) else "undecided"
