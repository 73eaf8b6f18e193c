"""Trader: trade districts use none of his building limit."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import OF_TYPE, Character, DistrictType
from citadels_env.engine.codes import Switch
from citadels_env.engine.state import State
from citadels_env.engine.table import switched_on


@jit
def outside_limit(g: State, character: int) -> int:
    if character == Character.TRADER or switched_on(g, Switch.TRADE_IGNORES_BUILD_LIMIT):
        return OF_TYPE[DistrictType.TRADE]
    return 0
