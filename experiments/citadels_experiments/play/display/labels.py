"""What a button says: an action as the deed that it is at this decision, such as "Kill the King"."""

from collections.abc import Sequence

from citadels_env import View
from citadels_env.catalogue.cards import CARDS
from citadels_env.render.questions import named_card, named_seat

_AT_A_SEAT = {
    "theater_seat": "Swap with",
    "spy_seat": "Spy on",
    "magician": "Swap hands with",
    "wizard_seat": "See the hand of",
    "emperor_seat": "Crown",
    "abbot_seat": "Take a coin from",
    "cardinal_seat": "Borrow from",
    "rank8_seat": "Aim at",
    "armory_seat": "Aim at",
}
_WITH_A_CARD = {
    "theater_character": "Give",
    "keep_card": "Keep",
    "scholar_card": "Keep",
    "necropolis_district": "Give up",
    "thieves_den_card": "Pay with",
    "decoy_warrant": "Mark",
    "decoy_threat": "Threaten",
    "magician": "Discard",
    "wizard_card": "Take",
    "seer_card": "Give",
    "cardinal_card": "Give",
    "diplomat_own_district": "Give",
    "artist_district": "Beautify",
    "armory_district": "Destroy",
    "laboratory_card": "Discard",
    "museum_card": "Tuck away",
}
_BY_CHARACTER = {
    "assassin": "Kill",
    "witch": "Bewitch",
    "magistrate": "Sign for",
    "thief": "Rob",
    "blackmailer": "Threaten",
    "warlord": "Destroy",
    "marshal": "Seize",
    "diplomat": "Take",
}
_PLAIN = {
    "pay gold": "Pay in gold",
    "pay cards": "Pay with cards",
    "pay framework": "Pay with the Framework",
    "pay district": "Pay with a district",
    "reveal threat": "Turn it over",
}


def verb(view: View, action: str) -> str:
    """What the action does to the card or the seat that it names."""
    first = action.partition(" ")[0]
    if first == "seat":
        return _AT_A_SEAT.get(view.decision, "Choose")
    if first in ("name", "choose", "target"):
        return _WITH_A_CARD.get(view.decision) or _BY_CHARACTER.get(view.called or "", "Choose")
    return first.capitalize()


def label(view: View, action: str, names: Sequence[str]) -> str:
    if action in _PLAIN:
        return _PLAIN[action]
    if (seat := named_seat(action, view.seat, view.players)) is not None:
        return f"{verb(view, action)} {'your own city' if seat == view.seat else names[seat]}"
    if card := named_card(action):
        return f"{verb(view, action)} the {'beautified ' * ('beautified' in action)}{CARDS[card].title}"
    return f"Look for {action.removeprefix('type ')}" if action.startswith("type ") else action.capitalize()
