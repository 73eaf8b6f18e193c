"""Checking the numbers that bots are made with."""

from numbers import Real
from typing import Any


def real_number(value: Any, what: str, least: float, most: float) -> float:
    """A number within bounds. `True` is not one, and neither is NaN."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most):
        raise ValueError(f"{what} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)
