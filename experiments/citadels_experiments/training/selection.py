"""Which of a rollout's samples are learned from, and in which minibatches."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.processes import Processes
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.sequences import Sequences

_FOR_THE_VALUE = 0.1  # which learns from a surprise even where the policy had no doubt
_LEAST_SIZE = 0.02  # of the advantages' deviation; it bounds the weights


class Selection(NamedTuple):
    """The last arguments of a `Minibatch`."""

    samples: Tensor
    steps: tuple[int, ...]
    weights: Tensor | None


def most_telling(advantages: np.ndarray, share: float) -> np.ndarray:
    """The indices of this share of the samples, those with the largest absolute advantages, in order."""
    dropped, sizes = int(len(advantages) * (1 - share)), np.abs(advantages)
    return np.flatnonzero(~(sizes < np.partition(sizes, dropped)[dropped]))


def by_importance(sizes: np.ndarray, share: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw this share of the indices in proportion to their sizes, and give [n] weights that undo the preference."""
    count = len(sizes) - int(len(sizes) * (1 - share))
    for _ in range(4):  # To draw one twice would waste time, so none stays much above a draw's worth.
        sizes = sizes.clip(max=sizes.sum() / count)
    ends = sizes.cumsum(dtype=np.float64)
    drawn = ends.searchsorted((np.arange(count) + rng.random()) * (ends[-1] / count)).clip(max=len(sizes) - 1)
    return drawn, (sizes.mean() / sizes).astype(np.float32)


def _gradient_sizes(rollout: Rollout) -> np.ndarray:
    """Roughly. A policy learns nothing from an action that it was sure of, and most of a good policy's are such."""
    gains = np.abs(rollout.advantages) / (rollout.advantages.std() + np.float32(1e-8))
    return np.asarray(gains * (_FOR_THE_VALUE - np.expm1(rollout.log_probs)) + _LEAST_SIZE)


def _chosen(
    rollout: Rollout, config: TrainConfig, sequences: Sequences | None, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray | None]:
    """The samples to learn from, or else the sequences; and [n] the samples' weights, if they have any."""
    means = np.asarray if sequences is None else sequences.means
    kept = most_telling(means(np.abs(rollout.advantages)), config.advantage_filter)
    if config.importance_sampling == 1:
        return kept, None
    sizes = means(_gradient_sizes(rollout))
    weights = np.zeros(len(sizes), np.float32)
    drawn, weights[kept] = by_importance(sizes[kept], config.importance_sampling, rng)
    return kept[drawn], weights if sequences is None else sequences.spread(weights)


def minibatches_of(
    rollout: Rollout, config: TrainConfig, processes: Processes, rng: np.random.Generator, keeps_all: bool
) -> Iterator[Selection]:
    """Each epoch deals out the same samples; for a recurrent network, the same sequences."""
    if keeps_all:
        config = config.model_copy(update={"advantage_filter": 1, "importance_sampling": 1})
    longest = min(config.sequence, int(config.minibatch * config.share_learned / processes.count))
    sequences = None if rollout.memories is None else Sequences.of(rollout, longest)
    kept, weights = _chosen(rollout, config, sequences, rng)
    on_device = None if weights is None else torch.from_numpy(weights).to(processes.device)
    for _ in range(config.epochs):
        # A fixed number of steps, whatever the rollout's exact length, keeps the processes in step.
        parts = np.array_split(rng.permutation(kept), config.rollout // config.minibatch)
        # Sorted, since neighbours in a game read many of the same weights.
        by_step = [[np.sort(part)] if sequences is None else sequences.by_step(part) for part in parts]
        lengths = [tuple(map(len, steps)) for steps in by_step]
        everything = torch.from_numpy(np.concatenate([step for steps in by_step for step in steps]))
        for samples, steps in zip(everything.to(processes.device).split(list(map(sum, lengths))), lengths, strict=True):
            yield Selection(samples, steps if sequences else (), None if on_device is None else on_device[samples])
