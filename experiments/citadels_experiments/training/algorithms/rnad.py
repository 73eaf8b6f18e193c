"""Regularised Nash dynamics, the method of DeepNash (Perolat et al. 2022, arXiv:2206.15378).

1. The rewards are transformed. At each decision the seat pays eta KL(pi || pi_reg) for straying from a reference
   policy, and its rivals share that payment. The game stays zero-sum, and with two players it has one equilibrium.
2. Neural replicator dynamics (NeuRD) finds that equilibrium. It pushes each logit by its action's advantage,

       q(a) = V - eta log(pi(a) / pi_reg(a)) + [a was played] (return after a - V) / pi_played(a)
       force(a) = q(a) - E[q(b), b ~ pi]

   unless that would take the logit further than `threshold` from the mean of the logits.
3. The result becomes the next reference, which fades in over the first half of its time. The references converge to
   a Nash equilibrium of the game itself.

These are the formulas of `v_trace` and `get_loss_nerd` in OpenSpiel's R-NaD. A rollout here is fresh, so V-trace's
ratios count as 1, which leaves the lambda-return, and the values are the network's own, with no target network.
"""

import copy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss, one_hot

from citadels_agents.parameters import real_number
from citadels_env.common.names import whole_number
from citadels_experiments.training.algorithm import Algorithm
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.minibatches import Minibatch
from citadels_experiments.training.rollouts import Rollout


class RNaD(Algorithm):
    """Without an `eta`, that is the config's `entropy`. The reference is replaced every `reference_every` updates."""

    def __init__(
        self,
        network: nn.Module,
        config: TrainConfig,
        eta: float | None = None,
        reference_every: int = 20,
        threshold: float = 4.0,
        max_force: float = 100.0,
    ) -> None:
        super().__init__(network, config)
        self.eta = None if eta is None else real_number(eta, "eta", 0, 1e6)
        self.reference_every = whole_number(reference_every, "reference_every", 1)
        self.threshold = real_number(threshold, "threshold", 1e-6, 1e6)
        self.max_force = real_number(max_force, "max_force", 1e-6, 1e6)
        self.reference = copy.deepcopy(network).requires_grad_(False)
        self.earlier_reference = copy.deepcopy(self.reference)
        self.updates = 0

    def entropy_weights(self, rollout: Rollout) -> np.ndarray:
        return super().entropy_weights(rollout) if self.eta is None else np.full(len(rollout), self.eta)

    def rewards(self, rollout: Rollout) -> np.ndarray:
        reference = rollout.rated_by(self.reference)[0]
        stage, age = divmod(self.updates, self.reference_every)
        if stage and (faded_in := 2 * age / self.reference_every) < 1:
            reference = faded_in * reference + (1 - faded_in) * rollout.rated_by(self.earlier_reference)[0]
        reference = reference * rollout.is_legal
        strayed = (np.exp(rollout.log_policy) * (rollout.log_policy - reference)).sum(axis=1)
        paid = rollout.entropy_weights * strayed
        rollout.extras |= {"reference": reference, "paid": paid}

        # Until the seat's next decision or the game's end, every decision in the rollout is a rival's.
        until = np.where(rollout.last, np.searchsorted(rollout.games, rollout.games, "right"), rollout.successors)
        so_far = paid.cumsum(dtype=np.float64)
        return np.asarray(rollout.rewards - paid + (so_far[until - 1] - so_far) / (rollout.players - 1))

    def advantages(self, rollout: Rollout) -> np.ndarray:
        """The return after the action, less the value. `loss` has the exact payment for each action of the decision."""
        return np.asarray(rollout.returns + rollout.extras["paid"] - rollout.values)

    def loss(self, batch: Minibatch) -> dict[str, Tensor]:
        logits = batch.legal_logits * batch.is_legal
        logits = logits - logits.sum(dim=1, keepdim=True) / batch.counts[:, None]
        with torch.no_grad():
            played = one_hot(batch.places, logits.shape[1]) * (batch.advantages / batch.old_log_probs.exp())[:, None]
            q = played - batch.entropy_weights[:, None] * (batch.log_policy - batch.extras["reference"])
            force = (q - (batch.policy * q).sum(dim=1, keepdim=True)).clamp(-self.max_force, self.max_force)
            force *= batch.is_legal & (logits * force.sign() < self.threshold)

        policy_loss = -(logits * force).sum(dim=1).mean()
        value_loss = mse_loss(batch.values, batch.returns)
        loss = policy_loss + self.config.value_weight * value_loss
        return {"loss": loss, "policy_loss": policy_loss, "value_loss": value_loss, "paid": batch.extras["paid"].mean()}

    def after_update(self) -> None:
        self.updates += 1
        if self.updates % self.reference_every == 0:
            self.earlier_reference.load_state_dict(self.reference.state_dict())
            self.reference.load_state_dict(self.network.state_dict())
