"""Uniques that change gathering or income (R27, R28)."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import District
from citadels_env.engine.cities import owns
from citadels_env.engine.state import State


@jit
def gold_mine_bonus(g: State, seat: int) -> int:
    """Gold Mine: one more gold when gathering gold."""
    return owns(g, seat, District.GOLD_MINE)


@jit
def observatory_bonus(g: State, seat: int) -> int:
    """Observatory: one more card to choose from when gathering cards."""
    return owns(g, seat, District.OBSERVATORY)


@jit
def library_keeps_all(g: State, seat: int) -> bool:
    """Library: every gathered card is kept."""
    return owns(g, seat, District.LIBRARY)


@jit
def school_of_magic_bonus(g: State, seat: int) -> int:
    """School of Magic: counts as the type that brings income."""
    return owns(g, seat, District.SCHOOL_OF_MAGIC)
