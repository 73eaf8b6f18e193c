"""Finding a model's file. It is apart from `ppo`, so that it needs no torch."""

import os
from os import PathLike
from pathlib import Path

from citadels_agents.registry import agent_types

MODEL_FILE = "model.safetensors"  # in a run's folder
SHIPPED_MODEL = Path(__file__).parent / "ppo" / "general.safetensors"


def model_path(checkpoint: str | PathLike[str] | None) -> Path:
    """The file that is meant by a file, by a run's folder, or by None."""
    if not isinstance(checkpoint, str | PathLike | None):
        raise ValueError(f"checkpoint must be the path of a model file, not {checkpoint!r}")
    path = SHIPPED_MODEL if checkpoint is None else Path(checkpoint).expanduser()
    return path / MODEL_FILE if path.is_dir() else path


def names_a_model(text: str) -> bool:
    """Whether a bot given as text is a model file or a run's folder, and not a type."""
    if text in agent_types() or ".py:" in text:
        return False
    return text.endswith(".safetensors") or "/" in text or os.sep in text or os.path.isfile(model_path(text))
