"""Spy: names an opponent and a type, sees the hand, and for each match takes a coin and gains a card."""

from citadels_env.compiling import bit, jit
from citadels_env.engine.actions import NAME_TYPE
from citadels_env.engine.asking import ask, offer_each
from citadels_env.engine.cards import OF_TYPE, TYPES
from citadels_env.engine.codes import Decision, Happening
from citadels_env.engine.log import announce
from citadels_env.engine.moves import gain_cards, look_at_hand, take_gold
from citadels_env.engine.piles import count_among
from citadels_env.engine.state import State


@jit
def choose_seat(g: State, seat: int) -> None:
    g.pending.seat = seat
    ask(g, Decision.SPY_TYPE)


@jit
def offer_types(g: State) -> None:
    offer_each(g, NAME_TYPE, bit(TYPES) - 1)


@jit
def look(g: State, kind: int) -> None:
    seat, victim = g.turn.seat, g.pending.seat
    matches = count_among(g.piles[victim], OF_TYPE[kind])
    announce(g, Happening.SPY, seat, victim, kind, matches)
    look_at_hand(g, seat, victim)
    if matches:
        take_gold(g, seat, victim, min(matches, g.gold[victim]))
        gain_cards(g, seat, matches)
