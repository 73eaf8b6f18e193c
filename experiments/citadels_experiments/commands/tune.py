"""`citadels tune`"""

from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments._support.text import printable
from citadels_experiments.commands._options import Overrides
from citadels_experiments.commands._resumable import resumable
from citadels_experiments.config_files import load_config


def command(
    out: Annotated[Path, typer.Option(help="The folder for the result.")],
    config: Annotated[str, typer.Argument(help="A YAML or JSON file, or a shipped config.")] = "tune_heuristic",
    workers: Annotated[int, typer.Option(min=1, help="How many cores to use.")] = 1,
    overrides: Overrides = None,
) -> None:
    """Tune the heuristic bot's weights by self-play."""
    # Imported here, so that `citadels --help` does not wait for cma and scipy.
    from citadels_experiments.tuning.cma_es import RESULT_FILE, TuneConfig, tune

    settings = load_config(config, TuneConfig, overrides or (), out)
    with resumable("The finished generations are kept, and the same command resumes."):
        weights = tune(settings, out, workers, progress=True)
    print("type: heuristic\nweights:")
    for name in dict.fromkeys([*settings.tune, *settings.start]):
        print(f"  {name}: {weights[name]:g}")
    print(f"# Saved in {printable(str(out / RESULT_FILE))}")
