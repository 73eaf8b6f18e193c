"""Where a number goes on a chart, and in what colour. Pages and files share this, and so look alike."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.ticker import LogLocator, MaxNLocator

from citadels_experiments.reports.content import Column, Grid, Lines
from citadels_experiments.reports.numbers import COUNT, Estimate, Unit

INK, MUTED = "#22262b", "#8a9099"
PALETTE = ["#2563a8", "#e08a1e", "#2f9e73", "#c8503c", "#8463b8", "#4fb0d8", "#8a6d3b", "#d077ad"]
_DASHES: list[tuple[int, ...]] = [(), (4, 2), (1, 2), (5, 2, 1, 2)]
_SHADES = LinearSegmentedColormap.from_list("shades", ["#e8a196", "#f6f6f4", "#8fb7e2"], N=255)
_MARGIN = 0.04  # of an axis, at each end


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool
    ticks: dict[float, str]

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        low, value, high = (np.log if self.log else np.array)([self.low, max(value, self.low), self.high])
        return float((value - low) / (high - low))


def panel_axis(panel: Column) -> Axis:
    unit = panel.unit or COUNT
    marks = [*panel.par, *(value for runs in panel.runs for value in runs), *([0] if unit.signed else [])]
    return _axis([*_values(panel), *marks], unit)


def line_axes(chart: Lines) -> tuple[Axis, Axis]:
    x, y = chart.columns[1:3]
    heights = [*_values(y), *y.par, 0]
    return _axis(_values(x), x.unit or COUNT, chart.log_x), _axis(heights, y.unit or COUNT, chart.log_y)


def line_style(index: int) -> tuple[str, tuple[int, ...]]:
    """The colour and dashes of a chart's line."""
    return PALETTE[index % len(PALETTE)], _DASHES[index // len(PALETTE) % len(_DASHES)]


def shades(grid: Grid) -> list[list[str]]:
    """[row, column] colours. An estimate is coloured only as far as its whole interval is from even."""

    def lead(cell: Estimate | float | None) -> float:
        low, high = cell[1:] if isinstance(cell, Estimate) else (cell, cell)
        return 0 if low is None or high is None else max(low - grid.even, 0) + min(high - grid.even, 0)

    leads = np.array([[lead(cell) for cell in column.cells] for column in grid.columns[1:]]).T
    colours = _SHADES(0.5 + leads / (2 * np.abs(leads).max() or 1))
    return [[to_hex(colour) for colour in row] for row in colours]


def _values(column: Column) -> list[float | None]:
    return [value for cell in column.cells for value in (cell if isinstance(cell, Estimate) else [cell])]


def _axis(values: Iterable[float | None], unit: Unit, log: bool = False) -> Axis:
    known = [value for value in values if value is not None and (value > 0 or not log)] or [1]
    low, high = min(known), max(known)
    if log:
        low, high = low / 1.5, high * 1.5
        ticks = LogLocator(subs=(1,) if high > 50 * low else (1, 2, 5), numticks=8).tick_values(low, high)
    else:
        margin = _MARGIN * (high - low or abs(high) or 1 / unit.scale)
        low, high = low - margin, high + margin
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=not unit.digits).tick_values(low, high)
    return Axis(low, high, log, {float(tick): unit.tick(tick) for tick in ticks if low <= tick <= high})
