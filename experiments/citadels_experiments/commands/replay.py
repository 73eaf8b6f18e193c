"""`citadels replay`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from citadels_env import ReplayError
from citadels_env.common.files import write_atomic, write_private
from citadels_experiments._support.text import printable
from citadels_experiments.errors import UserError
from citadels_experiments.play.display.replay_text import replay_lines
from citadels_experiments.play.display.terminal import make_console
from citadels_experiments.play.display.words import find_seat, seat_names
from citadels_experiments.play.replay_files import open_replay
from citadels_experiments.play.replay_page import is_page, render_page


def command(
    file: Annotated[Path, typer.Argument(help="A replay, from a tournament, `citadels play` or `Replay.save`.")],
    html: Annotated[Path | None, typer.Option(metavar="PAGE", help="Write a page to step through, not text.")] = None,
    seat: Annotated[str | None, typer.Option(help="Keep only what this player knew: a seat number or a name.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Fail unless these rules reproduce every step.")] = False,
) -> None:
    """Show a recorded game as text, or as one offline HTML page."""
    replay = open_replay(file)
    viewer = None if seat is None else find_seat(seat, seat_names(replay.names))
    if html and html.exists() and not (html.is_file() and is_page(html)):
        raise UserError(f"{html} already exists and is not a replay page; choose another name")
    try:
        replay.rerun()
    except ReplayError as error:
        if check:
            raise UserError(f"{file}: {error}") from None
        print(printable(f"Warning: {file} is shown as stored, unchecked: {error}"), file=sys.stderr)
    console = make_console()
    if html is None:
        for line in replay_lines(replay, viewer):
            console.print(line, soft_wrap=True)
        return
    is_over = any(event.kind == "win" for event in replay.frames[-1].events)
    write = write_atomic if is_over else write_private  # The cards of a game in play are secrets.
    try:
        write(html, render_page(replay, viewer).encode())
    except ReplayError as error:
        raise UserError(f"{file}: {error}") from None
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise UserError(f"cannot write {html}: {error.strerror}") from None
    console.print(printable(f"Open {html} in a browser."), soft_wrap=True)
