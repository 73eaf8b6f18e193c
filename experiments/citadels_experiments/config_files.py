"""The one place that reads users' YAML and JSON files, and checks them against a pydantic model."""

import copy
import functools
import os
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from citadels_experiments import yaml_text
from citadels_experiments.errors import UserError
from citadels_experiments.text import suggest

MAX_BYTES = 1_000_000
SHIPPED_CONFIGS = Path(__file__).parent / "configs"
_MAX_PROBLEMS_SHOWN = 10

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    """A base for config models: frozen, and strict about unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read_mapping(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Read a YAML or JSON file whose top level is keys and values. Keys are always text."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot read it: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise UserError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    try:
        data = yaml_text.parse(yaml_text.decode(content))
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None
    if not isinstance(data, dict):
        found = "the file is empty" if data is None else f"found {_shown(data)}"
        raise UserError(f"{path}: expected lines of `key: value`, but {found}")
    return data


def find_config(name_or_path: str | os.PathLike[str]) -> Path:
    """The file at this path if there is one, or else the shipped config of this name."""
    path = Path(name_or_path)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    shipped = {file.stem: file for file in sorted(SHIPPED_CONFIGS.glob("*.yaml"))}
    name = str(name_or_path).strip().lower().replace("-", "_").replace(" ", "_")
    if name not in shipped:
        raise UserError(f"{name_or_path}: no such file, and no shipped config has that name. {suggest(name, shipped)}")
    return shipped[name]


def load_config(name_or_path: str | os.PathLike[str], model: type[Model], overrides: Iterable[str] = ()) -> Model:
    """Read a file or a shipped config, apply overrides such as `game.players=5`, and check it against `model`.

    Validators find the file's folder in `info.context["folder"]`, for paths that are relative to the config.
    """
    path = find_config(name_or_path)
    data = apply_overrides(read_mapping(path), overrides)
    return check_config(data, model, source=str(name_or_path), folder=path.absolute().parent)


def apply_overrides(data: Mapping[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """A copy of `data` with each `key.subkey=value` set. Values are read as YAML."""
    return functools.reduce(_overridden, overrides, dict(data))


def check_config(data: Mapping[str, Any], model: type[Model], source: str, folder: Path | None = None) -> Model:
    """Check plain data against `model`. The newest `version` allowed is the default of that field, or else 1."""
    field = model.model_fields.get("version")
    check_version(data, source, newest=field.default if field else 1)
    data = {key: value for key, value in data.items() if field or key != "version"}
    try:
        config = model.model_validate(data, context={"folder": folder or Path.cwd()})
        problems = list(_silent_misreads(data, config, ()))
    except ValidationError as error:
        # A misspelt key also makes the right one missing, so unknown keys come first.
        details = sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        problems = list(dict.fromkeys(_explain(detail, data, model) for detail in details))
    if problems:
        raise UserError("\n".join(f"{source}: {problem}" for problem in problems[:_MAX_PROBLEMS_SHOWN]))
    return config


def check_version(data: Mapping[str, Any], source: str, newest: int = 1) -> None:
    """Refuse stored data whose `version` is newer than this release reads. A missing version means 1."""
    version = data.get("version", 1)
    if type(version) is not int or version < 1:
        raise UserError(f"{source}: version: expected a whole number from 1 up, but found {_shown(version)}")
    if version > newest:
        raise UserError(f"{source}: has version {version}, but this release reads up to {newest}; upgrade citadels-env")


def _overridden(data: dict[str, Any], override: str) -> dict[str, Any]:
    path, equals, text = override.partition("=")
    keys = [key.strip() for key in path.split(".")]
    if not equals or not all(keys) or len(keys) > yaml_text.MAX_DEPTH:
        raise UserError(f"override {override!r}: expected key=value or key.subkey=value")
    try:
        value = yaml_text.parse(text)
    except ValueError as error:
        raise UserError(f"override {override!r}: {error}") from None
    result = level = dict(data)
    for key in keys[:-1]:
        # Copied, since a YAML alias may share this mapping with another key.
        level[key] = {} if level.get(key) is None else copy.copy(level[key])
        level = level[key]
        if not isinstance(level, dict):
            raise UserError(f"override {override!r}: {key} holds {_shown(level)}, which has no keys")
    level[keys[-1]] = value
    return result


def _explain(detail: Any, data: Any, model: type[BaseModel]) -> str:
    location, kind = detail["loc"], detail["type"]
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        return _unknown_key(_typed_keys(location[:-1], data), location[-1], _keys_at(model, location[:-1]))
    if kind == "missing":
        return _at([*_typed_keys(location[:-1], data), location[-1]], "this key is required")
    if kind in ("value_error", "assertion_error"):
        return _at(_typed_keys(location, data), str(detail["ctx"]["error"]))
    expected = "should be keys and values" if kind in ("model_type", "dict_type") else detail["msg"]
    expected = expected.removeprefix("Input ").partition(", unable to")[0].replace("valid tuple", "valid list")
    problem = f"{expected}, but found {_shown(detail['input'])}"
    if kind == "literal_error" and isinstance(detail["input"], str):
        problem += ". " + suggest(detail["input"], detail["ctx"]["expected"].split("'")[1::2])
    return _at(_typed_keys(location, data), problem)


def _typed_keys(location: Sequence[Any], data: Any) -> list[Any]:
    """The steps of an error's location that the user wrote, without pydantic's labels for the members of a union."""
    steps = []
    for step in location:
        if (isinstance(data, dict) and step in data) or (isinstance(data, list) and step in range(len(data))):
            steps.append(step)
            data = data[step]
    return steps


def _keys_at(annotation: Any, location: Sequence[Any]) -> list[str]:
    """The keys that are valid at `location` inside a value of this type."""
    if typing.get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
        steps = [index for index, step in enumerate(location) if step in fields]
        return _keys_at(fields[location[steps[0]]].annotation, location[steps[0] + 1 :]) if steps else list(fields)
    return [key for argument in typing.get_args(annotation) for key in _keys_at(argument, location)]


def _silent_misreads(typed: Any, read: Any, location: tuple[Any, ...]) -> Iterator[str]:
    """What pydantic lets through: `true` taken as the number 1, and unknown keys of a model that ignores them."""
    if isinstance(typed, bool) and type(read) in (int, float):
        yield _at(location, f"should be a number, but found {_shown(typed)}")
    elif isinstance(typed, dict) and isinstance(read, BaseModel | dict):
        values = dict(read)
        for key, value in typed.items():
            if key in values:
                yield from _silent_misreads(value, values[key], (*location, key))
            elif isinstance(read, BaseModel) and "extra" not in read.model_config:
                keys = _keys_at(type(read), ())
                if key not in keys:
                    yield _unknown_key(location, key, keys)
    elif isinstance(typed, list) and isinstance(read, list | tuple):
        for index, (value, result) in enumerate(zip(typed, read, strict=False)):
            yield from _silent_misreads(value, result, (*location, index))


def _unknown_key(location: Sequence[Any], key: Any, valid: list[str]) -> str:
    return _at(location, f"unknown key {key!r}. {suggest(str(key), valid)}")


def _at(location: Sequence[Any], problem: str) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).removeprefix(".")
    return f"{path}: {problem}" if path else problem


def _shown(value: Any) -> str:
    text = "nothing" if value is None else str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
