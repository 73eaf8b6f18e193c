"""A user's own loss: what it is given, and what it gives back."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from torch import Tensor, nn

from citadels_agents.networks.model import import_named
from citadels_env import GameOptions, Layout
from citadels_env.observations import encoder_for
from citadels_experiments.errors import users_mistake
from citadels_experiments.training.config import Component, TrainConfig


@dataclass(frozen=True)
class Minibatch:
    """The decisions of one gradient step, and what the network makes of them."""

    network: nn.Module
    observations: Tensor  # [n, inputs]
    masks: Tensor  # [n, actions] which were legal
    actions: Tensor  # [n]
    old_log_probs: Tensor  # [n] when the actions were drawn
    advantages: Tensor  # [n] scaled to mean 0 and deviation 1 over the rollout
    returns: Tensor  # [n]
    secrets: dict[str, Tensor]  # [n, ...] the parts of the privileged state, which the network never sees
    # These carry gradients:
    logits: Tensor  # [n, actions] unmasked
    log_probs: Tensor  # [n] of the actions
    entropy: Tensor  # [n]
    values: Tensor  # [n]
    heads: Mapping[str, Tensor]  # [n, ...] the network's further outputs
    loss: Tensor  # the trainer's own


class OwnLoss:
    """The function that a config's `loss` names, with its parameters."""

    def __init__(self, named: Component, secret_layout: Layout) -> None:
        self.function = import_named(named.type, "loss")
        self._call, self._layout = functools.partial(self.function, **named.parameters), secret_layout

    def secrets(self, states: Tensor) -> dict[str, Tensor]:
        shapes = self._layout.shapes
        return {name: states[:, part].unflatten(1, shapes[name]) for name, part in self._layout.slices.items()}

    def __call__(self, batch: Minibatch) -> dict[str, Tensor]:
        """The `loss` to minimise, and any other figures to log."""
        answer = self._call(batch)
        figures = dict(answer) if isinstance(answer, Mapping) else {"loss": answer}
        if "loss" not in figures or not all(isinstance(each, Tensor) and each.ndim == 0 for each in figures.values()):
            raise ValueError("a loss must return a tensor of one number, or a dict of such with the key 'loss'")
        return {name: figure.float() for name, figure in figures.items()}


def own_loss_of(config: TrainConfig) -> OwnLoss | None:
    if config.loss is None:
        return None
    with users_mistake():
        layout = encoder_for(config.encoding, GameOptions.of(config.table_options()[0])).secret_layout
        return OwnLoss(config.loss, layout)
