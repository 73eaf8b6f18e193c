"""Networks and losses as users write them."""

import itertools
import random
import time

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout

from citadels_agents.ppo import SparseNetwork
from citadels_env.actions import to_action
from citadels_experiments.training import PPO

PICK, PICKED_FIRST = 1, 7  # in the slices `decision` and `seats`
GOLD, CARDS = (int(to_action(name)) for name in ("gather gold", "gather cards"))


class Plain(nn.Module):
    def __init__(self, spaces):
        super().__init__()
        self.first, self.last = nn.Linear(spaces.size, 32), nn.Linear(32, len(spaces.actions) + 1)

    def middle(self, units):
        return units.relu()

    def forward(self, observation):
        outputs = self.last(self.middle(self.first(observation)))
        return outputs[:, 1:], outputs[:, 0]


class ColumnMajor(Plain):
    def __init__(self, spaces):
        super().__init__(spaces)
        self.turn = nn.Parameter(torch.linalg.qr(torch.randn(32, 32)).Q)
        assert not self.turn.is_contiguous()

    def middle(self, units):
        return (units @ self.turn).relu()


class Halved(Plain):
    def __init__(self, spaces):
        super().__init__(spaces)
        self.half_layer = nn.Linear(32, 32, dtype=torch.bfloat16)

    def middle(self, units):
        return self.half_layer(units.bfloat16()).float()


class Tied(Plain):
    def __init__(self, spaces):
        super().__init__(spaces)
        self.one, self.other, self.unused = nn.Linear(32, 32), nn.Linear(32, 32), nn.Linear(2, 2)
        self.other.weight = self.one.weight
        self.first.requires_grad_(False)

    def middle(self, units):
        return self.other(self.one(units).relu())


class Normalised(Plain):
    def __init__(self, spaces):
        super().__init__(spaces)
        self.norm = nn.BatchNorm1d(32)

    def middle(self, units):
        return self.norm(units)


class Dropping(Plain):
    def middle(self, units):
        return dropout(units, 0.2, self.training)


class AlwaysDropping(Plain):
    def middle(self, units):
        return dropout(units, 0.2)


class Centring(Plain):
    def middle(self, units):
        return 9 * (units - units.mean(dim=0))


class SparseGuesser(SparseNetwork):
    def __init__(self, spaces, hidden=(64, 64)):
        super().__init__(spaces, hidden)
        self.guess = nn.Linear(hidden[-1], 9)

    def forward(self, observation):
        units = self.trunk(observation)
        return *self.heads(observation, units), {"ranks": self.guess(units)}


class OwnValue(SparseNetwork):
    def forward(self, observation):
        logits, values = super().forward(observation)
        return logits, 0 * values + 0.25


class Unsaved(Plain):
    def __init__(self, spaces):
        super().__init__(spaces)
        self.turn = torch.randn(32, 32)

    def middle(self, units):
        return units @ self.turn


class Counting(Plain):
    steps = 0

    def middle(self, units):
        self.steps += 1
        return units * (1 + self.steps)


class Noisy(Plain):
    def middle(self, units):
        return units + random.random()


class Guesser(Plain):
    """It also guesses which ranks the next seat holds."""

    def __init__(self, spaces):
        super().__init__(spaces)
        self.guess = nn.Linear(spaces.size, 8)

    def forward(self, observation):
        return *super().forward(observation), {"ranks": self.guess(observation)}


def guessing(batch, weight):
    error = binary_cross_entropy_with_logits(batch.heads["ranks"], batch.secrets["characters"][:, 1])
    return {"loss": batch.loss + weight * error, "guess": error}


def unchanged(batch):
    return batch.loss


_calls = itertools.count()


def counting(batch):
    return batch.loss + next(_calls) * batch.values.mean()


class Hoarder(PPO):
    """It has every kind of state that checkpoints promise to hold, and each changes what it learns."""

    def __init__(self, network, config):
        super().__init__(network, config)
        self.scale, self.head = nn.Parameter(torch.ones(())), nn.Linear(1, 1)
        self.shift = nn.Parameter(torch.zeros(()), requires_grad=False)
        self.second = torch.optim.SGD([self.shift], lr=0.1, momentum=0.9)
        self.updates, self.means, self.latest = 0, np.zeros(2), None

    def optimizer(self, parameters):
        return torch.optim.RMSprop(parameters, lr=1e-3)

    def rewards(self, rollout):
        self.means = self.means / 2 + rollout.log_probs[:2]
        return rollout.rewards + self.means.sum() / (1 + self.updates) + float(self.shift)

    def loss(self, batch):
        error = (self.scale * self.head(batch.values[:, None])[:, 0] - batch.returns).square().mean()
        before, self.latest = 0 if self.latest is None else self.latest, error.detach()
        return super().loss(batch)["loss"] + (1 + before) * error

    def after_update(self):
        self.updates, self.shift.grad = self.updates + 1, self.latest.tanh()
        self.second.step()


def no_number(batch):
    return batch.values


class Tally(Plain):
    """Its memory is the number of choices that it has made."""

    memory_size = 1

    def forward(self, observation, memory):
        return *super().forward(observation), {"memory": memory + 1}


class Glimpse(nn.Module):
    """It sees whether it picks first, but only while it picks. Without `recalls`, it ignores its memory."""

    memory_size = 8

    def __init__(self, spaces, recalls):
        super().__init__()
        self.pick, self.cue = spaces.slices["decision"].start + PICK, spaces.slices["seats"].start + PICKED_FIRST
        self.recalls, self.cell, self.last = recalls, nn.GRUCell(2, 8), nn.Linear(8, len(spaces.actions) + 1)

    def forward(self, observation, memory):
        picking = observation[:, self.pick]
        memory = self.cell(torch.stack([picking, picking * observation[:, self.cue]], dim=1), memory * self.recalls)
        outputs = self.last(memory)
        return outputs[:, 1:], outputs[:, 0], {"memory": memory}


def gold_after_a_first_pick(batch):
    gathering = batch.masks[:, GOLD] & batch.masks[:, CARDS]
    first = batch.observations[gathering, batch.network.cue].long()
    return cross_entropy(batch.logits[gathering][:, [CARDS, GOLD]], first, reduction="sum") / len(gathering)


class Agreeing(PPO):
    """Checks that two processes play games of their own, and have the same weights."""

    def rewards(self, rollout):
        if torch.distributed.is_initialized() and self.config.rollout > 128:  # not in the rehearsal
            both, weights = [None, None], [each.sum().item() for each in self.network.parameters()]
            torch.distributed.all_gather_object(both, (weights, rollout.actions.tolist()))
            assert both[0][0] == both[1][0] and both[0][1] != both[1][1]
            time.sleep(0.1)  # so that the test has time to stop the run
        return rollout.rewards
