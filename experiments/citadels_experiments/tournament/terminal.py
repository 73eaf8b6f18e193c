"""A tournament on screen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from citadels_experiments.reports.terminal import print_report
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.tournament.report import describe
from citadels_experiments.tournament.results import REPORT, Results

_TABLES = {"cross_play", "alpha_rank", "matchups", "standings"}
_MAX_COLUMNS = 7  # the page has the whole matrix of a larger cross-play


@contextmanager
def progress_bar(games: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function that counts finished games."""
    columns = ("Games", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not shown, refresh_per_second=2) as progress:
        task = progress.add_task("", total=games)
        yield lambda count: progress.advance(task, count)


def print_results(results: Results) -> None:
    report = describe(results.summary)
    then, now = results.summary["provenance"], provenance()
    if (then["commit"], then["packages"]["citadels-env"]) != (now["commit"], now["packages"]["citadels-env"]):
        advice = "These games were played by another version of citadels-env. To play them afresh, use a new folder."
        report = replace(report, cautions=[*report.cautions, advice])
    tables = [section.table for section in report.sections if section.table and not section.folded]
    shown = [table for table in tables if table.name in _TABLES and len(table.columns) <= _MAX_COLUMNS]
    print_report(report, shown, results.folder / REPORT)
