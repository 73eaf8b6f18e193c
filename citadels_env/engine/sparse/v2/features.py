"""The features that `sparse_v2` adds. Each function appends to a list of `n` facts, and returns its new length."""

from citadels_env.compiling import Ints, bit, bits, jit, lowest
from citadels_env.engine.sparse.layout import Part, put
from citadels_env.engine.sparse.survey import Survey
from citadels_env.engine.sparse.v2 import layout as part
from citadels_env.engine.sparse.v2.draft import chance_among, tenths
from citadels_env.engine.sparse.v2.layout import MARGIN
from citadels_env.engine.sparse.v2.prospects import Prospects, builds_of, ending_with, gain_of
from citadels_env.engine.state import State
from citadels_env.engine.table import opponents

_PROBABLE = 4  # tenths


@jit
def put_outlook(
    g: State, seat: int, survey: Survey, found: Prospects, plan: int, table: Part, out: Ints, n: int
) -> int:
    lead = survey.points[seat] + gain_of(plan) - found.best_points
    return put(out, n, table, ending_with(g, seat, survey, found, plan), lead + MARGIN)


@jit
def rivals_lead(seat: int, rival: int, survey: Survey, found: Prospects) -> int:
    return found.points[rival] - survey.points[seat] - gain_of(found.plan) + MARGIN


@jit
def _price_of_cheapest(hand: Prospects, count: int) -> int:
    total, left = 0, bit(hand.cards) - 1
    for _ in range(min(count, hand.cards)):
        cheapest = lowest(left)
        for card in bits(left):
            cheapest = card if hand.price[card] < hand.price[cheapest] else cheapest
        total, left = total + hand.price[cheapest], left ^ bit(cheapest)
    return total


@jit
def list_prospects(g: State, seat: int, survey: Survey, found: Prospects, out: Ints, n: int) -> int:
    missing, richest, gold, largest_hand = survey.missing[seat], 0, 0, 0
    n = put_outlook(g, seat, survey, found, found.plan, part.OUTLOOK, out, n)
    n = put(out, n, part.PLAN, max(0, missing - builds_of(found.plan)), gain_of(found.plan))
    short = _price_of_cheapest(found, missing) - found.gold
    n = put(out, n, part.TO_FINISH, max(0, missing - found.cards), (short + 1) // 2)
    for rival in bits(opponents(g, seat)):
        standing, cards = survey.standing[rival], g.piles[rival].total
        row = 4 * (standing - 1) + found.ending[rival]
        n = put(out, n, part.RIVAL_OUTLOOK, row, rivals_lead(seat, rival, survey, found), standing <= 3)
        n = put(out, n, part.RIVAL_CARDS, standing, cards - survey.missing[rival] + 4, survey.missing[rival] <= 4)
        richest, gold, largest_hand = max(richest, g.gold[rival]), gold + g.gold[rival], max(largest_hand, cards)
    n = put(out, n, part.MOST, 0, richest)
    n = put(out, n, part.MOST, 1, gold // (g.players - 1))
    return put(out, n, part.MOST, 2, largest_hand)


@jit
def list_odds(g: State, seat: int, survey: Survey, found: Prospects, out: Ints, n: int) -> int:
    for rank in bits(g.ranks & ~g.now.face_up):
        n = put(out, n, part.IN_PLAY, rank, tenths(chance_among(found, opponents(g, seat), rank)))
        for rival in bits(opponents(g, seat)):
            standing = survey.standing[rival]
            n = put(
                out, n, part.PROBABLE, standing, rank, standing <= 3 and tenths(found.odds[rival, rank]) >= _PROBABLE
            )
    return n
