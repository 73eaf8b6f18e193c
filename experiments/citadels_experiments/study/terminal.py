"""A study's results on screen."""

from dataclasses import replace

from citadels_experiments.reports.content import Dots
from citadels_experiments.reports.terminal import print_report
from citadels_experiments.runs.files import REPORT
from citadels_experiments.study.report import describe
from citadels_experiments.study.results import StudyResults


def print_results(results: StudyResults) -> None:
    report = describe(results.summary)
    # The interquartile mean is left to the page, so that a table fits a terminal.
    tables = [
        replace(table, columns=[column for column in table.columns if column.heading != "IQM"])
        for table in report.tables.values()
        if isinstance(table, Dots)
    ]
    print_report(report, tables, results.folder / REPORT)
