"""Users' code is taken through a run in miniature, so that what would fail after hours fails at once."""

import copy
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch

from citadels_agents.networks.model import Model
from citadels_agents.networks.outputs import memory_size
from citadels_experiments.errors import UserError
from citadels_experiments.training.collector import Collector
from citadels_experiments.training.config import PAST, SELF, Schedule, TrainConfig, WarmStart
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT
from citadels_experiments.training.seating import Seating
from citadels_experiments.training.trainer import Trainer

_SAMPLES = 128
_MINIATURE = {
    "rollout": _SAMPLES,
    "minibatch": _SAMPLES,
    "epochs": 1,
    "advantage_filter": 1,
    "learning_rate": Schedule(start=1e-4, end=1e-4),
    "league": {SELF: 1},
    "warm_start": WarmStart(),
    "overlap": False,
    "device": "cpu",
    "threads": 1,
}
_UNSAVED = (
    "All that a network draws or changes must be a parameter or a buffer, and all that an algorithm changes an "
    "attribute that is a module, an optimiser, a tensor, an array or a number. A loss can keep no state, and any "
    "chance must be torch's"
)


def rehearse(model: Model, config: TrainConfig) -> None:
    """Raise a UserError unless the config's model, on the CPU, can be played, saved, loaded, trained and resumed."""
    who = " with ".join(f"the {kind} {part.type!r}" for kind, part in config.own_code().items())
    table, miniature = config.table_options()[0], config.model_copy(update=_MINIATURE)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "rehearsal.safetensors")
        with _refusing(who, "played"):
            _check_outputs(model)
            collector = Collector([Seating(table)], encoding=config.encoding)
            rollout = collector.collect(Policy(model.network), 16, np.random.default_rng(0))
        with _refusing(who, "saved and loaded"):
            _check_saving(model, rollout, file)
            if PAST in config.opponents() or config.overlap:
                copy.deepcopy(model.network)
        with _refusing(who, "trained"):
            unbroken = Trainer(miniature)
            unbroken.update()
        with _refusing(who, "resumed"):
            resumed = Trainer(miniature)
            CHECKPOINT_FORMAT.write(file, {}, unbroken.snapshot())
            resumed.restore(CHECKPOINT_FORMAT.read(file)[1])
            unbroken.update(), resumed.update()
            _require_same(unbroken.snapshot(), resumed.snapshot(), "a resumed copy learns otherwise")
        with _refusing(who, "saved and loaded"):
            _check_saving(unbroken.model, rollout, file)
        if not unbroken.policy.is_compiled:
            with _refusing(who, "trained"):
                _check_steadiness(model, rollout)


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


def _check_saving(model: Model, rollout: Rollout, file: Path) -> None:
    model.save(file)
    ratings = []
    for network in (model.network, Model.load(file, type(model.network)).network):
        torch.manual_seed(0)
        ratings.append(dict(zip(("policy", "values"), rollout.rated_by(network), strict=True)))
    _require_same(ratings[0], ratings[1], "a loaded copy plays otherwise")


def _check_steadiness(model: Model, rollout: Rollout) -> None:
    """The rollout was played one decision at a time, and is now rated all at once."""
    if not np.allclose(rollout.rated_by(model.network)[0], rollout.log_policy, rtol=0, atol=0.03):
        raise ValueError(
            "in evaluation mode its logits depend on chance, or on the other samples of the batch, so the policy would "
            "seem to have moved when it had not. nn.Dropout, and BatchNorm with running statistics, are fine"
        )


def _require_same(first: Mapping[str, np.ndarray], second: Mapping[str, np.ndarray], fault: str) -> None:
    if first.keys() != second.keys() or not all(np.array_equal(first[n], second[n], equal_nan=True) for n in first):
        raise ValueError(f"{fault}. {_UNSAVED}")
