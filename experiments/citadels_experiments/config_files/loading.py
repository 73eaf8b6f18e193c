"""The one place that reads users' YAML and JSON files, and checks them against a pydantic model."""

import itertools
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from citadels_env.common import yaml_text
from citadels_env.common.files import read_text, user_path
from citadels_env.common.names import find_name, suggest
from citadels_env.common.overrides import overridden, shown
from citadels_experiments.config_files.problems import problems_in, silent_misreads
from citadels_experiments.errors import UserError, check_version, users_mistake
from citadels_experiments.runs.output_folder import EDITION, edition_of

MAX_BYTES = 1_000_000
SHIPPED_CONFIGS = Path(__file__).parents[1] / "configs"
_MAX_PROBLEMS_SHOWN = 10
_NO_SUCH_CONFIG = "no such file, and no shipped config has that name"


class Settings(BaseModel):
    """A base for config models: frozen, and strict about unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Folder = str | os.PathLike[str] | None
Model = TypeVar("Model", bound=Settings)


def read_mapping(path: str | os.PathLike[str], verbatim: Collection[str] = ()) -> dict[str, Any]:
    """Read a YAML or JSON file whose top level is keys and values. Keys, and the values of `verbatim`, are text."""
    try:
        with users_mistake(path):
            data = yaml_text.parse(read_text(path, MAX_BYTES), verbatim)
    except OSError as error:
        raise UserError(f"{path}: cannot read it: {error.strerror}") from None
    if not isinstance(data, dict):
        found = "the file is empty" if data is None else f"found {shown(data)}"
        raise UserError(f"{path}: expected lines of `key: value`, but {found}")
    return data


def find_config(name_or_path: str | os.PathLike[str], model: type[Settings], out: Folder = None) -> Path:
    """The file at this path if there is one, or else the shipped config of this name, which must be a `model`.

    A run that has begun in `out` gets the shipped config as it was then.
    """
    path = user_path(name_or_path)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    shipped = {file.stem: file for file in sorted(SHIPPED_CONFIGS.glob("*.yaml"))}
    typed = str(name_or_path)
    name = None if os.sep in typed else find_name(typed, shipped)
    if name and _is_of_kind(shipped[name], model):
        earlier = (SHIPPED_CONFIGS / f"edition_{n}" / f"{name}.yaml" for n in range(edition_of(out), EDITION))
        return next(filter(Path.is_file, earlier), shipped[name])
    fitting = [name for name, file in shipped.items() if _is_of_kind(file, model)]
    cause = "the shipped config of that name is for another command" if name else _NO_SUCH_CONFIG
    raise UserError(f"{typed}: {cause}. {suggest(typed, fitting)}")


def _is_of_kind(file: Path, model: type[Settings]) -> bool:
    fields = model.model_fields
    keys, required = read_mapping(file).keys(), {key for key, field in fields.items() if field.is_required()}
    return required <= keys <= fields.keys()


def load_config(
    name_or_path: str | os.PathLike[str], model: type[Model], overrides: Iterable[str] = (), out: Folder = None
) -> Model:
    """Read a file or a shipped config, apply overrides such as `game.players=5`, and check it against `model`.

    Validators find the file's folder in `info.context["folder"]`, for paths that are relative to the config.
    """
    path = find_config(name_or_path, model, out)
    data = apply_overrides(read_mapping(path), overrides)
    return check_config(data, model, source=str(name_or_path), folder=path.absolute().parent)


def read_config(
    config: str | os.PathLike[str] | Mapping[str, Any],
    model: type[Model],
    overrides: Iterable[str] = (),
    out: Folder = None,
) -> tuple[Model, str]:
    """As `load_config`, but the content may be given as a mapping. Also returns what messages call the config."""
    if isinstance(config, Mapping):
        return check_config(apply_overrides(_plain(config), overrides), model, "config"), "config"
    return load_config(config, model, overrides, out), str(config)


def apply_overrides(data: Mapping[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """A copy of `data` with each `key.subkey=value` set. Values are read as YAML."""
    for override in overrides:
        with users_mistake(f"override {override!r}"):
            data = overridden(data, override)
    return dict(data)


def check_config(data: Mapping[str, Any], model: type[Model], source: str, folder: Path | None = None) -> Model:
    """Check plain data against `model`. The newest `version` allowed is the default of that field, or else 1."""
    field = model.model_fields.get("version")
    check_version(data, source, newest=field.default if field else 1)
    data = {key: value for key, value in data.items() if field or key != "version"}
    try:
        config = model.model_validate(data, context={"folder": folder or Path.cwd()})
        problems = silent_misreads(data, config, ())
    except ValidationError as error:
        problems = problems_in(error, data, model)
    if first := dict.fromkeys(itertools.islice(problems, _MAX_PROBLEMS_SHOWN)):
        raise UserError("\n".join(f"{source}: {problem}" for problem in first))
    return config


def _plain(value: Any) -> Any:
    """Lists and numbers in place of the ranges and NumPy values that a notebook's config may hold."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, range) and value[yaml_text.MAX_VALUES :]:
        raise UserError(f"config: {value} has more than the limit of {yaml_text.MAX_VALUES:,} values")
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
