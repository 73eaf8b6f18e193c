"""Alchemist: at the end of his turn, gets back the gold that he paid for builds."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import Character
from citadels_env.engine.codes import Happening
from citadels_env.engine.moves import gain_gold
from citadels_env.engine.state import State


@jit
def refund(g: State) -> None:
    if g.turn.character == Character.ALCHEMIST and g.turn.gold_spent:
        gain_gold(g, g.turn.seat, g.turn.gold_spent, Happening.REFUND)
