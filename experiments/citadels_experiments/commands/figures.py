"""`citadels figures`"""

from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments.errors import UserError


def command(
    results: Annotated[Path, typer.Argument(help="The folder of a finished tournament or study.")],
    out: Annotated[Path, typer.Option(help="The folder for the files. Those of the same name are replaced.")],
) -> None:
    """Save the charts of a tournament or study as PDF and SVG, and their tables as CSV and LaTeX."""
    # Imported here, so that `citadels --help` does not wait for pandas, scipy and matplotlib.
    from citadels_experiments.reports.figures import write_figures
    from citadels_experiments.runs.output_folder import RUN_FILE, read_run

    if not (results / RUN_FILE).exists():
        raise UserError(f"{results} has no {RUN_FILE}. Give the folder that a tournament or study had as its --out.")
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} cannot be the output folder: a file is in the way")
    kind = read_run(results)["kind"]
    if kind == "tournament":
        from citadels_experiments.tournament import Results
        from citadels_experiments.tournament.report import describe

        report = describe(Results(results).summary)
    elif kind == "study":
        from citadels_experiments.study import StudyResults
        from citadels_experiments.study.report import describe

        report = describe(StudyResults(results).summary)
    else:
        raise UserError(f"{results} holds a {kind} run. Only tournaments and studies have figures.")
    for name, formats in write_figures(report, out).items():
        print(f"{out / name}.{{{','.join(formats)}}}")
