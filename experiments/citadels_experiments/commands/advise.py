"""`citadels advise`"""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from citadels_agents.specs import BotSpec
from citadels_env import Game
from citadels_env.common.names import whole_number
from citadels_env.replays import FORMAT
from citadels_experiments._support.replay_files import open_replay
from citadels_experiments._support.text import printable
from citadels_experiments.analysis import advise
from citadels_experiments.analysis.advice import check_is_to_decide
from citadels_experiments.analysis.searches import DEFAULT_BOT, DEFAULT_SEARCHES, analyst, checked_searches
from citadels_experiments.commands._options import Analyst, AsJson, Searches, SearchSeed
from citadels_experiments.config_files import read_mapping
from citadels_experiments.errors import users_mistake
from citadels_experiments.play.advice.terminal import advice_parts, progress_bar
from citadels_experiments.play.display.terminal import make_console
from citadels_experiments.play.display.words import find_seat, seat_names
from citadels_experiments.referee.building import build_here

_OTHER_DEALS = 4  # that a position is loaded with, to find what it leaves to chance


def command(
    file: Annotated[Path, typer.Argument(help="A position in YAML or JSON, or a replay or saved game.")],
    seat: Annotated[str | None, typer.Option(help="A seat number or a name (default: the one to decide).")] = None,
    step: Annotated[int | None, typer.Option(help="In a replay, the step to choose (default: the next).")] = None,
    bot: Analyst = DEFAULT_BOT,
    searches: Searches = DEFAULT_SEARCHES,
    seed: SearchSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Give the chance of winning after each legal action, from what one seat knows."""
    with users_mistake():
        checked_searches(searches)
    position = None if step is not None or _is_replay(file) else read_mapping(file, verbatim=("name",))
    game, names = _from_replay(file, step) if position is None else _from_position(file, position, seed)
    with users_mistake(file):
        view = game.view(game.actor or 0 if seat is None else find_seat(seat, names))
        check_is_to_decide(view)
        if position is not None:
            _check_is_written_for(position, game, seed)
    with users_mistake():
        agent = analyst(build_here(BotSpec.parse(bot)))
        with progress_bar("Searches") as progress:
            advice = advise(view, agent, searches=searches, seed=seed, progress=progress)
    if as_json:
        print(json.dumps(advice.as_dict()))
    else:
        make_console().print(*advice_parts(advice, view, names), sep="\n")


def _is_replay(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return f'"{FORMAT}"'.encode() in stream.read(200)


def _from_position(file: Path, position: Mapping[str, Any], seed: int) -> tuple[Game, list[str]]:
    with users_mistake(file):
        game = Game.from_position(position, seed)
    return game, seat_names([player.get("name", "") for player in game.position()["players"]])


def _from_replay(file: Path, step: int | None) -> tuple[Game, list[str]]:
    replay = open_replay(file)
    with users_mistake(file):
        history, game = replay.rerun().history, replay.first_game()
        for action in history if step is None else history[: whole_number(step, "--step", 1, len(history) + 1) - 1]:
            game.step(action)
    return game, seat_names(replay.names)


def _check_is_written_for(position: Mapping[str, Any], game: Game, seed: int) -> None:
    """Advice rests on all that the seat knows, so none of that should have been invented without a word."""
    seat, viewer = game.actor or 0, (game.start or {})["seat"]
    if viewer not in (None, seat):
        raise ValueError(f"the position is as seat {viewer} sees it, but seat {seat} is to decide")
    others = [str(Game.from_position(position, seed + n).view(seat)).splitlines() for n in range(1, _OTHER_DEALS + 1)]
    if invented := [line for line in str(game.view(seat)).splitlines() if any(line not in other for other in others)]:
        note = f"Note: the position leaves out things that seat {seat} would know. These were drawn at random:"
        print(printable("\n  ".join([note, *map(str.strip, invented)])), file=sys.stderr)
