"""Score a sheet, asking only for the missing facts that the result depends on."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from citadels_env import Game
from citadels_env.bot_api import LAST_RANK
from citadels_env.catalogue.cards import CARDS
from citadels_env.options import rank_of
from citadels_experiments.play.calculator.reading import Sheet
from citadels_experiments.play.display.words import find_seat

_COUNTED = {
    "imperial_treasury": ("gold", "How much gold does {} have?"),
    "map_room": ("hand", "How many cards does {} hold?"),
    "museum": ("museum", "How many cards has {} under the Museum?"),
}
_TAKE_THE_CROWN = {"king", "patrician"}


class Question(NamedTuple):
    reason: str
    text: str
    fix: str
    """How to give the answer in the file."""
    answer: Callable[[str], None]


def score(sheet: Sheet, rules: str | None, ask: Callable[[Question], None]) -> Game:
    """The finished game. `ask` must get its question answered, or raise."""
    _check(sheet)
    for question in _questions(sheet, rules):
        ask(question)
    return _game(sheet, rules)


def remarks(sheet: Sheet, game: Game) -> Iterator[str]:
    """What is possible, but more often a slip of the pen."""
    if not any(game.completed):
        yield "No city is complete, so the table is scored as it stands."
    for seat, (name, city) in enumerate(zip(sheet.names, game.cities, strict=True)):
        if game.completed[seat] and not _is_full(sheet, seat):
            yield f"{name} is marked as completed, but the city is too small now. Is a district missing?"
        if "quarry" not in city and (twice := sorted({CARDS[d].title for d in city if city.count(d) > 1})):
            yield f"{name} has more than one {' and '.join(twice)}, which takes the Quarry or the Wizard."


def _game(sheet: Sheet, rules: str | None) -> Game:
    position = sheet.position()
    held = [name for player in sheet.players for name in player.get("characters", ())]
    options: dict[str, Any] = {
        "cast": "random",
        "uniques": "random",
        "rules": rules or position.get("rules", "official"),
    }
    if not isinstance(position.get("cast"), list) and len(sheet.players) > 2:
        options["rank9"] = True
    elif len(sheet.players) == 2 and any(rank_of(name) == LAST_RANK for name in held):
        raise ValueError("2 players never use a rank 9 character")
    return Game.from_final_position(position, **options)


def _check(sheet: Sheet) -> None:
    """The engine refuses these too, but without the players' names."""
    ranks: dict[int, str] = {}
    for name, player in zip(sheet.names, sheet.players, strict=True):
        for character in player.get("characters", ()):
            holder = f"{name} ({CARDS[character].title})"
            if rank_of(character) in ranks:
                raise ValueError(
                    f"{ranks[rank_of(character)]} and {holder} both hold rank {rank_of(character)}, which is one card"
                )
            ranks[rank_of(character)] = holder
    if len(first := _marked(sheet, "first")) > 1:
        raise ValueError(f"only one city is completed first, but {_list(sheet, first)} are marked so")


def _marked(sheet: Sheet, mark: str | bool) -> list[int]:
    return [seat for seat, player in enumerate(sheet.players) if player.get("completed") == mark]


def _list(sheet: Sheet, seats: list[int]) -> str:
    return " and ".join(sheet.names[seat] for seat in seats)


def _is_full(sheet: Sheet, seat: int) -> bool:
    """Whether the engine takes this city, on its own, as completed."""
    players = [{"city": player.get("city") if s == seat else None} for s, player in enumerate(sheet.players)]
    position = {"players": players, "house_rules": sheet.table["house_rules"]}
    try:
        return any(Game.from_final_position(position, uniques="random").completed)
    except ValueError as error:
        raise ValueError(str(error).replace(f"position.players[{seat}]", sheet.names[seat])) from None


def _questions(sheet: Sheet, rules: str | None) -> Iterator[Question]:
    """Each is answered before the next is made, since a tie shows only once the points are known."""
    for seat, name in enumerate(sheet.names):
        if "city" not in sheet.players[seat]:
            fix = f"give {name} a `city`, or `city: none`"
            yield Question(f"{name} has no `city`", f"What has {name} built?", fix, _teller(sheet, seat, "city"))
    yield from _first_to_complete(sheet)
    _game(sheet, rules)  # An impossible table is refused before any more is asked.
    for seat, player in enumerate(sheet.players):
        for district, (key, text) in _COUNTED.items():
            if district in player.get("city", ()) and key not in player:
                name = sheet.names[seat]
                reason = f"{name} has the {CARDS[district].title}"
                yield Question(reason, text.format(name), f"give {name} `{key}: NUMBER`", _teller(sheet, seat, key))
    yield from _crown(sheet, rules)
    yield from _tie_break(sheet, rules)


def _teller(sheet: Sheet, seat: int, key: str) -> Callable[[str], None]:
    return lambda answer: sheet.tell(seat, key, answer)


def _first_to_complete(sheet: Sheet) -> Iterator[Question]:
    full = [seat for seat in range(len(sheet.players)) if _is_full(sheet, seat)]
    later = _marked(sheet, "later")
    candidates = sorted({*full, *_marked(sheet, True)} - set(later))

    def answer(typed: str) -> None:
        if (seat := find_seat(typed, sheet.names)) not in candidates:
            raise ValueError(f"it must be one of {_list(sheet, candidates)}")
        sheet.tell(seat, "completed", "first")

    if _marked(sheet, "first"):
        return
    if len(candidates) == 1:
        sheet.tell(candidates[0], "completed", "first")
    elif candidates:
        reason = f"{_list(sheet, candidates)} have completed their cities"
        yield Question(reason, "Who completed first?", "give that player `completed: first`", answer)
    elif later:
        raise ValueError(f"`completed: later` for {_list(sheet, later)} needs another city that was completed first")


def _crown(sheet: Sheet, rules: str | None) -> Iterator[Question]:
    owners = [seat for seat, player in enumerate(sheet.players) if "statue" in player.get("city", ())]
    if "crown" in sheet.table or not owners:
        return
    crowned = [seat for seat, shown in enumerate(_game(sheet, rules).revealed) if _TAKE_THE_CROWN & set(shown)]
    if crowned:
        sheet.tell_crown(crowned[0])
    else:
        reason = f"{_list(sheet, owners)} has the Statue"
        yield Question(reason, "Who holds the crown?", "add `crown: NAME`, or a seat from 0", sheet.tell_crown)


def _tie_break(sheet: Sheet, rules: str | None) -> Iterator[Question]:
    game = _game(sheet, rules)
    tied = [seat for seat, points in enumerate(game.scores) if points == max(game.scores)]
    if len(tied) == 1:
        return
    reason = f"{_list(sheet, tied)} tie on {max(game.scores)} points, and the higher rank in the last round wins"
    highest = LAST_RANK - (game.players == 2)
    for seat in tied:
        settled = any(rank_of(name) == highest for other in tied for name in game.revealed[other])
        if not settled and "characters" not in sheet.players[seat]:
            text = f"Which characters did {sheet.names[seat]} reveal (none, if killed)?"
            yield Question(reason, text, "give each of them `characters: [NAME]`", _teller(sheet, seat, "characters"))
            _check(sheet)
            game = _game(sheet, rules)
    if not any(game.revealed[seat] for seat in tied):
        raise ValueError(f"{reason}, but none of them revealed a character. Only one character is killed in a round")
