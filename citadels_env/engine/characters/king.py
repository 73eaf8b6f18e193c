"""King: takes the crown when revealed, even if bewitched, or at the end of the round if killed (R10)."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import Character
from citadels_env.engine.moves import take_crown
from citadels_env.engine.state import State
from citadels_env.engine.table import in_cast


@jit
def claim_crown(g: State, seat: int) -> None:
    if in_cast(g, Character.KING):
        take_crown(g, seat)
