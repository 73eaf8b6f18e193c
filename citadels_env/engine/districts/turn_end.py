"""Uniques that work at the end of their owner's turn (R27)."""

from citadels_env.compiling import jit
from citadels_env.engine.cards import District
from citadels_env.engine.cities import owns
from citadels_env.engine.codes import Happening
from citadels_env.engine.log import announce
from citadels_env.engine.moves import gain_cards, gain_gold
from citadels_env.engine.state import State

PARK_CARDS = 2


@jit
def poor_house(g: State, seat: int) -> None:
    """Poor House: a coin for an empty stash."""
    if owns(g, seat, District.POOR_HOUSE) and not g.gold[seat]:
        announce(g, Happening.USE_DISTRICT, seat, subject=District.POOR_HOUSE)
        gain_gold(g, seat, 1)


@jit
def park(g: State, seat: int) -> None:
    """Park: two cards for an empty hand."""
    if owns(g, seat, District.PARK) and not g.piles[seat].total:
        announce(g, Happening.USE_DISTRICT, seat, subject=District.PARK)
        gain_cards(g, seat, PARK_CARDS)
