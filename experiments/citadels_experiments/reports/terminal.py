"""A report on screen. Users' words go through `plain`, so that they are never taken for markup."""

from collections.abc import Iterable
from pathlib import Path

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from citadels_experiments._support.text import printable
from citadels_experiments.reports.content import Report, Section, Table


def print_report(report: Report, sections: Iterable[Section], page: Path) -> None:
    """The report's sentences, with the tables of those sections that suit a terminal."""
    console = Console()
    if not console.is_terminal:
        console.width = 250  # a log has no edge to fold at
    console.print(plain(report.title, "bold"))
    for section in sections:
        if section.table:
            console.print(plain(section.heading), _rich_table(section.table))
    for line in [*report.lines, *report.verdicts]:
        console.print(plain(line), soft_wrap=True)
    for line in report.cautions:
        console.print(plain(line, "yellow"), soft_wrap=True)
    console.print(plain(f"Report: {page}"), soft_wrap=True)


def plain(words: str, style: str = "") -> Text:
    return Text(printable(words).replace("\n", " "), style)


def _rich_table(table: Table) -> rich.table.Table:
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading, column in zip(table.headings, table.columns, strict=True):
        shown.add_column(plain(heading), justify="right" if column.unit else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*(plain(column.text(row)) for column in table.columns))
    return shown
