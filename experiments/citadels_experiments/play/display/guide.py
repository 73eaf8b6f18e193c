"""What holds for a whole game: its cards and its rules, in words."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from citadels_env import GameOptions
from citadels_env.catalogue.cards import CHARACTERS, cards_for


def rule_lines(options: GameOptions) -> list[str]:
    """The rules in force that a player must know, and that no card tells."""
    numbers = options.numbers
    return [
        f"The last round is the one in which a city reaches {numbers.city_size} districts.",
        f"Gathering gives {numbers.gather_gold} gold, or one of {numbers.gather_cards} cards.",
        f"Besides its districts, the first complete city scores {numbers.first_bonus}, a later one "
        f"{numbers.completion_bonus}, and a city with all five types {numbers.types_bonus}.",
        *changed_rules(options),
    ]


def changed_rules(options: GameOptions) -> list[str]:
    lists = {
        "House rules": "; ".join(options.numbers.changes()),
        "These switches overrule the cards' texts": ", ".join(options.switches),
    }
    return [f"{label}: {listed}." for label, listed in lists.items() if listed]


def card_data(options: GameOptions) -> dict[str, dict[str, Any]]:
    return {
        name: asdict(card)
        | {"points": card.number if card.points is None else card.points, "is_character": name in CHARACTERS}
        for name, card in cards_for(options).items()
    }


def page_guide(options: GameOptions, names: Sequence[str], uniques: Sequence[str]) -> dict[str, Any]:
    """What `TableDrawing` in drawing/table.js is made from."""
    return {
        "names": list(names),
        "cards": card_data(options),
        "uniques": list(uniques),
        "rules": rule_lines(options),
        "changes": changed_rules(options),
        "city_size": options.numbers.city_size,
    }
