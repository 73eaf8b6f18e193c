"""Rollouts and networks that are small enough to work through by hand."""

import numpy as np
import torch
from torch import nn

from citadels_agents.networks.spaces import Spaces
from citadels_env import ACTIONS
from citadels_experiments.training import Minibatch, Rollout
from citadels_experiments.training.log import Log
from citadels_experiments.training.minibatches import Columns


class Logits(nn.Module):
    """Whatever it sees, the first actions have these logits and the value is 0."""

    def __init__(self, *logits):
        super().__init__()
        self.logits = nn.Parameter(torch.tensor(logits, dtype=torch.float32))

    def forward(self, observation):
        logits = nn.functional.pad(self.logits, (0, len(ACTIONS) - len(self.logits)))
        return logits.expand(len(observation), -1), torch.zeros(len(observation))


def rollout_of(seats, chances, places=0, values=0, payoffs=(0, 0)):
    """One game. A decision's legal actions are the first ones, with these `chances`."""
    log, counts = Log.empty(len(seats), Spaces.current("sparse"), 0, 0), np.array(list(map(len, chances)))
    for name, column in {"game": 0, "seat": seats, "count": counts, "place": places, "value": values}.items():
        log.samples[name] = column
    log.samples["start"] = counts.cumsum() - counts
    log.legal[: counts.sum()] = np.concatenate(list(map(np.arange, counts)))
    log.log_probs[: counts.sum()] = np.log(np.concatenate(chances))
    return Rollout(log, np.arange(len(seats)), np.array([0]), np.array([len(payoffs)]), np.array([payoffs]), None)


def batch_of(network, rollout, **columns):
    for name, column in ({"returns": 0, "advantages": 0, "entropy_weights": 0} | columns).items():
        setattr(rollout, name, np.zeros(len(rollout), np.float32) + column)
    return Minibatch(network, Columns(rollout, torch.device("cpu"), None), torch.arange(len(rollout)))
