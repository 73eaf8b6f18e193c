"""`citadels tournament`"""

from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments.commands._options import Overrides
from citadels_experiments.commands._resumable import run_resumably


def command(
    config: Annotated[str, typer.Argument(help="A YAML or JSON file, or a shipped config such as quickstart.")],
    out: Annotated[Path, typer.Option(help="The folder for the results. An unfinished run there is resumed.")],
    workers: Annotated[int | None, typer.Option(min=1, help="How many cores to use here (default 1).")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    overrides: Overrides = None,
) -> None:
    """Play bots against each other, and report who is better and how sure that is."""
    # Imported here, so that `citadels --help` does not wait for pandas and scipy.
    from citadels_experiments.tournament import run_tournament
    from citadels_experiments.tournament.terminal import print_results

    print_results(run_resumably("tournament", run_tournament, "games", config, out, workers, scheduler, overrides))
