"""The checkpoint file: all the state of a run, as named arrays and a JSON header."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from citadels_agents.networks.model import MODEL_FORMAT
from citadels_agents.networks.tensor_files import TensorFileError, TensorFormat
from citadels_env import ENV_VERSION
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.training.config import TrainConfig

CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_FORMAT = TensorFormat("checkpoint", version=2)  # version 1 also held games in progress


def read_checkpoint(path: Path, config: TrainConfig) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and the state, provided that this config and these rules made them."""
    try:
        header, state = CHECKPOINT_FORMAT.read(path)
    except TensorFileError as error:
        raise UserError(f"{error}. Put back a good copy, or begin a new run with its model as `start_from`.") from error
    if header.get("env_version") != ENV_VERSION:
        raise UserError(
            f"{path} was made with version {header.get('env_version')} of the environment, and this is version "
            f"{ENV_VERSION}. Its model still plays, and a new run can take it as `start_from`."
        )
    # Checked again as a config, so that a key added since then takes its default.
    with users_mistake(f"{path} holds a config that this release cannot use"):
        stored = type(config).model_validate(header.get("config")).identity()
    now = config.identity()
    if stored["samples"] > now["samples"]:
        raise UserError(f"{path} is of a run of {stored['samples']:,} samples, which may be raised, but not lowered")
    if differing := [key for key in now | stored if key != "samples" and stored.get(key) != now.get(key)]:
        raise UserError(f"{path} was made with another config: it differs in {', '.join(differing)}")
    return header, state


def samples_of(model: Path) -> int:
    """How many this model was trained on, or -1 if its file is missing or damaged."""
    with suppress(TensorFileError):
        return int(MODEL_FORMAT.read(model)[0]["origin"].get("samples", 0))
    return -1
