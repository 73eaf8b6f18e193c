"""A tournament on screen."""

from dataclasses import replace

from citadels_experiments.reports.terminal import print_report
from citadels_experiments.runs.files import REPORT
from citadels_experiments.runs.provenance import provenance
from citadels_experiments.tournament.report import describe
from citadels_experiments.tournament.results import Results

_TABLES = {"cross_play", "alpha_rank", "matchups", "differences", "settings", "changes", "standings"}
_MAX_COLUMNS = 7  # the page has the whole matrix of a larger cross-play


def print_results(results: Results) -> None:
    report = describe(results.summary)
    then, now = results.summary["provenance"], provenance()
    if (then["commit"], then["packages"]["citadels-env"]) != (now["commit"], now["packages"]["citadels-env"]):
        advice = "These games were played by another version of citadels-env. To play them afresh, use a new folder."
        report = replace(report, cautions=[*report.cautions, advice])
    tables = [section.table for section in report.sections if section.table and not section.folded]
    shown = [table for table in tables if table.name in _TABLES and len(table.columns) <= _MAX_COLUMNS]
    print_report(report, shown, results.folder / REPORT)
