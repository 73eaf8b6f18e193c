"""`citadels advise`"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from citadels_agents.specs import BotSpec
from citadels_env import Game, View
from citadels_env.common.names import letters, whole_number
from citadels_env.options import SEED_LIMIT
from citadels_env.replays import FORMAT
from citadels_experiments.analysis import advise
from citadels_experiments.analysis.advice import check_is_to_decide
from citadels_experiments.analysis.searches import DEFAULT_BOT, DEFAULT_SEARCHES, analyst, checked_searches
from citadels_experiments.commands._options import Analyst, AsJson, Searches, SearchSeed
from citadels_experiments.config_files import read_mapping
from citadels_experiments.errors import users_mistake
from citadels_experiments.play.advice.terminal import advice_parts, progress_bar
from citadels_experiments.play.display.terminal import make_console
from citadels_experiments.play.display.words import find_seat, seat_names
from citadels_experiments.play.replay_files import open_replay
from citadels_experiments.referee.building import build_here

_DEALS = 64  # A position is loaded at least this often, to find what it leaves to chance.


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
        views = [view] if position is None else _possible_views(position, view.seat, max(searches, _DEALS), seed)
        left_out = _differences(views)
        if any(other.legal_actions() != view.legal_actions() for other in views):
            cause = f"the choices of seat {view.seat} hang on something that it knows and the position leaves out"
            raise ValueError(f"{cause}. Fill in: {', '.join(left_out)}")
    with users_mistake():
        agent = analyst(build_here(BotSpec.parse(bot)))
        with progress_bar("Searches") as progress:
            advice = advise(views, agent, searches=searches, seed=seed, progress=progress)
    if as_json:
        print(json.dumps(advice.as_dict() | {"names": names, "averaged_over": left_out}))
    else:
        make_console().print(*advice_parts(advice, view, names, left_out), sep="\n")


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


def _possible_views(position: Mapping[str, Any], seat: int, count: int, seed: int) -> list[View]:
    """The seat's one view; or `count` guesses at it, if the position leaves out something that the seat would know."""
    unseeded = {key: value for key, value in position.items() if letters(key) != "chance"}
    seeds = np.random.default_rng(seed).integers(SEED_LIMIT, size=count).tolist()
    games = [Game.from_position(unseeded, each) for each in seeds]
    if (viewer := (games[0].start or {})["seat"]) not in (None, seat):
        raise ValueError(f"the position is as seat {viewer} sees it, but seat {seat} is to decide")
    views = [game.view(seat) for game in games]
    return views if _differences(views) else views[:1]


def _differences(views: list[View]) -> list[str]:
    """The keys of the seat's position that are not the same in all these views."""
    first, *others = (dict(_leaves(view.position(), "")) for view in views)
    keys = (key for other in others for key in first | other if first.get(key) != other.get(key))
    return list(dict.fromkeys(keys))


def _leaves(part: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(part, dict):
        for key, value in part.items():
            yield from _leaves(value, f"{path}.{key}".lstrip("."))
    elif path == "players":
        for seat, player in enumerate(part):
            yield from _leaves(player, f"players[{seat}]")
    else:
        yield path, part
