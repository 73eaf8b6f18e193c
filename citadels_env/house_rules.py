"""House rules: checking the option, and working out the numbers that a game is then played with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from citadels_env.common.frozen import FrozenMapping
from citadels_env.common.names import DISTRICT_NAMES, known_keys, title, whole_number
from citadels_env.common.piles import fill_pile
from citadels_env.engine import numbers as engine
from citadels_env.engine.cards import BASICS, COPIES, COST, UNIQUES_IN_PLAY, District, mask_of


class Rule(NamedTuple):
    printed: int
    least: int
    most: int
    meaning: str


RULES = {
    "starting_gold": Rule(2, 0, 100, "starting gold"),
    "starting_cards": Rule(4, 0, 30, "starting cards"),
    "gather_gold": Rule(2, 1, 20, "gold from gathering"),
    "gather_cards": Rule(2, 1, 20, "cards to choose from when gathering"),
    "city_size": Rule(7, 1, engine.MAX_CITY_SIZE, "districts in a complete city"),
    "first_bonus": Rule(4, 0, 100, "points for the first complete city"),
    "completion_bonus": Rule(2, 0, 100, "points for a later complete city"),
    "types_bonus": Rule(3, 0, 100, "points for all five types"),
    "warlord_discount": Rule(1, 0, engine.MAX_COST, "the Warlord's discount"),
}
SHAPE_RULES = {
    "cast_size": Rule(8, 3, 8, "characters in the cast"),
    "characters_each": Rule(1, 1, 2, "characters for each player"),
    "fixed_length": Rule(0, 0, 1, "max_rounds is an ordinary end"),
}
"""Those that change the shape of a game, as the small variants do."""
DISTRICT_LIMITS = {"cost": engine.MAX_COST, "points": engine.MAX_POINTS, "copies": engine.MAX_COPIES}
"""Each starts at 0."""

_ALL_RULES = RULES | SHAPE_RULES
_VAULT = "secret_vault"
_PRINTED_COST = dict(zip(DISTRICT_NAMES, COST.tolist(), strict=True))
_PRINTED_COPIES = dict(zip(DISTRICT_NAMES, COPIES.tolist(), strict=True))


def _printed(players: int) -> dict[str, int]:
    small_table = {"city_size": 8, "characters_each": 2} if players <= 3 else {}
    return {key: rule.printed for key, rule in _ALL_RULES.items()} | small_table


@dataclass(frozen=True)
class NumbersInForce:
    """Every number in force, whether printed or from a house rule."""

    players: int
    starting_gold: int
    starting_cards: int
    gather_gold: int
    gather_cards: int
    city_size: int
    first_bonus: int
    completion_bonus: int
    types_bonus: int
    warlord_discount: int
    cast_size: int
    """Not counting a rank 9 character."""
    characters_each: int
    fixed_length: int
    cost: Mapping[str, int]
    """By district. The Secret Vault, which has none, has 0 here and in `points`."""
    points: Mapping[str, int]
    """What a district scores in a city, before any bonus of its own."""
    copies: Mapping[str, int]
    """In the box. A game takes every basic district, and some of the uniques."""
    deck_size: int
    """The cards in the game."""

    def changes(self) -> list[str]:
        """A short phrase for each rule and each district that differs from the printed game."""
        printed = _printed(self.players)
        phrases = [
            rule.meaning if key == "fixed_length" else f"{rule.meaning}: {n}"
            for key, rule in _ALL_RULES.items()
            if (n := getattr(self, key)) != printed[key]
        ]
        in_box = [f"{copies} {title(name)}" for name, copies in self.copies.items() if copies]
        if is_short := len(in_box) < BASICS:
            phrases.append(f"the whole deck: {', '.join(in_box)}")
        for name in DISTRICT_NAMES:
            cost, points, copies = self.cost[name], self.points[name], self.copies[name]
            facts = [f"cost {cost}"] * (cost != _PRINTED_COST[name]) + [f"points {points}"] * (points != cost)
            if facts := facts + [f"copies {copies}"] * (copies != _PRINTED_COPIES[name] and not is_short):
                phrases.append(f"{title(name)}: {', '.join(facts)}")
        return phrases

    @cached_property
    def record(self) -> engine.Numbers:
        """As the engine holds them."""
        record = engine.Numbers()
        for key in RULES:
            setattr(record, key, getattr(self, key))
        record.one_character = self.characters_each < _printed(self.players)["characters_each"]
        record.fixed_length = bool(self.fixed_length)
        for column, values in ((record.cost, self.cost), (record.points, self.points)):
            column.of = numbers = list(values.values())
            column.with_digit = [mask_of(np.flatnonzero(np.array(numbers) >> d & 1)) for d in range(engine.DIGITS)]
        box = [name for name, count in self.copies.items() for _ in range(count)]
        fill_pile(record.box, box)
        costs = [self.cost[name] for name in box if DISTRICT_NAMES.index(name) < District.SECRET_VAULT]
        within = [[cost for cost in costs if cost <= gold] for gold in range(engine.MAX_COST + 1)]
        record.cards_within, record.cost_within = list(map(len, within)), list(map(sum, within))
        return record


def checked_house_rules(house_rules: Any) -> FrozenMapping | None:
    """House rules in their standard spelling and order, or None if there are none. A null value is a missing one."""
    if house_rules is None:
        return None
    given = _entries(house_rules, (*_ALL_RULES, "deck", "districts"), "house rule", "house_rules")
    deck = _entries(given.pop("deck"), DISTRICT_NAMES, "district", "house_rules.deck") if "deck" in given else None
    districts = _entries(given.pop("districts", {}), DISTRICT_NAMES, "district", "house_rules.districts")
    rules: dict[str, Any] = {
        key: whole_number(value, f"house_rules.{key}", _ALL_RULES[key].least, _ALL_RULES[key].most)
        for key, value in given.items()
    }
    if deck is not None:
        rules["deck"] = {name: _checked_copies(name, count, f"house_rules.deck.{name}") for name, count in deck.items()}
    if cards := {name: card for name, facts in districts.items() if (card := _checked_district(name, facts))}:
        rules["districts"] = cards
    return FrozenMapping(rules) if rules else None


def _entries(mapping: Any, keys: Sequence[str], what: str, where: str) -> dict[str, Any]:
    try:
        given = known_keys(mapping, keys, what)
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None
    return {key: given[key] for key in keys if given.get(key) is not None}


def _checked_copies(name: str, count: Any, where: str) -> int:
    if DISTRICT_NAMES.index(name) >= BASICS:
        return whole_number(count, f"{where} (the game has room for one copy of a unique)", 0, 1)
    return whole_number(count, where, 0, DISTRICT_LIMITS["copies"])


def _checked_district(name: str, facts: Any) -> dict[str, int]:
    where = f"house_rules.districts.{name}"
    card = {}
    for key, value in _entries(facts, tuple(DISTRICT_LIMITS), "key (cost, points or copies)", where).items():
        if key == "copies":
            card[key] = _checked_copies(name, value, f"{where}.copies")
        else:
            card[key] = whole_number(value, f"{where}.{key}", 0, DISTRICT_LIMITS[key])
        if name == _VAULT and key != "copies" and card[key]:
            raise ValueError(f"{where}.{key}: the Secret Vault is never built, so only its copies can be changed")
    return card


@lru_cache(maxsize=256)
def numbers_for(house_rules: FrozenMapping | None, players: int, uniques: tuple[str, ...]) -> NumbersInForce:
    """The numbers of a table that has these uniques, or random ones if there are none. Refuses an unplayable set."""
    rules = dict(house_rules or {})
    districts = rules.pop("districts", {})
    box = dict.fromkeys(DISTRICT_NAMES, 0) | dict(rules.pop("deck", _PRINTED_COPIES))

    def column(key: str, otherwise: Mapping[str, int]) -> FrozenMapping:
        return FrozenMapping({name: districts.get(name, {}).get(key, otherwise[name]) for name in DISTRICT_NAMES})

    cost, copies = column("cost", _PRINTED_COST), column("copies", box)
    cards = {name: copies[name] for name in (*DISTRICT_NAMES[:BASICS], *(uniques or _worst_uniques(copies)))}
    scalars = _printed(players) | rules
    numbers = NumbersInForce(
        players, **scalars, cost=cost, points=column("points", cost), copies=copies, deck_size=sum(cards.values())
    )
    _check_draft(numbers)
    _check_deck(numbers, [count for name, count in cards.items() if count and name != _VAULT])
    return numbers


def _worst_uniques(copies: Mapping[str, int]) -> list[str]:
    """Of the random draws, one with the fewest cards that can be built."""
    left = sorted((name for name in DISTRICT_NAMES[BASICS:] if copies[name]), key=lambda name: name != _VAULT)
    if len(left) < UNIQUES_IN_PLAY:
        raise ValueError(
            f"house_rules.districts: uniques='random' draws {UNIQUES_IN_PLAY} unique districts, "
            f"but only {len(left)} have any copies"
        )
    return left[:UNIQUES_IN_PLAY]


def _check_draft(numbers: NumbersInForce) -> None:
    players, size = numbers.players, numbers.cast_size
    if numbers.characters_each > _printed(players)["characters_each"]:
        raise ValueError(f"house_rules.characters_each: the cast is too small for {players} players to take two each")
    if size == SHAPE_RULES["cast_size"].printed:
        return
    if numbers.characters_each > 1:
        raise ValueError(f"house_rules.cast_size: a cast of {size} needs the house rule characters_each: 1")
    if size <= players:
        raise ValueError(f"house_rules.cast_size: {players} players need more than {players} characters, not {size}")


def _check_deck(numbers: NumbersInForce, buildable: Sequence[int]) -> None:
    """`buildable` has the copies of each district in the game that can be built."""
    players, size, deck = numbers.players, numbers.city_size, numbers.deck_size
    if deck > engine.MAX_CARDS:
        raise ValueError(
            f"house_rules.districts: these copies make a deck of {deck} cards, and a game holds {engine.MAX_CARDS}"
        )
    if players * numbers.starting_cards > deck:
        raise ValueError(
            f"house_rules: {players} hands of {numbers.starting_cards} starting_cards cannot be dealt from a deck of "
            f"{deck}; deal fewer, or add copies"
        )
    usable, needed = sum(min(count, players) for count in buildable), players * (size - 1) + 1
    if usable < needed:
        raise ValueError(
            f"house_rules: with a city_size of {size}, {players} players could run out of districts before any city "
            f"is complete. They need {needed} cards that can be built without a duplicate, and the deck has {usable}; "
            "lower city_size, or add copies"
        )
