"""From a position as people write it to the engine's form of one."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from citadels_env import GameOptions
from citadels_env.catalogue.cards import CHARACTERS, DISTRICTS, cards_for
from citadels_env.common.names import known_keys, letters, lookup, whole_number
from citadels_env.common.overrides import shown
from citadels_env.positions import schema
from citadels_experiments.config_files.fields import merged_house_rules
from citadels_experiments.play.display.words import find_seat, seat_names

NAME_KEYS = ("name", "crown")
MAX_ITEMS = 200  # in one list; the box holds fewer cards
MAX_ITEM_LENGTH = 200

_BLANK = schema.checked({"players": [None, None]})
_TABLE_KEYS, _PLAYER_KEYS = tuple(_BLANK), (*_BLANK["players"][0], "character")
_NOTHING = ("none", "nobody", "no", "-")
_BETWEEN_ITEMS = re.compile(r"(?i)[,;\n]|\band\b")
_AROUND_A_NAME = re.compile(r"(?i)^\s*the\s+|\([a-z ]*\d\d?\)")  # as in "the Keep" and "Manor (noble 3)"
_BARE_NUMBER = re.compile(r"\(\s*(\d\d?)\)")


class Sheet:
    """A final position being filled in. A key that a player's entry lacks is a fact that nobody has given."""

    def __init__(self, written: Mapping[str, Any], house_rules: Any = None) -> None:
        """`house_rules` are laid over the sheet's own."""
        self.table = _given(written, _TABLE_KEYS)
        entries = self.table.pop("players", None)
        if isinstance(entries, Mapping):
            entries = [_named(name, entry) for name, entry in entries.items()]
        if not isinstance(entries, list):
            raise ValueError("`players` must list the players, each with a `city`")
        schema.checked({"players": [None] * len(entries)})
        self.table["house_rules"] = merged_house_rules(self.table.get("house_rules"), house_rules)
        options = GameOptions(len(entries), uniques="random", house_rules=self.table["house_rules"])
        self._box = Counter(dict(options.numbers.copies))
        self._districts = {name: card for name, card in cards_for(options).items() if name in DISTRICTS}
        self.names = seat_names([_name(entry) for entry in entries])
        self.players: list[dict[str, Any]] = [{} for _ in entries]
        for seat, entry in enumerate(entries):
            with schema.located(self.names[seat]):
                facts = _facts(entry)
            for key in sorted(facts.keys() - {"name", "offered", "discarded"}):
                self.tell(seat, key, facts[key])
        if "crown" in self.table:
            self.tell_crown(self.table["crown"])
        if "killed" in self.table:
            with schema.located("killed"):
                killed = self.table["killed"]
                self.table["killed"] = None if _is_nothing(killed) else _card(killed, CHARACTERS, "character")

    def tell(self, seat: int, key: str, value: Any) -> None:
        """Record one fact about a player."""
        player = self.players[seat]
        with schema.located(f"{self.names[seat]}: {key}"):
            if key == "gold":
                player[key] = whole_number(_number(value), "gold", 0, schema.MAX_GOLD)
            elif key == "completed":
                player[key] = _completion(value)
            elif key == "characters":
                if value != []:  # which is how a position says that the draft has not happened
                    player[key] = [_card(item, CHARACTERS, "character") for item in _items(value)]
            elif key in ("hand", "museum"):
                if sum(isinstance(_number(item), int | float) for item in _items(value)) > 1:
                    raise ValueError(f"{shown(value)} holds several numbers; give one, for the cards that have no name")
                player[key] = [card for item in _items(value) for card in _cards_or_count(item, self._districts)]
            elif key == "beautified":
                player[key] = [_card(item, self._districts, "district") for item in _items(value)]
            else:
                marked = [_split_coin(item, self._districts) for item in _items(value)]
                player[key] = [name for name, _ in marked]
                coins = Counter(name for name, coin in marked if coin)
                coins |= Counter[str](player.get("beautified", []))
                player["beautified"] = list(coins.elements())

    def tell_crown(self, holder: Any) -> None:
        with schema.located("crown"):
            self.table["crown"] = find_seat(holder, self.names)

    def position(self) -> dict[str, Any]:
        """For the engine. Cards that were only counted become spare ones, which score nothing by name."""
        named = Counter(card for p in self.players for key in ("hand", "city", "museum") for card in p.get(key, ()))
        spare = (self._box - named - Counter(["secret_vault"]) - Counter(_deck(self.table))).elements()
        players = [dict(player) for player in self.players]
        for player in players:
            for key in ("hand", "museum"):
                player[key] = [card or next(spare, None) for card in player.get(key, ())]
                if None in player[key]:
                    raise ValueError("the hands and cities hold more cards than the box has")
            if player.get("completed") is True:
                player["completed"] = "later"
        return self.table | {"players": players}


