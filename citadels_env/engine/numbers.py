"""The numbers that a game is played with: the printed ones, or what house rules made of them.

They are public data in the game, so games with different numbers run the same machine code.
"""

import numpy as np

from citadels_env.compiling import Record, bits, field, has_bit, jit, popcount
from citadels_env.engine.cards import DISTRICTS
from citadels_env.engine.piles import SPARE_BITS, SPARE_MASK, Pile

MAX_COST = 20
MAX_POINTS = 30
MAX_COPIES = 1 + SPARE_MASK  # of a basic district; a pile has room for one of each unique
MAX_CARDS = 127  # in a game
MAX_CITY_SIZE = 20
DIGITS = max(MAX_COST, MAX_POINTS).bit_length()


class PerDistrict(Record):
    """A small number for each district, held a second time as sets, so that a pile is summed without a loop over it."""

    of: list[int] = field(np.int8, DISTRICTS)
    with_digit: list[int] = field(np.int64, DIGITS)  # [digit] bits: the districts whose number has that binary digit


class Numbers(Record):
    """What most steps do not read comes first."""

    box: Pile = field(Pile)  # every copy of every district, of which a game leaves out some uniques
    cards_within: list[int] = field(np.int16, MAX_COST + 1)  # [gold] the cards of the 2016 box that it could build
    cost_within: list[int] = field(np.int16, MAX_COST + 1)  # [gold] the sum of their costs
    points: PerDistrict = field(PerDistrict)
    cost: PerDistrict = field(PerDistrict)
    starting_gold: int = field(np.int8)
    starting_cards: int = field(np.int8)
    gather_gold: int = field(np.int8)
    gather_cards: int = field(np.int8)
    city_size: int = field(np.int8)
    first_bonus: int = field(np.int8)
    completion_bonus: int = field(np.int8)
    types_bonus: int = field(np.int8)
    warlord_discount: int = field(np.int8)
    one_character: bool = field(np.bool_)  # for each player, at a table of two or three too
    fixed_length: bool = field(np.bool_)  # `max_rounds` is an ordinary end, and cuts nothing short


@jit
def sum_over(numbers: PerDistrict, pile: Pile) -> int:
    total = 0
    for digit in range(DIGITS):
        total += popcount(pile.kinds & numbers.with_digit[digit]) << digit
    for place in bits(pile.spares):
        total += numbers.of[place // SPARE_BITS] << place % SPARE_BITS
    return total


@jit
def at_most(numbers: PerDistrict, most: int) -> int:
    """The districts whose number is no more than `most`, which must not be negative."""
    districts, most = (1 << DISTRICTS) - 1, min(most, (1 << DIGITS) - 1)
    for digit in range(DIGITS):  # From the lowest digit up, so that each higher one overrules those before.
        without = ~numbers.with_digit[digit]
        districts = districts | without if has_bit(most, digit) else districts & without
    return districts & (1 << DISTRICTS) - 1
