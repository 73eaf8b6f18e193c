"""Patrician: takes the crown as the King does, and has his income in cards."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import Character
from citadels_env.engine.moves import take_crown
from citadels_env.engine.state import State
from citadels_env.engine.table import in_cast


@jit
def claim_crown(g: State, seat: int) -> None:
    if in_cast(g, Character.PATRICIAN):
        take_crown(g, seat)


@jit
def income_is_cards(character: int) -> bool:
    return character == Character.PATRICIAN
