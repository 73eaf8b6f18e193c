"""Magnetic mirror descent (Sokota et al. 2023, arXiv:2206.05825).

At each decision, the next policy is the one that gains most while it stays near the present policy and near a
"magnet", rho:

    pi' = argmax over pi of  E[q(a), a ~ pi] - alpha KL(pi || rho) - KL(pi || pi_now) / eta

That is `pi' ~ (pi_now * rho^(alpha eta) * exp(eta q))^(1 / (1 + alpha eta))`, the step of OpenSpiel's `mmd_dilated`.
With two players and a fixed magnet it converges to a quantal response equilibrium, which nears a Nash equilibrium as
alpha falls or as the magnet follows the policy. A network takes the argmax by gradient steps, with the first term
estimated from the action that was played, and clipped as in PPO.

Alpha is the config's `entropy`.
"""

import copy

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from citadels_agents.parameters import real_number
from citadels_experiments.training.algorithm import Algorithm
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.minibatches import Minibatch
from citadels_experiments.training.policy import kl_divergence


class MMD(Algorithm):
    """`eta` is the step size. The magnet begins as a copy of the network, and after each update its weights go the
    share `magnet_rate` of the way to the present ones. With a rate of 0, the magnet is uniform play.
    """

    def __init__(self, network: nn.Module, config: TrainConfig, eta: float = 10.0, magnet_rate: float = 0.002) -> None:
        super().__init__(network, config)
        self.eta = real_number(eta, "eta", 1e-6, 1e6)
        self.magnet_rate = real_number(magnet_rate, "magnet_rate", 0, 1)
        self.magnet = copy.deepcopy(network).requires_grad_(False) if self.magnet_rate else None

    def loss(self, batch: Minibatch) -> dict[str, Tensor]:
        ratio = (batch.log_probs - batch.old_log_probs).exp()
        clipped = ratio.clamp(1 - self.config.clip, 1 + self.config.clip)
        gain = torch.minimum(ratio * batch.advantages, clipped * batch.advantages)
        if self.magnet is None:
            to_magnet = batch.counts.log() - batch.entropy
        else:
            to_magnet = kl_divergence(batch.log_policy, batch.log_policy_of(self.magnet))
        to_present = kl_divergence(batch.log_policy, batch.old_log_policy)

        policy_loss = -(gain - batch.entropy_weights * to_magnet - to_present / self.eta).mean()
        value_loss = mse_loss(batch.values, batch.returns)
        loss = policy_loss + self.config.value_weight * value_loss
        return {"loss": loss, "policy_loss": policy_loss, "value_loss": value_loss, "kl_to_magnet": to_magnet.mean()}

    def after_update(self) -> None:
        if self.magnet is not None:
            present = self.network.state_dict()
            for name, ours in self.magnet.state_dict().items():
                if ours.is_floating_point():
                    ours.lerp_(present[name], self.magnet_rate)
