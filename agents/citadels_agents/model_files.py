"""Finding a model's file. It is apart from `ppo`, so that it needs no torch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from pathlib import Path

MODEL_FILE = "model.safetensors"  # in a run's folder
SOLUTION_FILE = "solution.npz"  # in that of `citadels solve`

_FOLDER = Path(__file__).parent / "networks"
SHIPPED_MODELS = {
    "v0": _FOLDER / "general.safetensors",
    "v1": _FOLDER / "selfplay.safetensors",
    "v2": _FOLDER / "selfplay_v2.safetensors",
}
"""The networks of the package, by name. Stored results refer to these names, so a file here never changes."""
DEFAULT_MODEL = "v2"
FIRST_MODEL = "v0"
"""The default network of any stored run or game that does not say which it had."""

_default = ContextVar("default_model", default=DEFAULT_MODEL)


def model_path(checkpoint: str | PathLike[str] | None) -> Path:
    """The file that is meant by a file, a run's folder, a shipped network's name, or None. A path comes first."""
    if not isinstance(checkpoint, str | PathLike | None):
        raise ValueError(f"checkpoint must be the path of a model file, not {checkpoint!r}")
    if checkpoint is None:
        return SHIPPED_MODELS[_default.get()]
    path = Path(os.path.expanduser(checkpoint))
    if checkpoint in SHIPPED_MODELS and not os.path.exists(path):
        return SHIPPED_MODELS[str(checkpoint)]
    return path / MODEL_FILE if os.path.isdir(path) else path


@contextmanager
def using_default_model(name: str) -> Iterator[None]:
    """Bots made in this block play this shipped network unless told otherwise, also those inside a user's bot."""
    token = _default.set(name)
    try:
        yield
    finally:
        _default.reset(token)
