"""What a card says, by name, for all that shows one: as printed, or under a game's house rules."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from citadels_env.catalogue.texts import CARD_TEXTS
from citadels_env.common.names import title
from citadels_env.engine.cards import COST, INCOME_TYPE, NO_TYPE, RANK, TYPE, Character, District, DistrictType
from citadels_env.house_rules import NumbersInForce


@dataclass(frozen=True)
class Card:
    title: str
    type: str | None
    """A district's type, or the type that a character has income from."""
    number: int | None
    """A district's cost or a character's rank. The Secret Vault has none."""
    text: str
    points: int | None = None
    """What a district scores before its own bonus, if a house rule makes that differ from its cost."""

    def label(self, beautified: bool = False) -> str:
        """A district's type and cost, as in `noble 3`, or `noble 3, scores 5`."""
        if self.number is None:
            return str(self.type)
        scores = "" if self.points is None else f", scores {self.points + beautified}"
        return f"{self.type} {self.number + beautified}{scores}"


def _card(card: Character | District, kind: int, number: int) -> Card:
    name = card.name.lower()
    type_name = None if kind == NO_TYPE else DistrictType(kind).name.lower()
    return Card(title(name), type_name, int(number) or None, CARD_TEXTS.get(name, ""))


DISTRICTS = {d.name.lower(): _card(d, TYPE[d], COST[d]) for d in District}
CHARACTERS = {c.name.lower(): _card(c, INCOME_TYPE[c], RANK[c]) for c in Character}
CARDS = DISTRICTS | CHARACTERS


class _Options(Protocol):
    """The part of `GameOptions` that cards depend on. That class reads the catalogue, so it cannot be imported here."""

    @property
    def house_rules(self) -> Mapping[str, Any] | None: ...

    @property
    def numbers(self) -> NumbersInForce: ...


def cards_for(options: _Options) -> dict[str, Card]:
    """`CARDS`, with the numbers that are in force under these options."""
    if not options.house_rules:
        return CARDS
    cards, numbers = dict(CARDS), options.numbers
    for name in options.house_rules.get("districts", {}).keys() - {"secret_vault"}:
        cost, points = numbers.cost[name], numbers.points[name]
        cards[name] = replace(cards[name], number=cost, points=None if points == cost else points)
    price = f"{numbers.warlord_discount} gold less than its cost" if numbers.warlord_discount else "its full cost"
    cards["warlord"] = replace(cards["warlord"], text=cards["warlord"].text.replace("1 gold less than its cost", price))
    return cards


def with_coins(city: Sequence[str], beautified: Sequence[str]) -> list[tuple[str, bool]]:
    """Each district of a city, and whether that copy is beautified."""
    coins, districts = Counter(beautified), []
    for name in city:
        districts.append((name, coins[name] > 0))
        coins[name] -= 1
    return districts
