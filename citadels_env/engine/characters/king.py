"""King: takes the crown when revealed, even if bewitched, or at the end of the round if killed (R10)."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import CROWN_RANK, Character
from citadels_env.engine.moves import take_crown
from citadels_env.engine.state import State


@jit
def claim_crown(g: State, seat: int) -> None:
    if g.cast[CROWN_RANK] == Character.KING:
        take_crown(g, seat)
