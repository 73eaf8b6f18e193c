"""`citadels play`"""

import contextlib
import itertools
from pathlib import Path
from typing import Annotated, Any

import typer

from citadels_agents.specs import BotSpec
from citadels_env import Game
from citadels_env.catalogue.presets import RULE_SETS, SWITCHES
from citadels_env.common.names import lookup
from citadels_experiments._support.signals import handling
from citadels_experiments.commands._options import HouseRules, MoveSeconds, house_rules_from
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.play.display.terminal import make_console
from citadels_experiments.play.match import SaveFile
from citadels_experiments.play.match.save_file import lock_of
from citadels_experiments.play.terminal.dialogue import Dialogue
from citadels_experiments.play.terminal.opening import new_match, player, resumed_match
from citadels_experiments.referee.jobs import MOVE_SECONDS, Limits

DEFAULT_BOT = "heuristic"
DEFAULT_NAME = "Human"


def command(
    players: Annotated[int | None, typer.Option(help="2 to 8, yourself included (default 4).")] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            help="An opponent, such as greedy, mcts,simulations=500 or my_bot.py:MyBot (default heuristic). "
            "Give it once, or once for each opponent.",
        ),
    ] = None,
    cast: Annotated[str | None, typer.Option(help="A preset, random, or characters with commas between.")] = None,
    uniques: Annotated[str | None, typer.Option(help="A preset, random, or 14 districts with commas between.")] = None,
    rules: Annotated[str | None, typer.Option(help="A rule set, or switches with commas between.")] = None,
    variant: Annotated[str | None, typer.Option(help="A small game for two: tiny or mini.")] = None,
    rank9: Annotated[bool | None, typer.Option("--rank9/--no-rank9", help="Use a rank 9 character.")] = None,
    seat: Annotated[int | None, typer.Option(help="Your seat (default 0). The first crown is random.")] = None,
    name: Annotated[str | None, typer.Option(help="Your name at the table.")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same deal.")] = None,
    hints: Annotated[str, typer.Option(metavar="BOT", help="The bot that gives hints.")] = DEFAULT_BOT,
    save: Annotated[Path | None, typer.Option(help="A new file to save to (default citadels-game-N.json).")] = None,
    resume: Annotated[Path | None, typer.Option(help="Go on with a saved game.")] = None,
    house_rules: HouseRules = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
) -> None:
    """Play a game in the terminal against bots."""
    options = {"players": players, "cast": _listed(cast), "uniques": _listed(uniques), "rank9": rank9, "seed": seed}
    options["variant"] = variant
    options["rules"] = rules and _rules(rules)
    options["house_rules"] = house_rules_from(house_rules)
    given = [
        key.replace("_", "-") for key, value in (options | {"seat": seat, "name": name}).items() if value is not None
    ]
    if resume and given:
        raise UserError(f"--{given[0]} is fixed by the saved game; leave it out with --resume")
    in_place = bool(resume and (not save or (save.exists() and resume.exists() and save.samefile(resume))))
    if save and save.exists() and not in_place:
        raise UserError(f"{save} already exists; go on with it by --resume, or choose another name")
    if resume and not resume.is_file():
        raise UserError(f"{resume}: cannot read it: there is no such file")
    limits = Limits(move_seconds)
    # A closed window or a shutdown ends the game as Ctrl-C does.
    with handling("SIGTERM", "SIGHUP"), users_mistake(), contextlib.ExitStack() as held:
        file = SaveFile(path, is_new=not in_place) if (path := save or resume) else _unused_file()
        held.callback(file.close)
        if resume:
            match = resumed_match(resume, bots or (), file, limits)
        else:
            game = Game(**{key: value for key, value in options.items() if value is not None})
            match = new_match(game, seat or 0, name or DEFAULT_NAME, bots or [DEFAULT_BOT], file, limits)
        held.callback(lambda: match.file.close())
        adviser = player(BotSpec.parse(hints, folder="."), match.game, match.people[0], limits)
        dialogue = Dialogue(match, adviser, make_console())
        match.save_as(file.path)
        dialogue.run()


def _listed(text: str | None) -> Any:
    return [name for name in text.split(",") if name.strip()] if text and "," in text else text


def _rules(text: str) -> Any:
    """One word may be a rule set or a switch."""
    with users_mistake():
        names = [lookup(name, (*RULE_SETS, *SWITCHES), "rule set or switch") for name in text.split(",")]
    if len(names) == 1 and names[0] in RULE_SETS:
        return names[0]
    return {switch: True for name in names for switch in RULE_SETS.get(name, [name])}


def _unused_file() -> SaveFile:
    """A name that is neither taken nor being taken by a game that is just starting."""
    paths = (Path(f"citadels-game-{number}.json") for number in itertools.count(1))
    return SaveFile(next(path for path in paths if not path.exists() and not lock_of(path).exists()), is_new=True)
