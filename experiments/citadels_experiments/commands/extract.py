"""`citadels extract`"""

import contextlib
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments._support.signals import handling
from citadels_experiments._support.text import printable
from citadels_experiments.errors import UserError
from citadels_experiments.runs import RunFolder


def command(
    folder: Annotated[Path, typer.Argument(help="A finished tournament's folder.")],
    game: Annotated[int, typer.Argument(min=0, help="The game's number, from the column `game` of games.parquet.")],
    out: Annotated[Path | None, typer.Option(help="The file to write (default FOLDER/replays/game-N.json).")] = None,
) -> None:
    """Save one game of a tournament as a replay."""
    # Imported here, so that `citadels --help` does not wait for pandas and scipy.
    from citadels_experiments.tournament.results import REPLAYS, Results

    if out and out.exists():
        raise UserError(f"{out} already exists; choose another name")
    results, files, name = Results(folder), RunFolder(folder), f"{REPLAYS}/game-{game}.json"
    if not out and files.intact(name):  # It may have notes that its bots can no longer give.
        print(printable(str(folder / name)))
        return
    with handling("SIGTERM"), warnings.catch_warnings(record=True) as caught:
        replay = results.replay(game)
    for warning in caught:
        print(printable(f"Warning: {warning.message}"), file=sys.stderr)
    with contextlib.nullcontext(out) if out else files.writing(name) as path:
        replay.save(path)
    print(printable(str(out or folder / name)))
