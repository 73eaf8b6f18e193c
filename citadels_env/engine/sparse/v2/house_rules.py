"""House rules as features. The printed game has none of them.

A number shows as one feature for each notch between it and the printed one. So a network that has trained on a bonus
of 6 and of 12 knows most of the features of a bonus of 9.
"""

import numpy as np

from citadels_env.compiling import Ints, bits, jit
from citadels_env.engine.cards import ALL_BASICS, BASICS, COPIES, COST, DISTRICTS, OF_TYPE, TYPES, mask_of
from citadels_env.engine.numbers import DIGITS
from citadels_env.engine.piles import SPARE_BITS, copies
from citadels_env.engine.sparse.layout import Part, put
from citadels_env.engine.sparse.v2 import layout as part
from citadels_env.engine.sparse.v2.layout import NOTCHES
from citadels_env.engine.state import State

_NOTCH_AT = np.array([1, 2, 3, 5, 8, 12, 16, 24], np.int64)  # distances from the printed number
_COST_DIGITS = np.array([mask_of(np.flatnonzero(COST >> digit & 1)) for digit in range(DIGITS)], np.int64)
_SPARES = sum(int(COPIES[district] - 1) << SPARE_BITS * district for district in range(BASICS))
_ALL_DISTRICTS = (1 << DISTRICTS) - 1


@jit
def _notches(out: Ints, n: int, table: Part, row: int, difference: int) -> int:
    for notch in range(NOTCHES):
        if abs(difference) < _NOTCH_AT[notch]:
            break
        n = put(out, n, table, row, notch + NOTCHES * (difference < 0))
    return n


@jit
def _has_printed_deck(g: State) -> bool:
    numbers, changed = g.numbers, 0
    for digit in range(DIGITS):
        changed |= numbers.cost.with_digit[digit] ^ _COST_DIGITS[digit]
        changed |= numbers.points.with_digit[digit] ^ _COST_DIGITS[digit]
    return changed == 0 and numbers.box.kinds == _ALL_DISTRICTS and numbers.box.spares == _SPARES


@jit
def _deck(g: State, out: Ints, n: int) -> int:
    """For each type, the change in its copies, and in the sums of its districts' costs and of their points."""
    for kind in range(TYPES):
        more = dearer = better = 0
        for district in bits(OF_TYPE[kind] & (ALL_BASICS | g.uniques)):
            more += copies(g.numbers.box, district) - COPIES[district]
            dearer += g.numbers.cost.of[district] - COST[district]
            better += g.numbers.points.of[district] - g.numbers.cost.of[district]
        n = _notches(out, n, part.DECK, 3 * kind, more)
        n = _notches(out, n, part.DECK, 3 * kind + 1, dearer)
        n = _notches(out, n, part.DECK, 3 * kind + 2, better)
    return n


@jit
def list_house_rules(g: State, out: Ints, n: int) -> int:
    rules = g.numbers
    n = _notches(out, n, part.RULE, 0, rules.starting_gold - 2)
    n = _notches(out, n, part.RULE, 1, rules.starting_cards - 4)
    n = _notches(out, n, part.RULE, 2, rules.gather_gold - 2)
    n = _notches(out, n, part.RULE, 3, rules.gather_cards - 2)
    n = _notches(out, n, part.RULE, 4, rules.city_size - (8 if g.players <= 3 else 7))
    n = _notches(out, n, part.RULE, 5, rules.first_bonus - 4)
    n = _notches(out, n, part.RULE, 6, rules.completion_bonus - 2)
    n = _notches(out, n, part.RULE, 7, rules.types_bonus - 3)
    n = _notches(out, n, part.RULE, 8, rules.warlord_discount - 1)
    n = put(out, n, part.RULE_SHAPE, 0, 0, rules.one_character)
    n = put(out, n, part.RULE_SHAPE, 0, 1, rules.fixed_length)
    return n if _has_printed_deck(g) else _deck(g, out, n)
