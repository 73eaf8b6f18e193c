"""The PPO update: losses, gradients and the optimiser."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from citadels_agents.networks.model import array_of, load_weights, weights_of
from citadels_agents.networks.outputs import Outputs
from citadels_agents.threads import meanwhile
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.own_loss import Minibatch, OwnLoss
from citadels_experiments.training.policy import Policy, Ratings
from citadels_experiments.training.processes import Processes
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.sequences import Sequences
from citadels_experiments.training.snapshots import nested, section


class Batch(NamedTuple):
    observations: Tensor  # [n, inputs]
    states: Tensor  # [n, secrets]
    log_probs: Tensor  # [n]
    advantages: Tensor  # [n]
    returns: Tensor  # [n]
    choices: tuple[Tensor, ...]  # see `Policy.choices`
    memory: Tensor | None = None  # this and `steps` are for a recurrent network; see `Policy.outputs`
    steps: tuple[int, ...] = ()

    @classmethod
    def of(cls, rollout: Rollout, policy: Policy) -> "Batch":
        scaled = (rollout.advantages - rollout.advantages.mean()) / (rollout.advantages.std() + np.float32(1e-8))
        arrays = rollout.observations, rollout.states, rollout.log_probs, scaled, rollout.returns
        choices = policy.choices(rollout.masks, rollout.actions)
        return cls._make([*map(policy.tensor, arrays), tuple(map(policy.tensor, choices)), None, ()])

    def rows(self, indices: Tensor) -> "Batch":
        choices = tuple(tensor.index_select(0, indices) for tensor in self.choices)
        return Batch._make([*(tensor.index_select(0, indices) for tensor in self[:-3]), choices, None, ()])


def most_telling(advantages: np.ndarray, share: float) -> np.ndarray:
    """The indices of this share of the samples, those with the largest absolute advantages, in order."""
    dropped = int(len(advantages) * (1 - share))
    return np.flatnonzero(np.abs(advantages) >= np.partition(np.abs(advantages), dropped)[dropped])


class Learner:
    """Improves a network, and a privileged critic if there is one, from rollouts."""

    def __init__(
        self,
        policy: Policy,
        critic: nn.Module | None,
        config: TrainConfig,
        processes: Processes,
        own_loss: OwnLoss | None = None,
    ) -> None:
        self._own_loss = own_loss
        self._policy, self._critic, self._config, self._processes = policy, critic, config, processes
        self._modules = nn.ModuleDict(
            {"network": policy.network} | ({} if critic is None else {"critic": critic})
        ).eval()
        self._parameters = [each for each in self._modules.parameters() if each.requires_grad]
        # The fused kernel walks memory, so it would pair a column-major weight with another's restored moments.
        plain = all(each.is_contiguous() and each.is_floating_point() for each in self._parameters)
        self._optimizer = torch.optim.Adam(self._parameters, eps=1e-5, fused=plain and processes.device.type != "mps")

    def learn(
        self, rollout: Rollout, rng: np.random.Generator, learning_rate: float, entropy_weight: float, imitate: bool
    ) -> dict[str, float]:
        """Run the epochs over one rollout, and return the mean of each measure."""
        config = self._config
        self._optimizer.param_groups[0]["lr"] = learning_rate
        history = []
        self._modules.train()
        deal = partial(next, self._minibatches(rollout, rng, 1.0 if imitate else config.advantage_filter), None)
        batch = deal()
        while batch is not None:
            loss, measures = self.loss(batch, entropy_weight, imitate)
            self._optimizer.zero_grad()
            loss.backward()
            upcoming = meanwhile(deal, self._policy.threads)
            self._processes.average_gradients(self._parameters)
            measures["grad_norm"] = nn.utils.clip_grad_norm_(self._parameters, config.max_grad_norm)
            self._optimizer.step()
            history.append(torch.stack(list(measures.values())).detach())
            batch = upcoming()
        self._modules.eval()
        self._processes.share_buffers(self._modules)
        # The only read from the device in an update, so a GPU never waits for Python between steps.
        return dict(zip(measures, torch.stack(history).mean(dim=0).tolist(), strict=True))

    def _minibatches(self, rollout: Rollout, rng: np.random.Generator, share: float) -> Iterator[Batch]:
        """Each epoch deals out the most telling `share` of the samples; for a recurrent network, of the sequences."""
        config, policy, batch = self._config, self._policy, Batch.of(rollout, self._policy)
        # A fixed number of steps, whatever the rollout's exact length, keeps the processes in step.
        steps = config.rollout // config.minibatch
        if rollout.memories is None:
            kept = most_telling(rollout.advantages, share)
            for _ in range(config.epochs):
                yield from map(batch.rows, policy.tensor(rng.permutation(kept)).tensor_split(steps))
            return
        sequences = Sequences.of(rollout, min(config.sequence, int(config.minibatch * share / self._processes.count)))
        kept = most_telling(sequences.means(np.abs(rollout.advantages)), share)
        for _ in range(config.epochs):
            for chosen in np.array_split(rng.permutation(kept), steps):
                samples = sequences.by_step(chosen)
                rows, memory = policy.tensor(np.concatenate(samples)), policy.tensor(rollout.memories[samples[0]])
                yield batch.rows(rows)._replace(memory=memory, steps=tuple(map(len, samples)))

    def loss(self, batch: Batch, entropy_weight: float, imitate: bool) -> tuple[Tensor, dict[str, Tensor]]:
        """PPO's clipped objective or, when imitating, the cross-entropy of the teacher's actions."""
        policy = self._policy
        outputs = None if policy.compiled else policy.outputs(batch.observations, batch.memory, batch.steps)
        ratings = Ratings.of(outputs, batch.choices) if outputs else policy.rate(batch.observations, batch.choices)
        log_probs, entropies, values = ratings
        entropy = entropies.mean()

        log_ratio = log_probs - batch.log_probs
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - self._config.clip, 1 + self._config.clip)
        gain = log_probs if imitate else torch.minimum(ratio * batch.advantages, clipped * batch.advantages)
        policy_loss = -gain.mean()

        # The network's own value is trained even beside a critic, since only the network goes into the model file.
        value_loss = mse_loss(values, batch.returns)
        if self._critic is not None:
            informed = self._critic(torch.cat([batch.observations, batch.states], dim=1)).squeeze(1)
            value_loss = value_loss + mse_loss(informed, batch.returns)

        loss = policy_loss + self._config.value_weight * value_loss - entropy_weight * entropy
        with torch.no_grad():
            kl, clip_fraction = (ratio - 1 - log_ratio).mean(), (ratio != clipped).float().mean()
        measures = {
            "loss": loss,
            "imitation_loss" if imitate else "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "kl": kl,
            "clip_fraction": clip_fraction,
        }
        if self._own_loss and outputs:
            measures |= self._own_loss(self._shown(batch, self._own_loss.secrets(batch.states), outputs, ratings, loss))
        return measures["loss"], measures

    def _shown(
        self, batch: Batch, secrets: dict[str, Tensor], outputs: Outputs, ratings: Ratings, loss: Tensor
    ) -> Minibatch:
        legal, padding, chosen = batch.choices
        return Minibatch(
            network=self._policy.network,
            observations=batch.observations,
            masks=torch.zeros_like(outputs.logits).scatter_add(1, legal, (~padding).float()) > 0,
            actions=legal.gather(1, chosen[:, None]).squeeze(1),
            old_log_probs=batch.log_probs,
            advantages=batch.advantages,
            returns=batch.returns,
            secrets=secrets,
            logits=outputs.logits,
            heads=outputs.heads,
            loss=loss,
            **ratings._asdict(),
        )

    def is_finite(self) -> bool:
        return all(each.isfinite().all() for each in self._parameters)

    def snapshot(self) -> dict[str, np.ndarray]:
        moments = {
            f"adam.{index}": {name: array_of(tensor) for name, tensor in state.items()}
            for index, state in self._optimizer.state_dict()["state"].items()
        }
        return nested({"weights": weights_of(self._modules), **moments})

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        load_weights(self._modules, section(snapshot, "weights"))
        moments = {
            index: {name: torch.tensor(array) for name, array in state.items()}
            for index in range(len(self._parameters))
            if (state := section(snapshot, f"adam.{index}"))
        }
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": moments})
