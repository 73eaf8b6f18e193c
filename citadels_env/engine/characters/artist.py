"""Artist: puts a coin on each of up to two of his districts, which raises their cost for good (R23)."""

from citadels_env.compiling import jit
from citadels_env.engine.cities import standing
from citadels_env.engine.codes import Happening
from citadels_env.engine.log import announce
from citadels_env.engine.piles import add
from citadels_env.engine.state import State

USES = 2


@jit
def canvases(g: State) -> int:
    """The districts that he could beautify now."""
    return standing(g, g.turn.seat, False) if g.gold[g.turn.seat] else 0


@jit
def beautify(g: State, district: int) -> None:
    g.gold[g.turn.seat] -= 1
    add(g.beautified[g.turn.seat], district)
    announce(g, Happening.BEAUTIFY, g.turn.seat, subject=district)
