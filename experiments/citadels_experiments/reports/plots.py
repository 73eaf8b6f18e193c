"""The kinds of plotly figure in a report. Each has a wide form and a `narrow` one for phones. Labels wrap, uncut."""

import html
import textwrap
from collections.abc import Callable, Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from citadels_experiments.reports.numbers import Json, percent

INK, ACCENT, MUTED, GRID = "#22262b", "#2563a8", "#8a9099", "#e7e9ec"
PALETTE = ["#2563a8", "#e08a1e", "#2f9e73", "#c8503c", "#8463b8", "#4fb0d8", "#8a6d3b", "#d077ad"]
_LINE_PIXELS, _LETTER_PIXELS = 17, 8
_WIDE_LETTERS, _NARROW_LETTERS = 44, 40  # in a line of a label
_SHORT_LETTERS = 18  # on a phone, a longer label goes above its row
_PANEL_GAP = 70


def layout(height: int, showlegend: bool = False) -> go.Layout:
    axis = {"gridcolor": GRID, "zerolinecolor": GRID, "automargin": True, "ticks": "", "fixedrange": True}
    return go.Layout(
        template={"layout": {"xaxis": axis, "yaxis": axis}},
        font={"family": "system-ui, sans-serif", "size": 13, "color": INK},
        margin={"l": 10, "r": 14, "t": 30, "b": 30},
        height=height,
        showlegend=showlegend,
        legend={"orientation": "h", "traceorder": "normal", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
    )


class RowPanels:
    """Panels with one row for each label: side by side or, if narrow, one above the other."""

    def __init__(self, labels: Sequence[str], titles: Sequence[str], narrow: bool, pixels: int = 26) -> None:
        self.labels, self.narrow = labels, narrow
        above = narrow and max(map(len, labels), default=0) > _SHORT_LETTERS
        lines = [wrapped(label, _NARROW_LETTERS if narrow else _WIDE_LETTERS) for label in labels]
        text = _LINE_PIXELS * np.array([len(label) for label in lines])
        heights = text + pixels if above else np.maximum(text + 4, pixels)
        tops, total = heights.cumsum() - heights, int(heights.sum())
        # Rows lie at pixels and are not categories, so that no name is read as a date.
        self.y: list[float] = (tops + (text + pixels / 2 - 2 if above else heights / 2)).tolist()
        self.thickness = 0.65 * pixels
        stacked = len(titles) if narrow else 1
        inner = stacked * total + (stacked - 1) * _PANEL_GAP
        spacing = {"vertical_spacing": _PANEL_GAP / inner} if stacked > 1 else {"horizontal_spacing": 0.05}
        self.figure = make_subplots(
            stacked, len(titles) // stacked, shared_yaxes=True, subplot_titles=list(map(escaped, titles)), **spacing
        )
        self.figure.update_layout(layout(inner + 60), overwrite=True)
        self.figure.update_annotations(font_size=14)
        self.figure.update_xaxes(tickangle=0)
        self.figure.update_yaxes(_ticks(lines, (tops + text / 2).tolist() if above else self.y))
        self.figure.update_yaxes(range=[total, 0], zeroline=False, showgrid=not above)
        if above:
            self.figure.update_yaxes(ticklabelposition="inside", ticklabelstandoff=0, ticklabeloverflow="allow")
            self.figure.update_yaxes(minor={"tickvals": tops.tolist(), "showgrid": True, "gridcolor": GRID})

    def add(self, trace: go.Scatter | go.Bar | go.Box, panel: int = 1, **x_axis: object) -> None:
        """A trace with no `y` has one value for each row."""
        where = {"row": panel, "col": 1} if self.narrow else {"row": 1, "col": panel}
        self.figure.add_trace(trace.update(y=self.y) if trace.y is None else trace, **where)
        self.figure.update_xaxes(x_axis, **where)

    def dots(self, estimates: Sequence[Json], panel: int = 1, shown: Callable[[float], str] = percent) -> None:
        """Each row's value with its interval."""
        dots = go.Scatter(x=[estimate["value"] for estimate in estimates], mode="markers", error_x=errors(estimates))
        dots.update(marker={"color": ACCENT, "size": 7}, cliponaxis=False, hoverinfo="text")
        dots.update(hovertext=hover(self.labels, estimates, shown))
        self.add(dots, panel, **({"tickformat": "~%", "minallowed": -0.01} if shown is percent else {}))

    def par_marks(self, pars: Sequence[float | None], panel: int = 1) -> None:
        marker = {"symbol": "line-ns", "size": 14, "line": {"color": MUTED, "width": 1.5}}
        marks = go.Scatter(x=pars, mode="markers", marker=marker, hovertemplate="par %{x:.1%}<extra></extra>")
        self.add(marks, panel)


def grid(rows: Sequence[str], columns: Sequence[str], values: list[list[float | None]], narrow: bool) -> go.Figure:
    """A heat map of rates. If it is wider than the page, it scrolls."""
    longest = max(map(len, columns))
    if rows == columns and longest > _SHORT_LETTERS:  # the rows give the names, so numbers can head the columns
        columns = [str(number) for number in range(1, len(rows) + 1)]
        rows = [f"{number}. {row}" for number, row in zip(columns, rows, strict=True)]
        longest = len(columns[-1])
    lines = [wrapped(row, _SHORT_LETTERS if narrow else _WIDE_LETTERS) for row in rows]
    labels = _LETTER_PIXELS * max(len(line) for label in lines for line in label) + 30
    least, most = labels + 34 * len(columns), labels + 90 * len(columns)
    upright = _LETTER_PIXELS * longest > (min(max(least, 350 if narrow else 700), most) - labels) / len(columns)
    heights = np.maximum([_LINE_PIXELS * len(label) + 4 for label in lines], 30)
    text = [["" if value is None else percent(value, 0) for value in line] for line in values]
    cells = go.Heatmap(z=values, text=text, texttemplate="%{text}", showscale=False, xgap=2, ygap=2, hoverongaps=False)
    top = 20 + _LETTER_PIXELS * longest if upright else 30
    figure = go.Figure(cells, layout(top + 10 + int(heights.max()) * len(rows)))
    figure.update_traces(textfont={"size": 11 if narrow or len(columns) > 15 else 12, "color": INK})
    figure.update_xaxes(_ticks([[column] for column in columns]), side="top", tickangle=-90 if upright else 0)
    figure.update_xaxes(showgrid=False, zeroline=False, ticklabeloverflow="allow")
    figure.update_yaxes(_ticks(lines), autorange="reversed", showgrid=False, zeroline=False)
    return figure.update_layout(margin={"t": top, "b": 10, "r": 2}, meta={"min_width": least, "max_width": most})


def duels(
    names: Sequence[str], cells: list[list[Json | None]], relation: str, narrow: bool, even: float = 0.5
) -> go.Figure:
    """A heat map of each row's rate against each column: red below `even` and blue above."""
    notes = [
        [
            hover([f"{row} {relation} {column}"], [cell])[0] if cell else ""
            for column, cell in zip(names, line, strict=True)
        ]
        for row, line in zip(names, cells, strict=True)
    ]
    figure = grid(names, names, [[cell["value"] if cell else None for cell in line] for line in cells], narrow)
    scale = [[0, "#d9776a"], [even, "#f4f4f2"], [min(2 * even, 1), "#6d9fd4"], [1, "#6d9fd4"]]
    return figure.update_traces(colorscale=scale, zmin=0, zmax=1, hovertext=notes, hoverinfo="text")


def errors(estimates: Sequence[Json], colour: str = ACCENT) -> Json:
    def reach(bound: str) -> list[float | None]:
        return [None if e[bound] is None else abs(e[bound] - e["value"]) for e in estimates]

    return {"array": reach("ci_high"), "arrayminus": reach("ci_low"), "color": colour, "thickness": 1.5, "width": 0}


def hover(labels: Sequence[str], estimates: Sequence[Json], shown: Callable[[float], str] = percent) -> list[str]:
    def note(label: str, estimate: Json) -> str:
        value, low, high = ("?" if estimate[k] is None else shown(estimate[k]) for k in ("value", "ci_low", "ci_high"))
        return f"{label_text(label)}<br>{value} ({low} to {high})"

    return [note(label, estimate) for label, estimate in zip(labels, estimates, strict=True)]


def wrapped(label: str, letters: int) -> list[str]:
    return textwrap.wrap(label, letters, drop_whitespace=False) or [""]


def label_text(label: str) -> str:
    """For a legend or a pop-up, which must fit a phone."""
    return "<br>".join(map(escaped, wrapped(label, _NARROW_LETTERS)))


def escaped(text: str) -> str:
    """Plotly obeys some HTML tags in its labels."""
    return html.escape(text, quote=False)


def _ticks(labels: Sequence[list[str]], places: Sequence[float] | None = None) -> Json:
    text = ["<br>".join(map(escaped, lines)) for lines in labels]
    return {"tickvals": places or list(range(len(labels))), "ticktext": text, "ticklabelstandoff": 6}
