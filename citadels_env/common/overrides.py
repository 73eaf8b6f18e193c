"""The one way in which settings from several places merge: `--set`, sweeps, rules files, a table over its game."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from citadels_env.common import yaml_text


def laid_over(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes`. Neither is altered, since a YAML alias may share their parts.

    Mappings merge key by key, at any depth, and any other value replaces the old one. A mapping of another `type`
    starts afresh, since it has other parameters. None takes a key out, but beside a `type` it is a parameter's value.
    """
    merged = dict(base)
    for key, value in changes.items():
        old = merged.get(key)
        if value is None and old is not None and "type" not in merged:
            del merged[key]
        elif isinstance(value, Mapping) and isinstance(old, Mapping):
            merged[key] = laid_over(old if value.get("type", old.get("type")) == old.get("type") else {}, value)
        else:
            merged[key] = value
    return merged


def with_value(data: Mapping[str, Any], keys: Sequence[str], value: Any) -> dict[str, Any]:
    """A copy of `data` with a value laid over the one that these keys lead to."""
    key, *deeper = keys
    if not deeper:
        return laid_over(data, {key: value})
    inner = {} if data.get(key) is None else data[key]
    if not isinstance(inner, Mapping):
        raise ValueError(f"{key} holds {shown(inner)}, which has no keys")
    return {**data, key: with_value(inner, deeper, value)}


def overridden(data: Mapping[str, Any], override: str) -> dict[str, Any]:
    """A copy of `data` with `key.subkey=value` set. The value is read as YAML."""
    path, equals, text = override.partition("=")
    keys = [key.strip() for key in path.split(".")]
    if not equals or not all(keys) or len(keys) > yaml_text.MAX_DEPTH:
        raise ValueError("expected key=value or key.subkey=value")
    value = yaml_text.parse(text)
    if re.search(r"(^|\s)#", text) and "#" not in str(value):
        raise ValueError(f"YAML reads the # in {shown(text)} as the start of a comment; put the value in quotes")
    if value == {}:  # Merged, it would do nothing, and nobody types that.
        data = with_value(data, keys, None)
    return with_value(data, keys, value)


def shown(value: Any) -> str:
    """A value for a message, in YAML's words and cut short."""
    text = "nothing" if value is None else str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
