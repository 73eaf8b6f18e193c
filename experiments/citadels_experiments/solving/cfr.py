"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), with the seats updated in turn."""

import numpy as np

from citadels_env.game_tree import SEATS, GameTree
from citadels_experiments.solving.policies import in_proportion, payoffs_against, reach_of, regrets_of

_GAINS, _LOSSES, _AVERAGE = 1.5, 0.0, 2.0  # the paper's alpha, beta and gamma


class DiscountedCFR:
    """`groups` numbers the information sets. Those with one number must have the same actions, and get one policy.

    With such groups the player forgets, and nothing guarantees that it nears an equilibrium.
    """

    def __init__(self, tree: GameTree, groups: np.ndarray | None = None) -> None:
        self.tree, self.iterations = tree, 0
        self._regrets, self._reach_sum = np.zeros(tree.first[-1]), np.zeros(tree.first[-1])
        self._slots = np.arange(tree.first[-1])  # [sequence] where its regret and its reach are summed
        if groups is not None:
            _, leaders, members = np.unique(groups, return_index=True, return_inverse=True)
            self._slots[SEATS:] += np.repeat(tree.first[leaders[members]] - tree.first[:-1], np.diff(tree.first))

    def iterate(self) -> None:
        self.iterations += 1
        tree, t = self.tree, self.iterations
        for seat in range(SEATS):
            policy = in_proportion(tree, np.maximum(self._regrets, 0)[self._slots])
            reach = reach_of(tree, policy)
            self._regrets += self._pooled(regrets_of(tree, policy, payoffs_against(tree, reach, seat)))
        self._reach_sum += t**_AVERAGE * self._pooled(reach)
        self._regrets *= np.where(self._regrets > 0, t**_GAINS / (t**_GAINS + 1), t**_LOSSES / (t**_LOSSES + 1))

    def average_policy(self) -> np.ndarray:
        """This converges, where the latest policy need not."""
        return in_proportion(self.tree, self._reach_sum[self._slots])

    def _pooled(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._slots, values, len(values))
