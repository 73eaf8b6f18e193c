"""Bishop: for the rest of the round, another player's rank 8 cannot touch his city (R22)."""

from citadels_env.compiling import bit, has_bit, jit
from citadels_env.engine.cards import Character
from citadels_env.engine.state import State


@jit
def protect(g: State) -> None:
    if g.turn.character == Character.BISHOP:
        g.now.protected |= bit(g.turn.seat)


@jit
def shields(g: State, owner: int) -> bool:
    return has_bit(g.now.protected, owner) and owner != g.turn.seat
