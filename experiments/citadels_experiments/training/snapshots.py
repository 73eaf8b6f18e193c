"""A snapshot is all the state of some part of a run, as named arrays."""

from collections.abc import Mapping

import numpy as np


def nested(sections: Mapping[str, Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Join groups of arrays into one, naming each array `group.name`."""
    return {f"{group}.{name}": array for group, arrays in sections.items() for name, array in arrays.items()}


def section(arrays: Mapping[str, np.ndarray], group: str) -> dict[str, np.ndarray]:
    """Take one group back out."""
    prefix = f"{group}."
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
