"""Assassin: names a character, whose holder stays silent and loses that turn."""

from citadels_env.compiling import jit
from citadels_env.engine.codes import Happening
from citadels_env.engine.log import announce
from citadels_env.engine.state import State


@jit
def kill(g: State, rank: int) -> None:
    g.now.killed = rank
    announce(g, Happening.KILL, g.turn.seat, subject=g.cast[rank])
