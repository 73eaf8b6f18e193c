"""What is wrong with a config, in the words and keys that its author typed."""

import typing
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from citadels_env.common.names import suggest, two_readings
from citadels_env.common.overrides import shown


def problems_in(error: ValidationError, data: Any, model: type[BaseModel]) -> Iterator[str]:
    """A misspelt key also makes the right one missing, so unknown keys come first."""
    details = sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
    return (_explain(detail, data, model) for detail in details)


def _explain(detail: Any, data: Any, model: type[BaseModel]) -> str:
    location, kind = detail["loc"], detail["type"]
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        hint = suggest(str(location[-1]), _keys_at(model, location[:-1]))
        return _at(_typed_keys(location[:-1], data), f"unknown key {shown(location[-1])}. {hint}")
    if kind == "missing":
        return _at([*_typed_keys(location[:-1], data), location[-1]], "this key is required")
    if kind in ("value_error", "assertion_error"):
        return _at(_typed_keys(location, data), str(detail["ctx"]["error"]))
    if kind.startswith("int_") and (problem := two_readings(detail["input"])):
        return _at(_typed_keys(location, data), problem)
    expected = "should be keys and values" if kind in ("model_type", "dict_type") else detail["msg"]
    expected = expected.removeprefix("Input ").partition(", unable to")[0].replace("valid tuple", "valid list")
    problem = f"{expected}, but found {shown(detail['input'])}"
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


def silent_misreads(typed: Any, read: Any, location: tuple[Any, ...]) -> Iterator[str]:
    """What pydantic lets through: `true` taken as 1, and `10.000` as 10."""
    if isinstance(typed, bool) and type(read) in (int, float):
        yield _at(location, f"should be a number, but found {shown(typed)}")
    elif type(read) is int and (problem := two_readings(typed)):
        yield _at(location, problem)
    elif isinstance(typed, dict) and isinstance(read, BaseModel | dict):
        for key, result in dict(read).items():
            yield from silent_misreads(typed.get(key), result, (*location, key))
    elif isinstance(typed, list) and isinstance(read, list | tuple):
        for index, (value, result) in enumerate(zip(typed, read, strict=False)):
            yield from silent_misreads(value, result, (*location, index))


def _at(location: Sequence[Any], problem: str) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).removeprefix(".")
    return f"{path}: {problem}" if path else problem
