"""Checking the parameters that bots are made with."""

import inspect
import math
import sys
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from citadels_env.common.names import lookup, two_readings, whole_number

_DEFAULT_SIMULATIONS, _MAX_SIMULATIONS, _MAX_THREADS = 1000, 10**9, 256


def real_number(value: Any, what: str, least: float, most: float) -> float:
    """A number within bounds. `True` is not one, and neither is NaN."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most):
        raise ValueError(f"{what} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def search_budget(simulations: int | None, seconds: float | None, threads: int) -> tuple[int, float, int]:
    """The same three, checked. With `seconds` alone, only the clock ends a search."""
    if simulations is None:
        simulations = _DEFAULT_SIMULATIONS if seconds is None else _MAX_SIMULATIONS
    return (
        whole_number(simulations, "simulations", 1, _MAX_SIMULATIONS),
        math.inf if seconds is None else real_number(seconds, "seconds", 0.001, 10**6),
        whole_number(threads, "threads", 1, _MAX_THREADS),
    )


def check_parameters(make: Callable[..., Any], given: Mapping[str, Any], bot: str) -> None:
    """Raise a ValueError unless `make` takes what is `given`. `bot` is its name in the message."""
    try:
        signature = _signature(make)
    except ValueError:  # a class written in C
        return
    try:
        signature.bind(**given)
    except TypeError as error:
        if not signature.parameters:
            raise ValueError(f"{bot} takes no parameters, but got: {', '.join(given)}") from None
        for name in given:
            lookup(name, signature.parameters, f"parameter of {bot}:")
        raise ValueError(f"{bot}: {error}. Its parameters are: {', '.join(signature.parameters)}") from None
    for name, declared in signature.parameters.items():
        counts = declared.annotation in (int, "int") or (
            declared.annotation is declared.empty and type(declared.default) is int
        )
        if counts and (problem := two_readings(given.get(name))):
            raise ValueError(f"{bot}: {name}: {problem}")


def _signature(make: Callable[..., Any]) -> inspect.Signature:
    """From Python 3.14, an annotation may name a class that is imported only for type checkers."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(make, annotation_format=annotationlib.Format.STRING)
    return inspect.signature(make)
