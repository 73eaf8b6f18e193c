"""Proximal policy optimisation (Schulman et al. 2017, arXiv:1707.06347).

With r the probability of the action now, divided by its probability when it was played, and A its advantage, PPO
maximises the clipped objective, less the value's squared error, plus a bonus for entropy (equations 7 and 9):

    min(r A, clip(r, 1 - epsilon, 1 + epsilon) A) - c1 (V - return)^2 + c2 H

The config calls epsilon `clip`, c1 `value_weight` and c2 `entropy`.
"""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from citadels_experiments.training.algorithm import Algorithm
from citadels_experiments.training.minibatches import Minibatch


class PPO(Algorithm):
    def loss(self, batch: Minibatch) -> dict[str, Tensor]:
        ratio = (batch.log_probs - batch.old_log_probs).exp()
        clipped = ratio.clamp(1 - self.config.clip, 1 + self.config.clip)
        policy_loss = -torch.minimum(ratio * batch.advantages, clipped * batch.advantages).mean()
        value_loss = mse_loss(batch.values, batch.returns)
        bonus = (batch.entropy_weights * batch.entropy).mean()
        loss = policy_loss + self.config.value_weight * value_loss - bonus
        return {"loss": loss, "policy_loss": policy_loss, "value_loss": value_loss}
