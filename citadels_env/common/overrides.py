"""Setting one value deep inside plain data, as `--set` and a bot's parameters do."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from citadels_env.common import yaml_text


def with_value(data: Mapping[str, Any], keys: Sequence[str], value: Any) -> dict[str, Any]:
    """A copy of `data` with one value set, however deep. `data` stays as it was: a YAML alias may share its parts."""
    key, *deeper = keys
    if deeper:
        inner = {} if data.get(key) is None else data[key]
        if not isinstance(inner, Mapping):
            raise ValueError(f"{key} holds {shown(inner)}, which has no keys")
        value = with_value(inner, deeper, value)
    return {**data, key: value}


def overridden(data: Mapping[str, Any], override: str) -> dict[str, Any]:
    """A copy of `data` with `key.subkey=value` set. The value is read as YAML."""
    path, equals, text = override.partition("=")
    keys = [key.strip() for key in path.split(".")]
    if not equals or not all(keys) or len(keys) > yaml_text.MAX_DEPTH:
        raise ValueError("expected key=value or key.subkey=value")
    value = yaml_text.parse(text)
    if re.search(r"(^|\s)#", text) and "#" not in str(value):
        raise ValueError(f"YAML reads the # in {shown(text)} as the start of a comment; put the value in quotes")
    return with_value(data, keys, value)


def shown(value: Any) -> str:
    """A value for a message, in YAML's words and cut short."""
    text = "nothing" if value is None else str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
