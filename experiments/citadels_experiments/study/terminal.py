"""A study's results on screen."""

from citadels_experiments.reports.content import Dots
from citadels_experiments.reports.terminal import print_report
from citadels_experiments.runs.files import REPORT
from citadels_experiments.study.report import describe
from citadels_experiments.study.results import StudyResults


def print_results(results: StudyResults) -> None:
    report = describe(results.summary)
    sections = [section for section in report.sections if isinstance(section.table, Dots)]
    print_report(report, sections, results.folder / REPORT)
