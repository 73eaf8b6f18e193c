"""The algorithm and the loss that a config names, and the checks of what users' code gives back."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.model import import_named
from citadels_env.common.names import lookup
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.training.algorithm import Algorithm
from citadels_experiments.training.algorithms.mmd import MMD
from citadels_experiments.training.algorithms.ppo import PPO
from citadels_experiments.training.algorithms.rnad import RNaD
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.minibatches import Minibatch

ALGORITHMS: dict[str, type[Algorithm]] = {"ppo": PPO, "mmd": MMD, "rnad": RNaD}


def algorithm_class(name: str) -> type[Algorithm]:
    with users_mistake():
        found = ALGORITHMS.get(name) or import_named(name, "algorithm")
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise UserError(f"the algorithm {name!r} is not a subclass of citadels_experiments.training.Algorithm")
    if inspect.isabstract(found):
        raise UserError(f"the algorithm {name!r} lacks the method {min(found.__abstractmethods__)}")
    return found


def make_algorithm(network: nn.Module, config: TrainConfig) -> Algorithm:
    name, settings = config.algorithm.type, config.algorithm.parameters
    kind = algorithm_class(name)
    with users_mistake(f"the algorithm {name!r}"):
        signature = inspect.signature(kind)
        try:
            signature.bind(network, config, **settings)
        except TypeError as error:
            known = list(signature.parameters)[2:]
            for key in settings if known else ():
                lookup(key, known, "setting")
            raise ValueError(f"{error}. It is built as Class(network, config, **settings)") from None
        algorithm = kind(network, config, **settings)
        if getattr(algorithm, "network", None) is not network:
            raise ValueError("its __init__ must call super().__init__(network, config)")
    return algorithm


def own_loss(config: TrainConfig) -> Callable[[Minibatch], Any] | None:
    """The function that the config's `loss` names, with its parameters."""
    if config.loss is None:
        return None
    with users_mistake():
        return functools.partial(import_named(config.loss.type, "loss"), **config.loss.parameters)


def checked_column(answer: Any, method: str, length: int) -> np.ndarray:
    column = answer.numpy(force=True) if isinstance(answer, Tensor) else answer
    if not isinstance(column, np.ndarray) or column.shape != (length,):
        raise UserError(
            f"an algorithm's `{method}` must return an array with one number for each sample, of the shape "
            f"({length},), and not {_described(answer)}"
        )
    return np.ascontiguousarray(column, np.float32)


def checked_figures(answer: Any) -> dict[str, Tensor]:
    """The `loss` to minimise, and any other figures to log."""
    figures = dict(answer) if isinstance(answer, Mapping) else {"loss": answer}
    rule = "a loss must return a tensor of one number, or a dict of such with the key 'loss'"
    if "loss" not in figures:
        raise UserError(f"{rule}; this has the keys {', '.join(map(repr, figures))}")
    for name, figure in figures.items():
        if not (torch.is_tensor(figure) and figure.ndim == 0):
            raise UserError(f"{rule}; here {name!r} is {_described(figure)}")
    if not figures["loss"].requires_grad:
        raise UserError("the loss does not depend on any parameter, so nothing can be learned from it")
    return {name: figure.float() for name, figure in figures.items()}


def _described(value: Any) -> str:
    shape = f" of the shape {tuple(value.shape)}" if hasattr(value, "shape") else ""
    return "None" if value is None else f"a {type(value).__name__}{shape}"
