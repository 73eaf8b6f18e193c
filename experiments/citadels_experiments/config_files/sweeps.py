"""A sweep mirrors the keys that it replaces, with a list of values to try in place of each value."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from citadels_env.common.overrides import with_value
from citadels_experiments.errors import UserError, users_mistake


def axes(sweep: Mapping[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each swept key's path, with its values."""
    for key, value in sweep.items():
        if isinstance(value, Mapping):
            yield from axes(value, (*path, key))
        else:
            yield (*path, key), value


def check_sweep(sweep: Mapping[str, Any]) -> None:
    for path, values in axes(sweep):
        if not isinstance(values, list | tuple) or not values:
            raise ValueError(f"{'.'.join(path)} should be a list of values to try, but found {values!r}")


def sweep_points(
    base: Mapping[str, Any], sweep: Mapping[str, Any], limit: int
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each combination of swept values: alone, under dotted keys, and laid over `base`."""
    lists = dict(axes(sweep))
    if math.prod(map(len, lists.values())) > limit:
        raise UserError(f"sweep: makes more than the limit of {limit:,} combinations")
    for values in itertools.product(*lists.values()):
        merged = dict(base)
        for path, value in zip(lists, values, strict=True):
            with users_mistake(f"sweep: cannot vary {'.'.join(path)}"):
                merged = with_value(merged, path, value)
        yield {".".join(path): value for path, value in zip(lists, values, strict=True)}, merged


def sweep_label(swept: Mapping[str, Any]) -> str:
    return ", ".join(f"{k}={v if isinstance(v, str) else json.dumps(v, default=str)}" for k, v in swept.items())
