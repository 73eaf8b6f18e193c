"""A tournament on screen."""

from dataclasses import replace

from citadels_experiments.reports.content import Section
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
    print_report(report, filter(_suits_a_terminal, report.sections), results.folder / REPORT)


def _suits_a_terminal(section: Section) -> bool:
    table = section.table
    return table is not None and table.name in _TABLES and len(table.columns) <= _MAX_COLUMNS and not section.folded
