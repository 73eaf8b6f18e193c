"""A person's choices in words, and why a card cannot be built. It is all read from their view."""

from collections.abc import Sequence
from typing import NamedTuple

from citadels_env import Action, Character, View
from citadels_env.bot_api import BUILD_LIMIT
from citadels_env.catalogue.cards import cards_for
from citadels_env.loop_api import MONUMENT_CITY_LIMIT
from citadels_env.render.questions import named_card, named_seat, naming_effect
from citadels_experiments.play.display.scenes import without_log
from citadels_experiments.play.display.words import action_words

_DETAILS = {
    "gather cards": "Draw cards to choose from.",
    "take income": "For the districts of your character's type.",
    "borrow": "Take what is missing from an opponent, for cards.",
    "pay framework": "Give up the Framework.",
    "pay district": "Give up one of your districts.",
    "pay cards": "Each card pays 1 gold.",
    "refuse": "If the threat is real, you lose all your gold.",
    "confiscate": "It goes to your city, and they get their gold back.",
}
_PRICED = ("gather gold", "take income", "take gold", "build", "target", "pay", "bribe", "use")
_WORLDS = 8


class ChoiceCard(NamedTuple):
    action: Action
    words: str
    card: str | None
    coin: bool
    """Whether the card is a beautified district."""
    seat: int | None
    detail: str
    gold: int
    """What it does to the player's gold, at worst."""


def choices(view: View, names: Sequence[str]) -> list[ChoiceCard]:
    bare = without_log(view)
    return [_choice(bare, action, names) for action in view.legal_actions()]


def _choice(view: View, action: Action, names: Sequence[str]) -> ChoiceCard:
    name = str(action)
    seat, card, detail = named_seat(name, view.seat, view.players), named_card(name), _DETAILS.get(name, "")
    if seat is not None:
        detail = f"{view.stashes[seat]} gold, {view.hand_sizes[seat]} in hand."
    elif card and not detail:
        detail = naming_effect(view, card) if name.startswith("name ") else cards_for(view.options)[card].text
    elif name == "end turn" and "take income" in map(str, view.legal_actions()):
        detail = "You have not taken your income."
    gold = _gold_change(view, action) if name.startswith(_PRICED) else 0
    return ChoiceCard(action, action_words(name, view.seat, names), card, "beautified" in name, seat, detail, gold)


def _gold_change(view: View, action: Action) -> int:
    """The move is tried in invented games, so it gives no secret away."""
    worlds = [view.sample_world(seed) for seed in range(_WORLDS)]
    for world in worlds:
        world.step(action)
    return int(min(world.stashes[view.seat] for world in worlds) - view.gold)


def obstacles(view: View) -> dict[str, str]:
    """When the player could start a build, or is asked to: the reason for each card that the engine does not offer."""
    if view.actor != view.seat or view.decision not in ("turn", "wizard_build"):
        return {}
    offered = set(map(str, view.legal_actions()))
    cards = view.hand if view.decision == "turn" else view.chosen
    return {card: _obstacle(view, card) for card in cards if f"build {card}" not in offered}


def _obstacle(view: View, card: str) -> str:
    """The most lasting reason comes first."""
    turn, city, facts = view.record.turn, view.cities[view.seat], cards_for(view.options)[card]
    character = Character(turn.character)
    if facts.number is None:
        return "It can never be built."
    if card == "monument" and len(city) >= MONUMENT_CITY_LIMIT:
        return "Your city is too large for it."
    if card in city and "quarry" not in city and character != Character.WIZARD:
        return "Your city has one already."
    if view.called == view.bewitched and not turn.resumed:
        return "You are bewitched, and may only gather."
    if character in (Character.WITCH, Character.NAVIGATOR):
        return f"The {character.name.title()} does not build."
    trades_freely = character == Character.TRADER or "trade_ignores_build_limit" in view.options.switches
    is_free = card == "stables" or view.decision == "wizard_build" or (facts.type == "trade" and trades_freely)
    if not is_free and turn.builds >= BUILD_LIMIT[character]:
        return "No builds left this turn."
    missing = facts.number - ("factory" in city and facts.type == "unique") - view.gold
    return f"You need {missing} more gold." if missing > 0 else "Gather first."
