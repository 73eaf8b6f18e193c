"""Marshal: moves an opponent's cheap district into his own city, and gives them its cost (R21, R23)."""

from citadels_env.compiling import jit
from citadels_env.engine.cities import enter_city, leave_city
from citadels_env.engine.codes import Happening
from citadels_env.engine.log import announce
from citadels_env.engine.moves import give_gold
from citadels_env.engine.state import State

MAX_COST = 3


@jit
def seize(g: State, owner: int, district: int, beautified: bool, gold: int) -> None:
    announce(g, Happening.SEIZE, g.turn.seat, owner, district, beautified)
    give_gold(g, g.turn.seat, owner, gold)
    leave_city(g, owner, district, beautified)
    enter_city(g, g.turn.seat, district, beautified)
