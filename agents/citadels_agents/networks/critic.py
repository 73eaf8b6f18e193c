"""A value network that also sees the secrets. It serves training alone, and is no part of a model."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from citadels_agents.networks.dense import output_layer, relu_layers
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.network import SparseNetwork

_SPARSE_WIDTH = 128


class PrivilegedCritic(nn.Module):
    """Fully connected layers over the observation and `secrets` more inputs.

    A sparse observation is first summed into a vector, by a layer like the first of `SparseNetwork`.
    """

    def __init__(self, spaces: Spaces, secrets: int, hidden: Sequence[int]) -> None:
        super().__init__()
        layers = relu_layers((_SPARSE_WIDTH if spaces.is_sparse else spaces.size) + secrets, hidden)
        self._layers = tuple(layers.append(output_layer(hidden[-1], 1)))
        for index, layer in enumerate(self._layers):
            self.add_module(str(index), layer)  # Checkpoints store them by these names.
        self.features = SparseNetwork(spaces, [_SPARSE_WIDTH]) if spaces.is_sparse else None

    def forward(self, observations: Tensor, secrets: Tensor) -> Tensor:
        """[n] the return that the observing seat expects."""
        seen = observations if self.features is None else self.features.trunk(observations)
        units = torch.cat([seen, secrets.to(seen.dtype)], dim=1)
        for layer in self._layers:
            units = layer(units)
        return units.squeeze(1)
