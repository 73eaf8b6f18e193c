"""Training a `SparseNetwork` on the CPU: torch's view of the compiled code in `batches.py`."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse import batches
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.threads import in_shares
from citadels_env.bot_api import MAX_LEGAL
from citadels_env.compiled_bots import aligned_zeros

_NO_DRAWS = np.zeros(0)
_SKEW = 16  # floats added to a row, so that rows do not all fall into the same sets of the cache


class CpuNetwork:
    """Reads the network's weights in place. The numbers in an observation must be the engine's own."""

    def __init__(self, network: SparseNetwork, threads: int = 1) -> None:
        self.network, self.threads = network, threads
        self._make_room(0)

    @classmethod
    def of(cls, network: nn.Module, threads: int = 1) -> "CpuNetwork | None":
        """None unless compiled code computes what this network does. A subclass may compute something else."""
        if type(network) is not SparseNetwork or network.weights.device.type != "cpu":
            return None
        return cls(network, threads) if network.spaces == Spaces.current("sparse") else None

    @property
    def weights(self) -> np.ndarray:
        return self.network.weights.detach().numpy()

    def forward(self, observations: np.ndarray, actions: np.ndarray, draws: np.ndarray | None = None) -> np.ndarray:
        """[n, Column] ratings of the `actions`, which are first chosen in place if there are `draws` in [0, 1)."""
        if observations.dtype != np.int16 or observations.shape != (len(actions), self.network.spaces.size):
            raise ValueError("a sparse network needs observations in `encoding='sparse'`")
        if len(self._units) < len(actions):
            self._make_room(2 * len(actions))
        observations, weights = np.ascontiguousarray(observations), self.weights
        ratings = np.empty((len(actions), len(batches.Column)), np.float32)

        def work(share: slice) -> None:
            outputs = (array[share] for array in (actions, ratings, self._units, self._log_probs))
            mine = _NO_DRAWS if draws is None else draws[share]
            batches.rate.unchecked(self.network.plan, weights, observations[share], mine, *outputs)

        in_shares(work, len(actions), self.threads)
        return ratings

    def backward(
        self, observations: np.ndarray, actions: np.ndarray, ratings: np.ndarray, slopes: np.ndarray
    ) -> Tensor:
        """The gradient, for the latest `forward`. `slopes` are the loss's derivatives by the ratings."""
        weights = self.network.weights.detach()
        later = [table[:-1].T.flatten() for table in self.network.tables(weights)[1:-1]]
        constants = self.network.plan, weights.numpy(), torch.cat([weights[:0], *later]).numpy()
        rows = observations, actions, ratings, self._units, self._log_probs, slopes

        def work(share: slice) -> Tensor:
            gradient, deltas = torch.zeros_like(weights), aligned_zeros(batches.SPAN, self._units.shape[1])
            batches.add_gradient.unchecked(*constants, *(array[share] for array in rows), deltas, gradient.numpy())
            return gradient

        total, *others = in_shares(work, len(actions), self.threads)
        for other in others:
            total += other
        return total

    def rate(self, observations: Tensor, actions: Tensor) -> Tensor:
        """`forward`, as a step of torch's graph."""
        ratings: Tensor = _Rate.apply(self.network.weights, self, observations.contiguous().numpy(), actions.numpy())
        return ratings

    def _make_room(self, samples: int) -> None:
        self._units = aligned_zeros(samples, self.network.plan.units + _SKEW)
        self._log_probs = aligned_zeros(samples, MAX_LEGAL)


class _Rate(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, _: Tensor, cpu: CpuNetwork, observations: np.ndarray, actions: np.ndarray) -> Tensor:
        ratings = cpu.forward(observations, actions)
        context.cpu, context.kept = cpu, (observations, actions, ratings)
        return torch.from_numpy(ratings)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        return context.cpu.backward(*context.kept, slopes.contiguous().numpy()), None, None, None
