"""A report's charts and tables as files for a paper."""

from pathlib import Path

from citadels_env.common.files import write_atomic
from citadels_experiments.reports.content import Dots, Grid, Lines, Report
from citadels_experiments.reports.drawing import drawn
from citadels_experiments.reports.table_files import as_csv, as_latex


def write_figures(report: Report, folder: Path) -> dict[str, list[str]]:
    """Every table as CSV and LaTeX, and every chart as PDF and SVG too. Returns the formats, by the files' name."""
    formats = {}
    for name, table in report.tables.items():
        files = {"csv": as_csv(table).encode(), "tex": as_latex(table).encode()}
        if isinstance(table, Dots | Grid | Lines):
            files = drawn(table) | files
        for kind, content in files.items():
            write_atomic(folder / f"{name}.{kind}", content)
        formats[name] = list(files)
    return formats
