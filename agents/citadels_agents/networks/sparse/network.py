"""The sparse network, as a torch module. On the CPU its layers run as compiled code."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse import layers, plain
from citadels_agents.networks.sparse.plan import plan_for


class SparseNetwork(nn.Module):
    """Its first layer is a sum of one vector for each feature. An action's logit is the last layer times the sum of
    the vectors of the action's tokens, so only legal actions cost anything. The others get a logit of 0.

    All weights are one parameter, which compiled code reads in place. `tables` takes it apart.
    """

    def __init__(self, spaces: Spaces, hidden: Sequence[int] = (256, 128, 128)) -> None:
        super().__init__()
        if not spaces.is_sparse:
            raise ValueError("the sparse network needs `encoding: sparse` or `sparse_v2`")
        self.spaces, self.hidden = spaces, hidden
        self._features, self._actions = spaces.slices["action"].start, len(spaces.actions)
        self.plan = plan_for(self._features, spaces.numbers - self._features, hidden)
        self.weights = nn.Parameter(torch.zeros(self.plan.weights))
        if self.weights.is_meta:  # Only being counted. To draw numbers there, torch takes a second to import code.
            return
        first, *later, tokens = self.tables(self.weights.detach())
        nn.init.normal_(first[1:], std=0.05)
        for table in later:
            nn.init.orthogonal_(table[:-1], gain=2**0.5)
        nn.init.normal_(tokens, std=0.001)

    def tables(self, weights: Tensor) -> list[Tensor]:
        """[rows, width] windows on the weights, or on their gradient, as `plan.py` describes them."""
        return plain.tables(self.plan, weights)

    def trunk(self, observation: Tensor) -> Tensor:
        """[n, hidden[-1]] the last layer, on which a subclass may put heads of its own."""
        return layers.run(layers.TRUNK, self.plan, self._actions, self.weights, observation)[0]

    def heads(self, observation: Tensor, units: Tensor) -> tuple[Tensor, ...]:
        """The logits and values, from the last layer."""
        return layers.run(layers.HEADS, self.plan, self._actions, self.weights, observation, units)

    def whole(self, observations: Tensor, actions: Tensor | None, rows: Tensor | None) -> tuple[Tensor, ...]:
        """`trunk` and `heads` in one faster pass, over these [n] `rows` and for these [n, k] `actions`. None is all."""
        return layers.run(layers.WHOLE, self.plan, self._actions, self.weights, observations, None, actions, rows)

    def forward(self, observation: Tensor) -> tuple[Tensor, ...]:
        return self.heads(observation, self.trunk(observation))

    def fitted_to(self, later: Spaces) -> "SparseNetwork":
        """The same network for a later release's numbers. The features and tokens that are new count for nothing."""
        if later == self.spaces:
            return self
        with torch.random.fork_rng(devices=[]):
            fitted = SparseNetwork(later, self.hidden)
        numbers = torch.from_numpy(self.spaces.columns_in(later))
        ours, theirs = self.tables(self.weights.detach()), fitted.tables(fitted.weights.detach().zero_())
        theirs[0][numbers[: self._features]] = ours[0]
        for source, target in zip(ours[1:-1], theirs[1:-1], strict=True):
            target.copy_(source)
        theirs[-1][numbers[self._features :] - fitted._features] = ours[-1][:-1]
        theirs[-1][-1] = ours[-1][-1]
        return fitted
