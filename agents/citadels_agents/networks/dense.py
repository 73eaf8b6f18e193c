"""The plain networks, and layers that the others use too. `outputs.py` says what a network is."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from citadels_agents.networks.spaces import Spaces
from citadels_env.common.names import lookup, whole_number

MAX_LAYERS, MAX_WIDTH = 64, 16_384


def check_hidden(hidden: Any) -> list[int]:
    if not isinstance(hidden, list | tuple) or not hidden or not all(type(n) is int and n > 0 for n in hidden):
        raise ValueError(f"hidden must list one or more layer widths, such as [128, 128], not {hidden!r}")
    if len(hidden) > MAX_LAYERS or max(hidden) > MAX_WIDTH:
        raise ValueError(f"network.hidden is past the limit of {MAX_LAYERS} layers of {MAX_WIDTH:,} units each")
    return list(hidden)


def relu_layers(inputs: int, hidden: Sequence[int]) -> nn.Sequential:
    """Fully connected layers of the given widths, each followed by a ReLU."""
    layers = nn.Sequential()
    for before, after in pairwise([inputs, *check_hidden(hidden)]):
        linear = nn.Linear(before, after)
        nn.init.orthogonal_(linear.weight, gain=2**0.5)
        nn.init.zeros_(linear.bias)
        layers.extend([linear, nn.ReLU(inplace=True)])
    return layers


def output_layer(inputs: int, outputs: int) -> nn.Linear:
    """A layer that starts near zero, so that an untrained policy is uniform and an untrained value is neutral."""
    linear = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(linear.weight, gain=0.01)
    nn.init.zeros_(linear.bias)
    return linear


class MLP(nn.Module):
    """Fully connected layers, shared by the policy and the value. `activation` is "relu" or "tanh"."""

    def __init__(self, spaces: Spaces, hidden: Sequence[int] = (128, 128), activation: str = "relu") -> None:
        super().__init__()
        if spaces.is_sparse:
            raise ValueError("the mlp network needs a dense encoding; for `encoding: sparse` use `network: sparse`")
        self.trunk = relu_layers(spaces.size, hidden)
        if lookup(activation, ("relu", "tanh"), "activation") == "tanh":
            self.trunk = nn.Sequential(*(nn.Tanh() if isinstance(layer, nn.ReLU) else layer for layer in self.trunk))
        self.policy = output_layer(hidden[-1], len(spaces.actions))
        self.value = output_layer(hidden[-1], 1)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        features = self.trunk(observation)
        return self.policy(features), self.value(features).squeeze(1)


class GRU(nn.Module):
    """Fully connected layers and then a gated recurrent unit. The policy and the value read both."""

    def __init__(self, spaces: Spaces, hidden: Sequence[int] = (128,), memory_size: int = 64) -> None:
        super().__init__()
        if spaces.is_sparse:
            raise ValueError("the gru network needs a dense encoding")
        self.memory_size = whole_number(memory_size, "network.memory_size", 1, MAX_WIDTH)
        self.trunk = relu_layers(spaces.size, hidden)
        self.cell = nn.GRUCell(hidden[-1], self.memory_size)
        self.policy = output_layer(hidden[-1] + self.memory_size, len(spaces.actions))
        self.value = output_layer(hidden[-1] + self.memory_size, 1)

    def forward(self, observation: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        seen = self.trunk(observation)
        memory = self.cell(seen, memory)
        features = torch.cat([seen, memory], dim=1)
        return self.policy(features), self.value(features).squeeze(1), {"memory": memory}
