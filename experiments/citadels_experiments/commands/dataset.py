"""`citadels dataset`"""

from pathlib import Path
from typing import Annotated

import typer

from citadels_experiments._support.text import printable
from citadels_experiments.commands._resumable import resumable


def command(
    results: Annotated[Path, typer.Argument(help="A finished tournament's folder.")],
    out: Annotated[Path, typer.Option(help="The Parquet file to write.")],
    encoding: Annotated[str, typer.Option(help="universal, compact or sparse.")] = "universal",
    bot: Annotated[list[str] | None, typer.Option(help="Keep only this bot's choices. It can be repeated.")] = None,
    search: Annotated[bool, typer.Option("--search", help="Add the policy and values of the bot that chose.")] = False,
    teacher: Annotated[str | None, typer.Option(metavar="BOT", help="Add those of this bot instead.")] = None,
    workers: Annotated[int, typer.Option(min=1, help="How many cores to use.")] = 1,
) -> None:
    """Write a tournament's games as a table to learn from, with one row for each real choice."""
    # Imported here, so that `citadels --help` does not wait for pandas and scipy.
    from citadels_experiments.dataset import write_dataset

    kept = " The searches so far are kept, and the same command goes on from them." if search or teacher else ""
    with resumable(f"No dataset was written.{kept}"):
        rows = write_dataset(
            results,
            out,
            encoding=encoding,
            bots=bot or (),
            search=search,
            teacher=teacher,
            workers=workers,
            progress=True,
        )
    print(printable(f"{rows:,} rows in {out}"))
