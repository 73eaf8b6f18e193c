"""Checking the form of a position, and spelling its names the standard way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from citadels_env.common.files import readable_version
from citadels_env.common.names import (
    CHARACTER_NAMES,
    DISTRICT_NAMES,
    known_keys,
    letters,
    lookup,
    name_list,
    whole_number,
)
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import LAST_RANK
from citadels_env.engine.codes import Decision
from citadels_env.engine.numbers import MAX_CARDS
from citadels_env.engine.state import DRAFT_SLOTS
from citadels_env.house_rules import checked_house_rules
from citadels_env.options import MAX_ROUNDS, MIN_SEATS, SEED_LIMIT, UNIQUE_NAMES

POSITION_VERSION = 2
MAX_GOLD = 1_000_000
UNKNOWN = "unknown"
"""Stands for one card in a checked position. People write a number for so many of them."""

_MAX_CHOICES = 60  # in one move, so that those made and those left fit a byte together
_DECISIONS = tuple(decision.name.lower() for decision in Decision)

Position = dict[str, Any]
_Reader = Callable[[Any], Any]
_Fields = dict[str, tuple[_Reader, Any]]  # key: (reader, value if missing or null)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Say where in the position a mistake is."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{where}{'' if str(error).startswith(('.', '[')) else ': '}{error}") from None


def named(cards: Sequence[str]) -> list[str]:
    return [card for card in cards if card != UNKNOWN]


def _mapping(fields: _Fields) -> _Reader:
    def read(given: Any) -> dict[str, Any]:
        is_standard = isinstance(given, dict) and given.keys() <= fields.keys()
        values, result = given if is_standard else known_keys(given, fields, "key"), {}
        for key, (reader, default) in fields.items():
            if values.get(key) is None:
                result[key] = list(default) if isinstance(default, tuple) else default
            else:
                with located(f".{key}"):
                    result[key] = reader(values[key])
        return result

    return read


def _list_of(reader: _Reader, most: int) -> _Reader:
    def read(items: Any) -> list[Any]:
        if isinstance(items, str | bytes) or not isinstance(items, Sequence) or len(items) > most:
            raise ValueError(f"expected a list of up to {most} items")
        result = []
        for index, item in enumerate(items):
            with located(f"[{index}]"):
                result.append(reader(item))
        return result

    return read


def _number(what: str, most: int, least: int = 0) -> _Reader:
    return partial(whole_number, what=what, least=least, most=most)


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"expected true or false, not {value!r}")
    return value


def _partly_known(names: Sequence[str], what: str, most: int) -> _Reader:
    """Reads a list in which a number, `?` or `unknown` stands for cards whose names are not given; or just a number."""

    def read(given: Any) -> list[str]:
        items = [given] if isinstance(given, int | float) or _is_unknown(given) else given
        if isinstance(items, str | bytes | Mapping) or not hasattr(items, "__iter__"):
            raise ValueError(f"expected a list of {what} names, or a number of unknown cards, not {given!r}")
        cards: list[str] = []
        for item in items:
            if isinstance(item, int | float):
                cards += [UNKNOWN] * whole_number(item, "the number of unknown cards", 0, most)
            elif isinstance(item, str) and item in names:
                cards.append(item)
            else:
                cards.append(UNKNOWN if _is_unknown(item) else lookup(item, names, what))
            if len(cards) > most:
                raise ValueError(f"more than {most} cards")
        return cards

    return read


def _is_unknown(item: Any) -> bool:
    return isinstance(item, str) and (item.strip() == "?" or letters(item) == UNKNOWN)


def _packs(given: Any) -> list[list[str]]:
    """A list of packs, or just one."""
    is_one = isinstance(given, list | tuple) and any(isinstance(item, str) for item in given)
    return list(_list_of(_characters, 2)([given] if is_one else given))


def _completed(value: Any) -> str | None:
    return None if value is False else lookup(value, ("first", "later"), "completion")


def _target(value: Any) -> str:
    name = value.removeprefix("beautified ") if isinstance(value, str) else value
    return "beautified " * (name != value) + _district(name)


def _players(players: Any) -> list[dict[str, Any]]:
    if isinstance(players, str) or not isinstance(players, Sequence) or not MIN_SEATS <= len(players) <= MAX_SEATS:
        raise ValueError(f"expected a list of {MIN_SEATS} to {MAX_SEATS} players")
    return list(_list_of(_mapping(_PLAYER), MAX_SEATS)([{} if player is None else player for player in players]))


def _option(value: Any) -> Any:
    """`GameOptions` checks it."""
    return value


_district = partial(lookup, valid=DISTRICT_NAMES, what="district")
_districts = partial(name_list, valid=DISTRICT_NAMES, what="district")
_uniques = partial(name_list, valid=UNIQUE_NAMES, what="unique district")
_characters = partial(name_list, valid=CHARACTER_NAMES, what="character")
_cards = _partly_known(DISTRICT_NAMES, "district", MAX_CARDS)
_gold = _number("gold", MAX_GOLD)
_seat = _number("a seat", MAX_SEATS - 1)
_count = _number("a count", MAX_CARDS)
_depth = _number("a place in the deck", MAX_CARDS)
_counter = _number("a seed", SEED_LIMIT - 1)
_short_total, _long_total = _number("a total", 2**15 - 1), _number("a total", 2**31 - 1)


def _character(name: Any) -> str:
    return _characters([name])[0]


_PLAYER: _Fields = {
    "name": (str, None),
    "gold": (_gold, 0),
    "hand": (_cards, ()),
    "city": (_districts, ()),
    "beautified": (_districts, ()),
    "museum": (_cards, ()),
    "characters": (_partly_known(CHARACTER_NAMES, "character", LAST_RANK), ()),
    "completed": (_completed, None),
    "offered": (_packs, ()),
    "discarded": (_characters, ()),
}
_PENDING: _Fields = {
    "seat": (_seat, None),
    "building": (_district, None),
    "price": (_count, None),
    "target": (_target, None),
    "choices_left": (_number("a count", _MAX_CHOICES, least=1), None),
    "income_gold": (_number("a count", _MAX_CHOICES), None),
    "income_cards": (_number("a count", _MAX_CHOICES), None),
}
_THEATER: _Fields = {
    "owner": (_seat, None),
    "partner": (_seat, None),
    "given": (_character, None),
    "taken": (_character, None),
}
_TURN: _Fields = {
    "decision": (lambda name: name if name in _DECISIONS else lookup(name, _DECISIONS, "decision"), None),
    "actor": (_seat, None),
    "called": (_character, None),
    "revealed": (_list_of(_characters, MAX_SEATS), None),
    "gathered": (_flag, False),
    "resumed": (_flag, False),
    "took_income": (_flag, False),
    "ability_used": (_flag, False),
    "ability_uses": (_number("a count", 2), 0),
    "builds": (_number("a count", 3), 0),
    "has_paid": (_flag, None),
    "gold_spent": (_number("gold", 10_000), 0),
    "districts_used": (_districts, ()),
    "theater": (_mapping(_THEATER), None),
    "bewitched": (_character, None),
    "robbed": (_character, None),
    "warrants": (_characters, ()),
    "signed_warrant": (_character, None),
    "possibly_signed": (_characters, ()),
    "threats": (_characters, ()),
    "real_threat": (_character, None),
    "possibly_real": (_characters, ()),
    "marking": (_characters, ()),
    "pending": (_mapping(_PENDING), None),
    "owed": (_list_of(_seat, MAX_SEATS), ()),
    "loose": (_cards, ()),
    "chosen": (_cards, ()),
}
_DRAFT: _Fields = {"first_pick": (_seat, None), "order": (_list_of(_character, DRAFT_SLOTS), ())}
_MEMORY: _Fields = {
    "hands": (_list_of(_districts, MAX_SEATS), ()),
    "loose": (_districts, ()),
    "museum": (_districts, ()),
    "deck": (_list_of(_depth, MAX_CARDS), ()),
}
_TALLY: _Fields = {
    "steps": (_long_total, 0),
    "forced_steps": (_long_total, 0),
    "picks": (_list_of(_list_of(_short_total, LAST_RANK), MAX_SEATS), ()),
    "builds": (_list_of(_short_total, MAX_SEATS), ()),
    "built": (_list_of(_districts, MAX_SEATS), ()),
}
_CHANCE: _Fields = {"seed": (_counter, 0), "draft": (_counter, 0), "effects": (_counter, 0)}
_TABLE: _Fields = {
    "version": (partial(readable_version, newest=POSITION_VERSION), POSITION_VERSION),
    "seat": (_seat, None),
    "cast": (lambda cast: cast if isinstance(cast, str) else _characters(cast), None),
    "uniques": (lambda uniques: uniques if isinstance(uniques, str) else _uniques(uniques), None),
    "rules": (_option, None),
    "house_rules": (lambda rules: (given := checked_house_rules(rules)) and given.as_dict(), None),
    "max_rounds": (_option, None),
    "round": (lambda number: max(1, whole_number(number, "the round", 0, MAX_ROUNDS)), 1),
    "crown": (_seat, None),
    "first_crown": (_seat, None),
    "deck": (_cards, ()),
    "batches": (_list_of(_list_of(_depth, 2), MAX_CARDS), ()),
    "rest": (partial(lookup, valid=("shuffled", "none"), what="value"), "shuffled"),
    "face_up": (_characters, ()),
    "face_down": (_character, None),
    "killed": (_character, None),
    "tax_pot": (_gold, 0),
    "draft": (_mapping(_DRAFT), None),
    "turn": (_mapping(_TURN), None),
    "memory": (_list_of(_mapping(_MEMORY), MAX_SEATS), None),
    "tally": (_mapping(_TALLY), None),
    "chance": (_mapping(_CHANCE), None),
    "players": (_players, None),
}
_NO_TURN, _NOTHING_PENDING = _mapping(_TURN)({}), _mapping(_PENDING)({})
_SEAT_KEYS = (
    "seat",
    "crown",
    "first_crown",
    "draft.first_pick",
    "turn.actor",
    "turn.pending.seat",
    "turn.theater.owner",
    "turn.theater.partner",
    "turn.owed",
)


def checked(position: Any) -> Position:
    """The position with every key present. A part that is a mapping is None if it was left out."""
    with located("position"):
        table: Position = _mapping(_TABLE)(position)
    with located("position.players"):
        last_seat = len(table["players"] or _players(None)) - 1
    for path in _SEAT_KEYS:
        value: Any = table
        for key in path.split("."):
            value = value and value[key]
        for seat in value if isinstance(value, list) else filter(None, [value]):
            whole_number(seat, f"position.{path} (a seat)", 0, last_seat)
    return table


def turn_of(position: Position) -> dict[str, Any]:
    """A checked position's `turn`, with every key present even if it has none."""
    turn: dict[str, Any] = position["turn"] or _NO_TURN
    return turn | {"pending": turn["pending"] or _NOTHING_PENDING}
