"""A chart as a matplotlib figure, for a paper. It needs no display."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from citadels_experiments._support.text import printable
from citadels_experiments.reports.content import Column, Dots, Grid, Lines
from citadels_experiments.reports.numbers import Estimate
from citadels_experiments.reports.scales import INK, MUTED, PALETTE, Axis, line_axes, line_style, panel_axis, shades

_STYLE: dict[Any, Any] = {
    "text.usetex": False,  # Users' names are never TeX or mathtext.
    "text.parse_math": False,
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e7e9ec",
    "pdf.fonttype": 42,  # TrueType: many publishers refuse matplotlib's default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "",  # with no date either, the same results give the same bytes
}
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_LINE_INCHES, _LETTER_INCHES, _LONGEST_SIDE_INCHES = 0.14, 0.065, 190  # PDF readers stop at 200 inches
_LETTERS = 40  # in a line of a label
_MOST_CELLS_WRITTEN = 2000  # a larger grid has only its colours


def drawn(chart: Dots | Grid | Lines) -> dict[str, bytes]:
    """The chart's files, by format."""
    files = {}
    with matplotlib.rc_context(_STYLE):
        figure = _dots(chart) if isinstance(chart, Dots) else _grid(chart) if isinstance(chart, Grid) else _lines(chart)
        box = figure.get_tightbbox().padded(0.05)
        for kind, metadata in _NO_DATE.items():
            figure.savefig(file := io.BytesIO(), format=kind, bbox_inches=box, metadata=metadata)
            files[kind] = file.getvalue()
    return files


def _dots(chart: Dots) -> Figure:
    labels, count = [_wrapped(label) for label in chart.labels], len(chart.panels)
    row_inches = 0.06 + _LINE_INCHES * max(len(label.splitlines()) for label in labels)
    figure = _figure(1.0 + 1.5 * count, row_inches * len(labels))
    panels = figure.subplots(1, count, squeeze=False)[0]
    for axes, panel in zip(panels, chart.panels, strict=True):
        _panel(axes, panel)
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
    panels[0].set_yticks(chart.rows, labels)
    return figure


def _panel(axes: Axes, panel: Column) -> None:
    value, low, high = _arrays(panel.cells)
    rows = np.arange(len(value))
    _set_axis(axes, "x", panel_axis(panel), _wrapped(panel.title, 20))
    if panel.unit and panel.unit.signed:
        axes.axvline(0, color=MUTED, linewidth=0.8)
    if panel.par:
        axes.vlines(np.array(panel.par, float), rows - 0.5, rows + 0.5, color=MUTED, linewidth=0.8)
    for row, runs in enumerate(panel.runs):
        axes.plot(runs, [row] * len(runs), "o", color=MUTED, fillstyle="none", markersize=4.5, markeredgewidth=0.6)
    axes.hlines(rows, low, high, color=PALETTE[0], linewidth=1.2)
    axes.plot(value, rows, "o", color=PALETTE[0], markersize=3)


def _grid(chart: Grid) -> Figure:
    labels, columns = [_wrapped(label) for label in chart.labels], chart.columns[1:]
    texts = [["\n".join(filter(None, column.written(row))) for column in columns] for row in chart.rows]
    headings = [_wrapped(column.heading, 18) for column in columns]
    words = [*headings, *(text for row in texts for text in row)]
    column_inches = 0.1 + _LETTER_INCHES * max(len(line) for text in words for line in text.split("\n"))
    row_inches = 0.06 + _LINE_INCHES * max(len(text.splitlines()) for text in [*labels, *words[len(headings) :]])
    figure = _figure(column_inches * len(columns), row_inches * len(labels))
    axes = figure.subplots()
    colours = np.array([[to_rgb(colour) for colour in row] for row in shades(chart)])
    edges = (np.arange(count + 1) - 0.5 for count in (len(columns), len(labels)))
    axes.pcolormesh(*edges, colours, edgecolor="white", linewidth=1)
    for y, x in np.ndindex(colours.shape[:2]) if len(labels) * len(columns) <= _MOST_CELLS_WRITTEN else ():
        axes.text(x, y, texts[y][x], ha="center", va="center", fontsize=7, in_layout=False)
    for y, x in chart.outlined:
        axes.add_patch(Rectangle((x - 0.46, y - 0.44), 0.92, 0.88, fill=False, edgecolor=INK))
    axes.set_xticks(range(len(columns)), headings)
    axes.set_yticks(chart.rows, labels)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_frame_on(False)
    axes.invert_yaxis()
    axes.set_xlabel(_wrapped(chart.measure))
    return figure


def _lines(chart: Lines) -> Figure:
    figure = _figure(3.6, 2.2)
    axes, (across, up), handles = figure.subplots(), line_axes(chart), []
    _set_axis(axes, "x", across, chart.columns[1].title)
    _set_axis(axes, "y", up, _wrapped(chart.columns[2].title))
    for par in set(filter(None, chart.columns[2].par)):
        axes.axhline(par, color=MUTED, linewidth=0.8)
    for index, line in enumerate(chart.series):
        (colour, dashes), (value, low, high) = line_style(index), _arrays(line.y)
        axes.fill_between(line.x, np.maximum(low, up.low), high, color=colour, alpha=0.15, linewidth=1.5)
        handles += axes.plot(line.x, value, "o", linestyle=(0, dashes), color=colour, markersize=2, linewidth=1.2)
    labels = [_wrapped(line.label) for line in chart.series]
    axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False, borderaxespad=0)
    return figure


def _figure(width: float, height: float) -> Figure:
    """The panels fill this size. Their labels lie outside it, and the saved file grows to hold them."""
    figure = Figure(figsize=(min(width, _LONGEST_SIDE_INCHES), min(height, _LONGEST_SIDE_INCHES)))
    figure.subplots_adjust(0, 0, 1, 1, wspace=0.12)
    return figure


def _set_axis(axes: Axes, side: str, axis: Axis, title: str) -> None:
    axes.set(**{f"{side}scale": "log" if axis.log else "linear", f"{side}lim": (axis.low, axis.high)})
    line = axes.xaxis if side == "x" else axes.yaxis
    line.set_ticks(list(axis.ticks), list(axis.ticks.values()))
    line.set_ticks([], minor=True)
    line.set_label_text(title)
    line.grid(True)


def _arrays(cells: Sequence[Estimate | None]) -> np.ndarray:
    """[value, low or high; row], with NaN for what is not known."""
    return np.array([cell or (None, None, None) for cell in cells], float).T


def _wrapped(words: str, letters: int = _LETTERS) -> str:
    return textwrap.fill(printable(words), letters)
