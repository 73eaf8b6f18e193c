"""How much a seat likes each character, going by the open table alone.

A seat takes a character from its pack with a chance in proportion to exp(liking / 8). A liking is a weighted sum of
the facts in `describe`. The weights were fitted, by logistic regression, to 150,000 picks of the network v1 at
tables of every size and cast. They are part of the encoding, so they never change.
"""

import numpy as np

from citadels_env.compiling import Ints, bits, jit
from citadels_env.engine.cards import CHARACTERS
from citadels_env.engine.sparse.survey import Survey, income_from
from citadels_env.engine.state import State
from citadels_env.engine.table import opponents

FACTS = 16
_FITTED = (
    (  0,  -7,   4,   3,  -2,  10,   3,   2, -11,   1,   0,  -1,  -1,  -1,  31,  -2),  # assassin
    (  0,  16,   2,  -1,  -5,  -6,   2,   2,  -5,  -4,   0,   0,  -3,  -1,  34,  11),  # witch
    (  0,   1,   1,   2,   1,  10,   5,  -3,   7,  -2,   2,   1,   8,  -1,  -3,  10),  # magistrate
    (  0,  -8,   2,   1,  -1,   1,  -1,  -1,   9,  -1,   2,  -1,  -3,   3, -10,  -3),  # thief
    (  0,   1,  -2,   0,   1,   2,  -3,  -3,   4,   0,   0,   1,   1,   2,  -7,  -4),  # spy
    (  0,  10,   0,   0,  -7,  -2,  -1,  -2,   8,  -1,   0,  -1,   0,   1,  -5,  -2),  # blackmailer
    (  0,  -2,  -1,  -1,   7,   4,   0,   0,   0,  -3,   0,   2,  -4,   2,  -3,  -1),  # magician
    (  0,   8,   0,   0,   2,   0,   3,   0,   2,  -2,  -1,   0,   0,  -1,  -3,  -2),  # wizard
    (  0, -11,   0,   4,  -4,   5,   5,   0,  -2,   2,  -1,   0,   3,  -1, -13,   0),  # seer
    ( 10,  -3,  -1,  -1,   0,   0,  -3,   0,  -3,   7,   0,   0,   0,   2,   7,   6),  # king
    ( 11,  -3,  -1,  -2,   0,   5,  -1,   0,  -1,   7,   0,   0,  -1,   3,  -7,  -2),  # emperor
    (  9,   3,   0,  -2,   0,  -2,  -2,   1,  -9,   6,   0,   0,  -4,   1,   5,   2),  # patrician
    ( 12,  -9,   0,   0,   2,  -5,   1,   1,  -5,   1,   0,   1,  -5,  -3,  -2,   1),  # bishop
    ( 14,  -2,  -1,  -1,   2,   0,  -3,  -1,   1,   1,   0,   0,  -2,   1,  -6,   2),  # abbot
    ( 13, -15,  -1,   2,   6,   5,  -1,  -1,  -3,   0,   0,   0,   1,   0,  -7,   2),  # cardinal
    (  8,  -1,  -2,   0,   2,   1,  -2,  -1,  -1,  -1,   0,   0,   0,   1,  -3,   1),  # merchant
    (  0,  -4,   2,   1,  -7,   0,   1,   0,   4,  -2,  -1,  -1,  -3,   1,  -5,  -3),  # alchemist
    (  9, -14,   1,   3,   0,   0,  -2,   0,  -2,   1,   0,   0,  -2,  -2,  -4,   1),  # trader
    (  0,  10,   0,  -3,   2,  -1,   1,   1,   1,  -1,  -1,   0,   1,   1,   2,   1),  # architect
    (  0,   3,  -3,  -4,   0,  -8,  -4,   2,   1,  -5,   0,   1,  -8,   7,  -5,  -2),  # navigator
    (  0,   9,   0,  -2,   0,   3,   3,   2,  -1,  -1,   0,   0,   2,   0,  -3,  -2),  # scholar
    ( 10,   4,   0,   0,   0,  -7,   1,   3,   0,   1,   0,   0,  -5,  -5,   7,   0),  # warlord
    ( 12,  -2,   0,   0,   0,  -4,  -1,  -2,  -3,   1,   0,  -1,  14,  -2,  -1,   2),  # diplomat
    (  7,  12,  -1,   0,  -2, -10,  -1,   1,  11,  -4,   0,   0,   0,  -4,   4,  -2),  # marshal
    (  0,   0,   1,   1,   0,  -3,   1,   1,  -2,  -1,  -1,   0,   2,   0,   3,  -9),  # queen
    (  0,  -9,   3,   2,   1,   9,   2,   2,  -2,   0,   0,   0,   7,  -2, -21,  -9),  # artist
    (  0,  14,  -1,  -1,   1,  -6,  -2,  -2,   2,   0,   0,  -1,   3,  -3,  14,   4),  # tax_collector
)  # fmt: skip
_WIDEST = 48  # a liking, either way
_ODDS = np.array([round(2**16 * np.exp(liking / 8)) / 2**16 for liking in range(-_WIDEST, _WIDEST + 1)])
_WEIGHTS = np.zeros((CHARACTERS, FACTS), np.int64)  # A later character is liked for its income alone.
_WEIGHTS[:, 0], _WEIGHTS[: len(_FITTED)] = 6, _FITTED


@jit
def describe(g: State, survey: Survey, seat: int, facts: Ints) -> None:
    """The first fact, a character's income, is left for `appeal`."""
    richest = largest_hand = best_points = 0
    least_missing = 8
    for other in bits(opponents(g, seat)):
        richest, largest_hand = max(richest, g.gold[other]), max(largest_hand, g.piles[other].total)
        best_points, least_missing = max(best_points, survey.points[other]), min(least_missing, survey.missing[other])
    gold, cards, missing = g.gold[seat], g.piles[seat].total, survey.missing[seat]
    facts[0], facts[1], facts[2], facts[3] = 0, 1, min(gold, 6), min(cards, 5)
    facts[4], facts[5], facts[6] = cards == 0, missing == 1, 1 < missing <= 3 and gold >= missing
    facts[7] = max(-3, min((survey.points[seat] - best_points + 2) // 4, 2))
    facts[8], facts[9] = survey.place[seat] == 0, survey.place[seat] == g.players - 1
    facts[10], facts[11], facts[12] = min(richest, 6), min(largest_hand, 6), least_missing <= 1
    facts[13], facts[14], facts[15] = min(missing, 7) // 2, g.players <= 3, g.players >= 6


@jit
def appeal(g: State, survey: Survey, seat: int, facts: Ints, character: int) -> float:
    liking = _WEIGHTS[character, 0] * min(income_from(g, survey, seat, character), 4)
    for fact in range(FACTS):
        liking += _WEIGHTS[character, fact] * facts[fact]
    return _ODDS[max(0, min(liking + _WIDEST, 2 * _WIDEST))]
