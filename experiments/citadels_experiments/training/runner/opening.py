"""A config's trainer as a run makes it: users' bots under their time limits, and all that was read noted."""

from typing import Any

import torch

from citadels_agents.networks.model import import_named
from citadels_experiments.errors import users_mistake
from citadels_experiments.referee.hosting import open_bot
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.first_model import first_model, starting_bot
from citadels_experiments.training.processes import Processes
from citadels_experiments.training.runner.rehearsal import rehearse
from citadels_experiments.training.trainer import Trainer


def open_trainer(config: TrainConfig, inputs: Inputs, processes: Processes | None = None) -> Trainer:
    """It touches no folder, so it also serves to find a config's mistakes and inputs early."""
    with users_mistake("start_from"):  # A first stage is a part of the run, and no input.
        start = starting_bot(config).fingerprints if config.start_from and config.first_stage is None else dict
    inputs.add(start())
    with torch.random.fork_rng(devices=[]):
        model, fitted = first_model(config)
        for key, part in fitted.own_code().items():
            with users_mistake():
                inputs.add_code(type(model.network) if key == "network" else import_named(part.type, key))
        if fitted.own_code():
            rehearse(model, fitted)
    warm = config.warm_start
    teacher = open_bot(config.bot(warm.teacher), config.limits, inputs) if warm.samples else None
    opponents = {name: open_opponent(config, name, inputs) for name in config.fixed_opponents()}
    trainer = Trainer(config, processes, opponents, teacher)
    inputs.add(start())  # again, since the file may have been replaced while it was read
    return trainer


def open_opponent(config: TrainConfig, name: str, inputs: Inputs) -> Any:
    """The bot of this name, for the league or for an evaluation."""
    return open_bot(config.bot(name), config.limits, inputs, for_loop=True)
