"""A user's network or loss is taken through a run in miniature, so that what would fail after hours fails at once."""

import copy
import tempfile
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import nn

from citadels_agents.networks.model import Model
from citadels_agents.networks.outputs import memory_size, run_network
from citadels_experiments.errors import UserError
from citadels_experiments.training.config import PAST, TrainConfig
from citadels_experiments.training.learner import Learner
from citadels_experiments.training.own_loss import OwnLoss
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.processes import Processes
from citadels_experiments.training.rollouts import Collector, Rollout
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT
from citadels_experiments.training.seating import Seating

_SAMPLES = 16
_LEARNING_RATE = 1e-4
_UNSAVED = "All that it draws or changes must be a parameter or a buffer, and any chance must be torch's"


def rehearse(model: Model, config: TrainConfig, own_loss: OwnLoss | None) -> None:
    """Raise a UserError unless copies of the model, on the CPU, can be saved, loaded, trained, resumed and played."""
    who = f"the network {model.name!r}" + (f" with the loss {config.loss.type!r}" if config.loss else "")
    small = config.model_copy(update={"rollout": _SAMPLES, "minibatch": _SAMPLES, "epochs": 1, "advantage_filter": 1})
    cpu = Processes(torch.device("cpu"))
    collector = Collector([Seating(config.table_options()[0])], encoding=config.encoding, privileged=bool(own_loss))
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "rehearsal.safetensors")
        with _refusing(who, "played"):
            _check_outputs(model)
        with _refusing(who, "saved and loaded"):
            first = _reloaded(model, file)
            if PAST in config.opponents():
                copy.deepcopy(model.network)
        with _refusing(who, "played"):
            rollout = collector.collect(Policy(first.network), _SAMPLES, np.random.default_rng(0))
        with _refusing(who, "saved and loaded"):
            _require_same(_play(model.network, rollout), _play(first.network, rollout), "a loaded copy plays otherwise")
        with _refusing(who, "trained"):
            unbroken = Learner(Policy(first.network, compiled=False), None, small, cpu, own_loss)
            _step(unbroken, rollout)
        with _refusing(who, "resumed"):
            second = _reloaded(first, file)
            resumed = Learner(Policy(second.network, compiled=False), None, small, cpu, own_loss)
            CHECKPOINT_FORMAT.write(file, {}, unbroken.snapshot())
            resumed.restore(CHECKPOINT_FORMAT.read(file)[1])
            _require_same(_step(unbroken, rollout), _step(resumed, rollout), "a resumed copy learns otherwise")
            _require_same(_play(first.network, rollout), _play(second.network, rollout), "its copies play apart")
        with _refusing(who, "trained"):
            played, rated = _play(first.network, rollout), _play(first.network.train(), rollout)
            if memory_size(first.network):  # the longest sequence of a minibatch ends alone
                run_network(first.network, torch.from_numpy(rollout.observations[:1]), None)
    if not np.allclose(played["logits"], rated["logits"], rtol=1e-2, atol=1e-4):
        warnings.warn(
            f"the network {model.name!r} gives other logits while it learns than while it plays, as BatchNorm and "
            "dropout do. PPO then clips samples although the policy has not moved (see train/clip_fraction). "
            "LayerNorm has no such effect.",
            stacklevel=1,
        )


@contextmanager
def _refusing(who: str, verb: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        where = "" if isinstance(error, ValueError) else "".join(traceback.format_tb(error.__traceback__)[-2:])
        raise UserError(f"{who} cannot be {verb}: {error}\n{where}".rstrip()) from error


def _check_outputs(model: Model) -> None:
    network, spaces, size = model.network.eval(), model.spaces, memory_size(model.network)
    if next(network.parameters(), None) is None:
        raise ValueError("it has no parameters, and must return a pair of logits and values that depend on some")
    with torch.no_grad():
        outputs = network(torch.from_numpy(spaces.blank(2)), *[torch.zeros(2, size)] * bool(size))
    shapes = [tuple(getattr(output, "shape", ())) for output in outputs[:2]] if isinstance(outputs, tuple) else None
    if shapes != [(2, len(spaces.actions)), (2,)]:
        raise ValueError(
            f"it must return a pair, logits [n, {len(spaces.actions)}] and values [n]; "
            f"for n = 2 it returned {shapes or type(outputs).__name__}"
        )
    heads = outputs[2] if len(outputs) > 2 else {}
    if len(outputs) > 3 or not isinstance(heads, Mapping) or not all(map(torch.is_tensor, heads.values())):
        raise ValueError("after the logits and values it may return only a dict of tensors")
    if size and ("memory" not in heads or heads["memory"].shape != (2, size)):
        raise ValueError(f"it has a memory_size, so its third output must be a dict with 'memory' [n, {size}]")


def _reloaded(model: Model, file: Path) -> Model:
    model.save(file)
    return Model.load(file, type(model.network))


def _step(learner: Learner, rollout: Rollout) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    learner.learn(rollout, np.random.default_rng(0), _LEARNING_RATE, entropy_weight=0.01, imitate=False)
    return learner.snapshot()


def _play(network: nn.Module, rollout: Rollout) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    with torch.no_grad():
        outputs = run_network(network, torch.from_numpy(rollout.observations), None)
    return {"logits": outputs.logits.numpy(), "values": outputs.values.numpy()}


def _require_same(first: Mapping[str, np.ndarray], second: Mapping[str, np.ndarray], fault: str) -> None:
    if first.keys() != second.keys() or not all(np.array_equal(first[name], second[name]) for name in first):
        raise ValueError(f"{fault}. {_UNSAVED}")
