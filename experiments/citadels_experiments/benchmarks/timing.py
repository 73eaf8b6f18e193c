"""Rates as medians of interleaved repeats, so that a busy moment on the machine falls on both sides alike."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

Work = Callable[[], int]
"""Does a few milliseconds of work, and returns how many units that was."""


class Effort(NamedTuple):
    repeats: int
    seconds: float  # for each repeat


QUICK, FULL = Effort(3, 0.03), Effort(25, 0.08)


def _rate(work: Work, seconds: float, clock: Callable[[], float]) -> float:
    done, start = 0, clock()
    while (elapsed := clock() - start) < seconds:
        done += work()
    return done / elapsed


def median_rates(
    works: Mapping[str, Work], effort: Effort, clock: Callable[[], float] = time.process_time
) -> dict[str, float]:
    """Units per second for each piece of work, after one untimed call that compiles and warms it."""
    for work in works.values():
        work()
    rates: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(effort.repeats):
        for name, work in works.items():
            rates[name].append(_rate(work, effort.seconds, clock))
    return {name: statistics.median(values) for name, values in rates.items()}
