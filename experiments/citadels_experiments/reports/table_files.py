"""A table as CSV and as LaTeX. Users' words stay words in both."""

import csv
import io
from typing import Any

from citadels_experiments._support.text import printable
from citadels_experiments.reports.content import Column, FigureTable
from citadels_experiments.reports.numbers import Estimate

_FORMULA_STARTS = ("=", "+", "-", "@")
# A row that starts with [ or * would be read as an argument of the \\ before it. The braced others form ligatures.
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-'`!?"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}", "\n": " "}
)
_LATEX_NUMBERS = str.maketrans({"%": r"\%", "-": "$-$", "+": "$+$", "±": r"$\pm$"})


def as_csv(table: FigureTable) -> str:
    """Numbers are as in summary.json, so a rate is a fraction. An estimate takes three columns."""
    fields = [field for column in table.columns for field in _fields(column)]
    text = io.StringIO()
    rows = ([_no_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in zip(*fields, strict=True))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def as_latex(table: FigureTable) -> str:
    """A `tabular` with the rules of the booktabs package."""

    def cell(column: Column, row: int) -> str:
        return printable(column.text(row)).translate(_LATEX_NUMBERS if column.unit else _LATEX)

    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{tabular}{" + "".join("r" if column.unit else "l" for column in table.columns) + "}",
        r"\toprule",
        line([printable(heading).translate(_LATEX) for heading in table.headings]),
        r"\midrule",
        *(line([cell(column, row) for column in table.columns]) for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _fields(column: Column) -> list[list[Any]]:
    """Each has its heading first."""
    if not column.has_intervals:
        return [[column.heading, *column.cells]]
    headings = (column.heading, f"{column.heading} low", f"{column.heading} high")
    cells = (cell if isinstance(cell, Estimate) else (cell, None, None) for cell in column.cells)
    return [
        [heading, *(n if n is None else round(n, 12) for n in ns)]
        for heading, *ns in zip(headings, *cells, strict=True)
    ]


def _no_formula(words: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe comes first."""
    words = printable(words)
    return f"'{words}" if words.lstrip().startswith(_FORMULA_STARTS) else words
