"""Wizard: sees a hand and takes a card, which he may build at once outside his limit. He may build duplicates (R8)."""

from citadels_env.compiling import jit
from citadels_env.engine.actions import CHOOSE
from citadels_env.engine.asking import ask, offer_each
from citadels_env.engine.cards import Character
from citadels_env.engine.codes import Decision
from citadels_env.engine.moves import look_at_hand, take_card
from citadels_env.engine.piles import add
from citadels_env.engine.state import State


@jit
def allows_duplicates(g: State) -> bool:
    return g.turn.character == Character.WIZARD


@jit
def look(g: State, victim: int) -> None:
    g.pending.seat = victim
    look_at_hand(g, g.turn.seat, victim)
    ask(g, Decision.WIZARD_CARD)


@jit
def offer_cards(g: State) -> None:
    offer_each(g, CHOOSE, g.known[g.actor, g.pending.seat].kinds)


@jit
def take(g: State, district: int) -> None:
    """He is then asked whether to build even if he cannot, since not asking would hint at the card (R32)."""
    take_card(g, g.turn.seat, g.pending.seat, district)
    add(g.chosen, district)
    ask(g, Decision.WIZARD_BUILD)