def _named(name: str, entry: Any) -> dict[str, Any]:
    if name in (*_TABLE_KEYS, *_PLAYER_KEYS):
        raise ValueError(
            f"{name!r} can be read as a player or as a key that is wrongly indented; move it, or rename it"
        )
    return {"name": name, **entry} if isinstance(entry, Mapping) else {"name": name, "city": entry}


def _facts(entry: Any) -> dict[str, Any]:
    if entry == {}:  # which is how a position writes a seat that has nothing
        return {"city": []}
    facts = _given({} if entry is None else entry, _PLAYER_KEYS)
    if "character" in facts:
        if "characters" in facts:
            raise ValueError("`character` and `characters` are both given; keep only one")
        facts["characters"] = facts.pop("character")
    return facts


def _deck(table: Mapping[str, Any]) -> list[str]:
    deck: list[str] = schema.checked(_BLANK | {"deck": table.get("deck")})["deck"]
    return deck


def _given(mapping: Any, keys: Any) -> dict[str, Any]:
    return {key: value for key, value in known_keys(mapping, keys, "key").items() if value not in (None, "")}


def _name(entry: Any) -> object:
    names = [value for key, value in entry.items() if letters(key) == "name"] if isinstance(entry, dict) else []
    return "" if not names or names[0] is None else names[0]


def _is_nothing(value: Any) -> bool:
    return value is False or (isinstance(value, str) and value.strip().lower() in _NOTHING)


def _number(value: Any) -> Any:
    return int(value) if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value) else value


def _items(value: Any) -> list[Any]:
    """A list, one item, or a line of items with commas or "and" between."""
    items: list[Any] = []
    for item in value if isinstance(value, list) else [value]:
        items += filter(None, map(str.strip, _BETWEEN_ITEMS.split(item))) if isinstance(item, str) else [item]
    if len(items) > MAX_ITEMS or any(len(str(item)) > MAX_ITEM_LENGTH for item in items):
        raise ValueError(f"the limit is {MAX_ITEMS} items of {MAX_ITEM_LENGTH} characters, with commas between them")
    return [item for item in items if item is not None and not _is_nothing(item)]


def _card(text: Any, cards: Mapping[str, Any], what: str) -> str:
    if not isinstance(text, str):
        return lookup(text, cards, what)
    if "~~" in text:
        raise ValueError(f"{text!r} is struck out; delete it, or the marks")
    name = lookup(_AROUND_A_NAME.sub("", text), cards, what)
    number = _BARE_NUMBER.search(text)
    if number and int(number[1]) < (cards[name].number or 0):  # A coin, or the card's own text, may add points.
        raise ValueError(f"in {text!r}, {number[1]} may be a cost or a count of copies; list each copy by name alone")
    return name


def _cards_or_count(item: Any, districts: Mapping[str, Any]) -> list[str | None]:
    """None stands for a card whose name was not given."""
    if isinstance(_number(item), int | float):
        return [None] * whole_number(_number(item), "the number of cards", 0, MAX_ITEMS)
    return [_card(item, districts, "district")]


def _split_coin(item: Any, districts: Mapping[str, Any]) -> tuple[str, bool]:
    """`beautified Manor`, `Manor (beautified)` and `Manor*` all carry a coin. Markdown's `**Manor**` does not."""
    name, marks = re.subn(r"(?i)\(?beautified\)?|(?<=\w)\*$", "", item) if isinstance(item, str) else (item, 0)
    return _card(name, districts, "district"), marks > 0


def _completion(value: Any) -> str | bool | None:
    """True means completed, in an order that is not known."""
    if _is_nothing(value):
        return None
    if value is True or (isinstance(value, str) and value.strip().lower() in ("yes", "true")):
        return True
    return lookup(value, ("first", "later"), "completion")
