"""`citadels serve`"""

import gc
from pathlib import Path
from typing import Annotated

import typer

from citadels_agents.specs import BotSpec
from citadels_experiments._support.background import in_background
from citadels_experiments._support.signals import handling
from citadels_experiments._support.text import printable
from citadels_experiments.commands._options import MoveSeconds
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.play.web import folder
from citadels_experiments.play.web.bots import RATED, OfferedBots
from citadels_experiments.play.web.lobby import Lobby
from citadels_experiments.play.web.server import LOOPBACK, Server, addresses, listen
from citadels_experiments.referee.jobs import MOVE_SECONDS

DEFAULT_HINTS = "champion"


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets your network in.")] = LOOPBACK,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name by which browsers reach this machine.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", help="An opponent to offer, in place of the built-in ones. Give it once for each."),
    ] = None,
    hints: Annotated[str, typer.Option(metavar="BOT", help="The bot that gives hints and reviews.")] = DEFAULT_HINTS,
    games: Annotated[Path, typer.Option(metavar="FOLDER", help="Where games are saved.")] = Path("citadels-games"),
    max_tables: Annotated[int, typer.Option(min=1, max=1000, help="How many tables may be in play at once.")] = 100,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Deals the folder's first game; the next has seed + 1.")
    ] = None,
) -> None:
    """Play in a browser, against bots and with friends."""
    if wrong := [name for name in allow_host or () if set(name) & set("*/: ")]:
        raise UserError(f"--allow-host takes a bare name, such as games.example.org, not {wrong[0]!r}")
    with users_mistake():
        roster = OfferedBots(
            [BotSpec.parse(bot, folder=".") for bot in bots or RATED], BotSpec.parse(hints, folder="."), move_seconds
        )
    with handling("SIGTERM", "SIGHUP"), listen(host, port) as listener:
        # The user's own choices are tried at once, since they may be mistaken. The rest load behind the first page.
        for bot in [*(roster.opponents.values() if bots else ()), *[roster.adviser] * (hints != DEFAULT_HINTS)]:
            in_background(bot.prepare).result()
        folder.prepare(games)
        server = Server(Lobby(games, roster, max_tables, seed), listener, [host, *(allow_host or ())])
        in_background(_warm_up, roster)
        urls = [f"http://{address}:{listener.getsockname()[1]}/" for address in addresses(listener)]
        print(f"Open {' or '.join(urls)} in a browser.")
        print(printable(f"Every move is saved in {games}. Ctrl-C stops the server."), flush=True)
        server.run_until_stopped()


def _warm_up(roster: OfferedBots) -> None:
    roster.default.prepare()
    roster.adviser.prepare()
    gc.freeze()  # The collector would spend a tenth of each move walking the objects of the libraries just loaded.
