"""A rollout cut into runs of one seat's decisions in one game, along which a recurrent network learns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from citadels_experiments.training.rollouts import Rollout


@dataclass(frozen=True)
class Sequences:
    samples: np.ndarray  # [n] the rollout's indices, one sequence after another
    starts: np.ndarray  # [sequence] in `samples`
    lengths: np.ndarray  # [sequence]

    @classmethod
    def of(cls, rollout: Rollout, longest: int) -> Self:
        samples = np.lexsort((rollout.seats, rollout.games))  # stable, so each seat's are in the order of play
        places, begins = np.arange(len(samples)), np.append(True, rollout.last[samples[:-1]])
        starts = np.flatnonzero((places - np.maximum.accumulate(places * begins)) % longest == 0)
        return cls(samples, starts, np.diff(starts, append=len(samples)))

    def means(self, values: np.ndarray) -> np.ndarray:
        """[sequence] the mean of a value that each sample of the rollout has."""
        return np.asarray(np.add.reduceat(values[self.samples], self.starts) / self.lengths)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """[n] for each sample of the rollout, its sequence's value."""
        return values.repeat(self.lengths)[np.argsort(self.samples)]

    def by_step(self, chosen: np.ndarray) -> list[np.ndarray]:
        """The samples of these sequences at each step. The longest come first, so those that end drop off the end."""
        chosen = chosen[np.argsort(-self.lengths[chosen], kind="stable")]
        starts, lengths = self.starts[chosen], self.lengths[chosen]
        return [self.samples[starts[lengths > step] + step] for step in range(lengths[0])]
