"""Seating one person among bots, in a new game or a saved one."""

from collections.abc import Sequence
from pathlib import Path

from citadels_agents.specs import BotSpec, describe, names_code
from citadels_env import Game
from citadels_experiments._support.background import in_background
from citadels_experiments.errors import UserError
from citadels_experiments.play.match import Match, MatchSeats, Player, SavedGame, SaveFile
from citadels_experiments.referee.hosting import open_bot
from citadels_experiments.referee.jobs import Limits


def player(spec: BotSpec, game: Game, seat: int, limits: Limits) -> Player:
    """Making a bot may compile it, which Ctrl-C could not interrupt on this thread."""
    return in_background(lambda: Player(spec.name, open_bot(spec, limits), game, seat)).result()


def new_match(game: Game, seat: int, name: str, bots: Sequence[str], file: SaveFile, limits: Limits) -> Match:
    specs = _by_seat(bots, seat, game.players)
    names = [spec.name if spec else name for spec in specs]
    return Match(game, names, MatchSeats.of(specs), _players(specs, game, limits), file)


def resumed_match(path: Path, bots: Sequence[str], file: SaveFile, limits: Limits) -> Match:
    """The saved game, against the saved bots unless others are given."""
    saved = SavedGame.load(path)
    seating, game, names = saved.seating, saved.game, list(saved.names)
    if seating.bots.count(None) > 1:
        raise UserError(f"{path} is a game among several people; go on with it by `citadels serve`")
    if bots:
        specs = _by_seat(bots, seating.bots.index(None), game.players)
        names = [spec.name if spec else name for spec, name in zip(specs, names, strict=True)]
        of_bots = MatchSeats.of(specs).model_dump(include={"bots", "default_model", "networks"})
        seating = seating.model_copy(update=of_bots)
    else:
        specs = [None if text is None else _saved_bot(path, text, seating.default_model) for text in seating.bots]
    return Match(game, names, seating, _players(specs, game, limits), file, saved.notes)


def _saved_bot(path: Path, text: str, default_model: str) -> BotSpec:
    if names_code(text) or "base_url" in describe(text):
        cause = "A file cannot make code run, or choose a host to call"
        raise UserError(f"{path} was played against {text}. {cause}: give --bot again")
    return BotSpec.parse(text, folder=".", default_model=default_model)


def _by_seat(bots: Sequence[str], seat: int, players: int) -> list[BotSpec | None]:
    """`bots` has one entry for all the other seats, or one for each in the order of the seats."""
    if not 0 <= seat < players:
        raise UserError(f"with {players} players the seats are 0 to {players - 1}, not {seat}")
    if len(bots) not in (1, players - 1):
        raise UserError(f"give --bot once, or once for each of the {players - 1} opponents; not {len(bots)} times")
    specs = [BotSpec.parse(bot, folder=".") for bot in bots] * ((players - 1) // len(bots))
    return [*specs[:seat], None, *specs[seat:]]


def _players(specs: Sequence[BotSpec | None], game: Game, limits: Limits) -> dict[int, Player]:
    return {seat: player(spec, game, seat, limits) for seat, spec in enumerate(specs) if spec}
