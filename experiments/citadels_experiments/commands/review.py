"""`citadels review`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from citadels_agents.specs import BotSpec
from citadels_env.common.files import write_atomic
from citadels_experiments.analysis import review
from citadels_experiments.analysis.searches import DEFAULT_BOT, DEFAULT_SEARCHES, analyst, checked_searches
from citadels_experiments.commands._options import Analyst, AsJson, Searches, SearchSeed
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.play.advice.charts import chart_page
from citadels_experiments.play.advice.terminal import progress_bar, review_parts
from citadels_experiments.play.display.terminal import make_console
from citadels_experiments.play.display.words import find_seat, seat_names
from citadels_experiments.play.replay_files import open_replay
from citadels_experiments.referee.building import build_here


def command(
    file: Annotated[Path, typer.Argument(help="A replay or a saved game, finished or not.")],
    seat: Annotated[str, typer.Option(help="Whose choices: a seat number or a name.")],
    bot: Analyst = DEFAULT_BOT,
    searches: Searches = DEFAULT_SEARCHES,
    seed: SearchSeed = 0,
    every_move: Annotated[bool, typer.Option("--all", help="List every choice, not only the mistakes.")] = False,
    html: Annotated[Path | None, typer.Option(metavar="PAGE", help="Also write the chart to a new page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare one seat's choices with a bot's, the costliest first, and chart its chance of winning."""
    with users_mistake():
        checked_searches(searches)
    if html and html.exists():
        raise UserError(f"{html} already exists; choose another name")
    replay = open_replay(file)
    names = seat_names(replay.names)
    number = find_seat(seat, names)
    with users_mistake(file):
        replay.rerun()
    with users_mistake():
        agent = analyst(build_here(BotSpec.parse(bot)))
        with progress_bar("Choices") as progress:
            result = review(replay, number, agent, searches=searches, seed=seed, progress=progress)
    if as_json:
        print(json.dumps(result.as_dict() | {"names": names}))
    else:
        console = make_console()
        console.print(*review_parts(result, names, console, every_move), sep="\n")
    if html:
        try:
            write_atomic(html, chart_page(result, names))
        except OSError as error:
            raise UserError(f"cannot write {html}: {error.strerror}") from None
