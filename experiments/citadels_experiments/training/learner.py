"""The update: an algorithm's targets, its loss on each minibatch, and the optimiser's steps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from citadels_agents.networks.adam import clipped_step
from citadels_agents.networks.model import load_weights, weights_of
from citadels_agents.networks.outputs import run_network
from citadels_env import Layout
from citadels_experiments.errors import UserError
from citadels_experiments.training import snapshots
from citadels_experiments.training.algorithm import Algorithm
from citadels_experiments.training.minibatches import Columns, Minibatch
from citadels_experiments.training.objectives import checked_column, checked_figures, own_loss
from citadels_experiments.training.processes import Processes
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.selection import minibatches_of
from citadels_experiments.training.snapshots import Snapshot, nested, section

_TARGETS = ("entropy_weights", "rewards", "returns", "advantages")  # methods of an algorithm, and fields of a rollout


class Learner:
    """Improves an algorithm's network, and a privileged critic if there is one, from rollouts.

    The network learns in evaluation mode, so that it is the very function that played. Otherwise dropout or BatchNorm
    would make the policy seem to have moved.
    """

    def __init__(
        self, algorithm: Algorithm, critic: nn.Module | None, processes: Processes, secret_layout: Layout
    ) -> None:
        self._algorithm, self._network, self._config = algorithm, algorithm.network, algorithm.config
        self._critic, self._processes, self._secret_layout = critic, processes, secret_layout
        self._own_loss = own_loss(self._config)
        self._modules = nn.ModuleDict({"network": self._network} | ({"critic": critic} if critic else {})).eval()
        own = self._attributes().values()
        trained = nn.ModuleList([self._modules, *(each for each in own if isinstance(each, nn.Module))])
        trained.append(nn.ParameterList(each for each in own if isinstance(each, nn.Parameter))).to(processes.device)
        self._trained, self._parameters = trained, [each for each in trained.parameters() if each.requires_grad]
        self._optimizer = algorithm.optimizer(self._parameters)
        if not isinstance(self._optimizer, torch.optim.Optimizer):
            raise UserError("an algorithm's `optimizer` must return a torch.optim.Optimizer")
        self._peak_rates = [group["lr"] for group in self._optimizer.param_groups]

    def learn(self, rollout: Rollout, rng: np.random.Generator, progress: float, imitate: bool) -> dict[str, float]:
        """Run the epochs over one rollout, and return the mean of each measure."""
        algorithm, config = self._algorithm, self._config
        algorithm.progress = progress
        for group, peak in zip(self._optimizer.param_groups, self._peak_rates, strict=True):
            group["lr"] = peak * config.learning_rate.at(progress) / (config.learning_rate.peak or 1)
        for name in _TARGETS:
            setattr(rollout, name, checked_column(getattr(algorithm, name)(rollout), name, len(rollout)))
        for name, column in rollout.extras.items():
            if not hasattr(column, "shape") or column.shape[:1] != (len(rollout),):
                raise UserError(f"rollout.extras[{name!r}] must be an array with one row for each sample")

        columns, history, moves = Columns(rollout, self._processes.device, self._secret_layout), [], []
        for samples, steps, weights in minibatches_of(rollout, config, self._processes, rng, imitate):
            batch = Minibatch(self._network, columns, samples, steps, weights)
            figures = self._figures(batch, imitate)
            self._optimizer.zero_grad()
            figures["loss"].backward()
            self._processes.average_gradients(self._parameters)
            figures["grad_norm"] = clipped_step(self._optimizer, config.max_grad_norm)
            history.append({name: figure.detach() for name, figure in figures.items()})
            moves.append((batch.entropy.detach(), batch.log_probs.detach(), batch.old_log_probs))
        if next(self._network.buffers(), None) is not None:
            self._update_statistics(batch)
        self._processes.share_buffers(self._trained)
        algorithm.after_update()
        drift = _drift(config.clip, *map(torch.cat, zip(*moves, strict=True)))
        # The only reads from the device in an update, so a GPU never waits for Python between steps.
        names = dict.fromkeys(name for figures in history for name in figures)
        means = {name: torch.stack([each[name] for each in history if name in each]).mean() for name in names}
        return {name: mean.item() for name, mean in (drift | means).items()}

    def _figures(self, batch: Minibatch, imitate: bool) -> dict[str, Tensor]:
        """The `loss` to minimise, and other figures to log."""
        config = self._config
        figures = _imitation(batch, config.value_weight) if imitate else checked_figures(self._algorithm.loss(batch))
        # The network's own value is trained even beside a critic, since only the network goes into the model file.
        if self._critic is not None:
            figures["critic_loss"] = mse_loss(
                batch.weighted(self._critic(batch.observations, batch.states)), batch.returns
            )
            figures["loss"] = figures["loss"] + config.value_weight * figures["critic_loss"]
        if self._own_loss:
            batch.loss = figures["loss"]
            figures |= checked_figures(self._own_loss(batch))
        return figures

    def _update_statistics(self, batch: Minibatch) -> None:
        """Running means, such as BatchNorm's, move in training mode. So it gets one such pass between rollouts."""
        with torch.no_grad():
            run_network(self._network.train(), batch.observations, batch.memories)
        self._network.eval()

    def is_finite(self) -> bool:
        return all(each.detach().sum().isfinite() for each in self._parameters)

    def snapshot(self) -> Snapshot:
        moments, own = snapshots.optimizer_snapshot(self._optimizer), snapshots.attributes_snapshot(self._attributes())
        return nested({"weights": weights_of(self._modules), "adam": moments, "algorithm": own})

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        load_weights(self._modules, section(snapshot, "weights"))
        snapshots.restore_optimizer(self._optimizer, section(snapshot, "adam"))
        own = section(snapshot, "algorithm")
        vars(self._algorithm).update(snapshots.restored_attributes(self._attributes(), own, self._processes.device))

    def _attributes(self) -> dict[str, Any]:
        """The algorithm's own."""
        return {name: value for name, value in vars(self._algorithm).items() if value is not self._network}


def _drift(clip: float, entropy: Tensor, log_probs: Tensor, old_log_probs: Tensor) -> dict[str, Tensor]:
    """How mixed the policy was during an update, and how far it had moved from the one that played."""
    log_ratio = log_probs - old_log_probs
    change = log_ratio.expm1()
    clipped = (change.abs() > clip).float()
    return {"entropy": entropy.mean(), "kl": (change - log_ratio).mean(), "clip_fraction": clipped.mean()}


def _imitation(batch: Minibatch, value_weight: float) -> dict[str, Tensor]:
    """The loss of a warm start: the cross-entropy of the teacher's actions, in place of the algorithm's."""
    imitation_loss, value_loss = -batch.log_probs.mean(), mse_loss(batch.values, batch.returns)
    loss = imitation_loss + value_weight * value_loss - (batch.entropy_weights * batch.entropy).mean()
    return {"loss": loss, "imitation_loss": imitation_loss, "value_loss": value_loss}
