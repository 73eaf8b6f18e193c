"""`citadels train`: self-play PPO."""

from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments._support.text import printable
from citadels_experiments.commands._options import Overrides
from citadels_experiments.config_files import load_config


def command(
    config: Annotated[str, typer.Argument(help="A YAML file, or a shipped config such as ppo_quick.")],
    out: Annotated[Path | None, typer.Option(help="The run's folder.", show_default="runs/CONFIG")] = None,
    overrides: Overrides = None,
) -> None:
    """Train a network by self-play. The same command resumes a run that was stopped."""
    # Imported here because torch takes seconds to load, which `citadels --help` should not pay.
    from citadels_experiments.training.config import TrainConfig
    from citadels_experiments.training.runner.run import MODEL_FILE, train

    folder = out or Path("runs") / Path(config).stem
    trainer = train(load_config(config, TrainConfig, overrides or []), folder)
    if trainer.processes.leads:
        print(printable(f"The model is {folder / MODEL_FILE}"))
