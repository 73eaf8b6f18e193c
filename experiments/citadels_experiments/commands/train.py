"""`citadels train`: self-play."""

from pathlib import Path
from typing import Annotated

import typer

from citadels_agents.model_files import MODEL_FILE
from citadels_experiments._support.text import printable
from citadels_experiments.commands._options import Overrides
from citadels_experiments.config_files import load_config


def command(
    config: Annotated[str, typer.Argument(help="A YAML file, or a shipped config such as ppo_quick.")],
    out: Annotated[Path | None, typer.Option(help="The run's folder.", show_default="runs/CONFIG")] = None,
    overrides: Overrides = None,
    processes: Annotated[int, typer.Option(min=1, max=64, help="Processes on this machine, such as one a GPU.")] = 1,
) -> None:
    """Train a network by self-play. The same command resumes a run that was stopped."""
    # Imported here because torch takes seconds to load, which `citadels --help` should not pay.
    from citadels_experiments.training.config import TrainConfig
    from citadels_experiments.training.runner import train
    from citadels_experiments.training.runner.launch import train_in_processes

    folder = out or Path("runs") / Path(config).stem
    settings = load_config(config, TrainConfig, overrides or [], folder)
    if processes > 1:
        train_in_processes(settings, folder, processes)
    elif not train(settings, folder).processes.leads:
        return
    print(printable(f"The model is {folder / MODEL_FILE}"))
