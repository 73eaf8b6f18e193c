"""The class that every algorithm extends. docs/algorithms.md shows how."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.adam import FusedAdam
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.networks.sparse.optimizer import WhitenedAdam
from citadels_env import ACTIONS
from citadels_experiments.training.config import TrainConfig, verb_of
from citadels_experiments.training.minibatches import Minibatch
from citadels_experiments.training.rollouts import Rollout


class Algorithm(ABC):
    """How a network learns from rollouts. It is built as `Class(network, config, **settings)`.

    For each rollout the trainer calls `entropy_weights`, `rewards`, `returns` and `advantages`, and puts each answer
    into the rollout before the next call. It then takes a gradient step on the `loss` of each minibatch, and ends with
    `after_update`.

    Checkpoints hold every attribute that is a module, an optimiser, a tensor, an array or a number. The parameters
    among them are trained together with the network's, unless their `requires_grad` is off.
    """

    needs_secrets = False
    """Whether rollouts must carry the true hidden state, for `Minibatch.secrets`."""

    progress = 0.0
    """The share of the run's samples that was done before this update."""

    def __init__(self, network: nn.Module, config: TrainConfig) -> None:
        self.network, self.config = network, config

    def optimizer(self, parameters: Sequence[nn.Parameter]) -> torch.optim.Optimizer:
        """Called once. Its rates then rise and fall in proportion to the config's `learning_rate`, from its peak."""
        if self.config.optimizer == "whitened" and isinstance(self.network, SparseNetwork):
            return WhitenedAdam(self.network, parameters, self.config.learning_rate.peak, self.config.momentum)
        adam = FusedAdam(parameters, lr=self.config.learning_rate.peak, eps=1e-5)
        adam.param_groups[0]["betas"] = self.config.momentum, 0.999
        return adam

    def entropy_weights(self, rollout: Rollout) -> np.ndarray:
        """[n] the config's `entropy`, or the largest `entropy_for` among the actions on offer."""
        usual = np.float32(self.config.entropy.at(self.progress))
        if not self.config.entropy_for:
            return np.full(len(rollout), usual)
        by_verb = {verb: schedule.at(self.progress) for verb, schedule in self.config.entropy_for.items()}
        by_action = np.array([by_verb.get(verb_of(action), -1) for action in ACTIONS], np.float32)
        special = by_action[rollout.legal].max(axis=1, where=rollout.is_legal, initial=-1)
        return np.where(special < 0, usual, special)

    def rewards(self, rollout: Rollout) -> np.ndarray:
        """[n] what each seat is paid between this decision and its next."""
        return rollout.rewards

    def returns(self, rollout: Rollout) -> np.ndarray:
        """[n] the targets for the value."""
        return rollout.lambda_returns(self.config.discount, self.config.gae_lambda)

    def advantages(self, rollout: Rollout) -> np.ndarray:
        """[n] how much better than expected each action turned out, scaled to mean 0 and deviation 1.

        Each size of table has its own scale. Payoffs vary less at a large one, where entropy would else weigh more.
        """
        gains = rollout.returns - rollout.values
        for players in np.flatnonzero(np.bincount(rollout.players)):
            alike = gains[is_alike := rollout.players == players]
            gains[is_alike] = (alike - alike.mean()) / (alike.std() + np.float32(1e-8))
        return np.asarray(gains)

    @abstractmethod
    def loss(self, batch: Minibatch) -> Tensor | Mapping[str, Tensor]:
        """The number to minimise, or a dict with that as "loss" and other numbers to log."""

    def after_update(self) -> None:  # noqa: B027 (optional)
        """Called after the last gradient step on a rollout."""
