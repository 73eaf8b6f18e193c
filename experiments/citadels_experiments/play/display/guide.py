"""What holds for a whole game: its cards and its rules, in words."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from citadels_env import GameOptions
from citadels_env.catalogue.cards import CHARACTERS, cards_for
from citadels_env.house_rules import RULES

SWITCH_WORDS = {
    "always_use_rank9": "A table of 4 to 7 plays with a rank 9 character.",
    "threat_before_gather": "A threat is answered before gathering, so the gathered gold is safe.",
    "threat_always_revealed": "A threat that is refused is always turned over.",
    "confiscation_automatic": "The Magistrate confiscates whenever he can.",
    "cardinal_income_gold": "The Cardinal's income is in gold.",
    "bonuses_at_turn_start": "The Merchant's gold and the Architect's cards come unasked.",
    "scholar_returns_to_top": "The cards that the Scholar does not keep go on top of the deck.",
    "warlord_own_full_cost": "The Warlord pays 1 more to destroy a district of his own.",
    "killed_rank4_stays_hidden": "A killed rank 4 stays hidden, so the crown does not move.",
    "warlord_opponents_only": "The Warlord cannot strike his own city.",
    "trade_ignores_build_limit": "Trade districts use nobody's building limit.",
}


def switch_words(switch: str) -> str:
    return SWITCH_WORDS.get(switch, f"{switch.replace('_', ' ').capitalize()}.")


def rule_lines(options: GameOptions) -> list[str]:
    """The rules in force that a player must know, and that no card tells."""
    numbers = options.numbers
    latest = f", or else round {options.max_rounds}" if numbers.fixed_length else ""
    return [
        f"The last round is the one in which a city reaches {numbers.city_size} districts{latest}.",
        f"Gathering gives {numbers.gather_gold} gold, or one of {numbers.gather_cards} cards.",
        f"Besides its districts, the first complete city scores {numbers.first_bonus}, a later one "
        f"{numbers.completion_bonus}, and a city with all five types {numbers.types_bonus}.",
        *changed_rules(options),
    ]


def changed_rules(options: GameOptions) -> list[str]:
    changes = "; ".join(options.numbers.changes())
    return [f"House rules: {changes}."] * bool(changes) + [*map(switch_words, options.switches)]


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
        "uniques": [name for name in uniques if options.numbers.copies.get(name)],
        "rules": rule_lines(options),
        "changes": changed_rules(options),
        **{key: getattr(options.numbers, key) for key in (*RULES, "characters_each")},
    }
