"""A run of a few short updates, and ways to compare runs."""

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from citadels_experiments.training import TrainConfig

TINY = {
    "samples": 1000,
    "game": {"max_rounds": 2},
    "encoding": "compact",
    "network": {"type": "mlp", "hidden": [16]},
    "envs": 12,
    "rollout": 256,
    "minibatch": 128,
    "evaluation": {"games": 8},
    "checkpoint_every": 256,
    "device": "cpu",
}
SPARSE = {"encoding": "sparse", "network": {"type": "sparse", "hidden": [64, 64]}}


def tiny(**changes):
    return TrainConfig.model_validate(TINY | changes)


def curve(folder, tag):
    return [(event.step, event.value) for event in EventAccumulator(str(folder)).Reload().Scalars(tag)]


def same_arrays(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)
