"""A report on screen. Users' words go through `plain`, so that they are never taken for markup."""

from collections.abc import Iterable
from pathlib import Path

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from citadels_experiments._support.text import printable
from citadels_experiments.reports.content import FigureTable, Report, Section

_LEAST_FOR_WORDS = 16  # columns of the screen


def print_report(report: Report, sections: Iterable[Section], page: Path) -> None:
    """The report's sentences, with the tables of those sections that suit a terminal."""
    console = Console()
    if not console.is_terminal:
        console.width = 250  # a log has no edge to fold at
    console.print(plain(report.title, "bold"))
    for section in sections:
        if section.table:
            console.print(plain(section.heading), _rich_table(section.table, console.width))
    for line in [*report.lines, *report.verdicts]:
        console.print(plain(line), soft_wrap=True)
    for line in report.cautions:
        console.print(plain(line, "yellow"), soft_wrap=True)
    console.print(plain(f"Report: {page}"), soft_wrap=True)


def plain(words: str, style: str = "") -> Text:
    return Text(printable(words).replace("\n", " "), style)


def _rich_table(table: FigureTable, width: int) -> rich.table.Table:
    """Words and headings may fold. If that leaves too little room, each interval goes under its value."""
    numbers = [column for column in table.columns if column.unit]
    needed = sum(2 + max(len(column.text(row)) for row in table.rows) for column in numbers)
    gap = " " if needed + min(max(map(len, table.labels)), _LEAST_FOR_WORDS) + 2 <= width else "\n"
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    columns = []
    for heading, column in zip(table.headings, table.columns, strict=True):
        if column.unit:
            cells = [Text(gap.join(filter(None, column.written(row)))) for row in table.rows]
            widest = max(map(len, [*heading.split(), *(line for cell in cells for line in cell.plain.splitlines())]))
            shown.add_column(plain(heading), justify="right", overflow="fold", width=widest)
        else:
            cells = list(map(plain, column.cells))
            shown.add_column(plain(heading), overflow="fold")
        columns.append(cells)
    for row in zip(*columns, strict=True):
        shown.add_row(*row)
    return shown
