"""Kinds of value that the configs of tournaments, training and tuning share."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from citadels_env.common.names import lookup, suggest
from citadels_env.common.overrides import laid_over
from citadels_env.house_rules import checked_house_rules
from citadels_env.options import OPTION_NAMES


def _known_options(options: dict[str, Any]) -> dict[str, Any]:
    for key in options:
        if key not in OPTION_NAMES:
            raise ValueError(f"unknown key {key!r}. {suggest(key, OPTION_NAMES)}")
    return {key: unquoted(value) for key, value in options.items()}


def unquoted(value: Any) -> Any:
    """No name in the game is a number, so "4" can only mean 4."""
    if isinstance(value, list):
        return [unquoted(item) for item in value]
    if isinstance(value, dict):
        return {key: unquoted(item) for key, item in value.items()}
    return int(value) if isinstance(value, str) and value.strip().isdecimal() else value


def merged_house_rules(*layers: Any) -> dict[str, Any]:
    """Each laid over those before it. They are checked first, so that two spellings of a name meet."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if rules := checked_house_rules(unquoted(layer)):
            merged = laid_over(merged, rules.as_dict())
    return merged


Options = Annotated[dict[str, Any], BeforeValidator(lambda value: value or {}), AfterValidator(_known_options)]


def one_of(names: Iterable[str], what: str) -> AfterValidator:
    """For a name that may be written in any case and spacing."""
    return AfterValidator(lambda name: lookup(name, names, what))
