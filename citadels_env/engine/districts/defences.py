"""Uniques that hinder the rank 8 ability (R21, R22)."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import District
from citadels_env.engine.cities import owns
from citadels_env.engine.state import State

KEEP = 1 << District.KEEP
"""Keep: rank 8 can neither destroy nor move it."""


@jit
def great_wall_surcharge(g: State, owner: int, district: int) -> int:
    """Great Wall: acting on any other district of its city costs rank 8 one more gold."""
    return owns(g, owner, District.GREAT_WALL) and district != District.GREAT_WALL
