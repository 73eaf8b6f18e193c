"""The tokens that `sparse_v2` adds. Each function appends to a list of `n` facts, and returns its new length."""

from citadels_env.compiling import Code, Ints, bit, bits, has_bit, jit
from citadels_env.engine.actions import ARGUMENT, END_TURN, GATHER_CARDS, VERB, Verb
from citadels_env.engine.cards import FIRST_RANK, RANK
from citadels_env.engine.cities import points_of
from citadels_env.engine.codes import Decision
from citadels_env.engine.rules import construction, resources, targeting
from citadels_env.engine.sparse.layout import put
from citadels_env.engine.sparse.survey import Survey, income_from
from citadels_env.engine.sparse.tokens import TAKING
from citadels_env.engine.sparse.v2 import layout as part
from citadels_env.engine.sparse.v2.draft import chance_among, tenths
from citadels_env.engine.sparse.v2.features import put_outlook, rivals_lead
from citadels_env.engine.sparse.v2.prospects import (
    MOST_CARDS,
    Prospects,
    add_card,
    best_plan,
    builds_of,
    ending_with,
    gain_of,
    plan_as,
    worth_of,
)
from citadels_env.engine.state import State
from citadels_env.engine.table import opponents, seat_after

MOST_ADDED_TOKENS = 8  # of facts about one action
_THIEF_RANK = 2


class MoveKind(Code):
    """One that changes what the observer can build in this turn."""

    BUILD = 0
    GATHER_CARDS = 1
    END_TURN = 2
    TAKE_CARD = 3
    ATTACK = 4


@jit
def _pick(g: State, survey: Survey, found: Prospects, character: int, out: Ints, n: int) -> int:
    seat, rank, rivals = g.actor, RANK[character], opponents(g, g.actor)
    plan, earlier = plan_as(g, seat, survey, found, character), 0.0
    n = put(out, n, part.PICK_PLAN, builds_of(plan), gain_of(plan))
    n = put_outlook(g, seat, survey, found, plan, part.PICK_OUTLOOK, out, n)
    for lower in bits(g.ranks & bit(rank) - 1):
        earlier += chance_among(found, found.finishers, lower)
    completes = survey.missing[seat] <= builds_of(plan)
    n = put(out, n, part.PICK_FIRST, completes, tenths(earlier), found.finishers != 0)
    killer, thief = chance_among(found, rivals, FIRST_RANK), chance_among(found, rivals, _THIEF_RANK)
    n = put(out, n, part.PICK_RISK, int(3.99 * killer), tenths(found.expected[rank]), rank > FIRST_RANK and killer > 0)
    robbed = int(7.99 * thief * found.expected[rank])
    n = put(out, n, part.PICK_LOSS, robbed, g.gold[seat], rank > _THIEF_RANK and thief > 0)
    taken = chance_among(found, rivals, rank)
    n = put(out, n, part.PICK_TAKEN, 0, tenths(taken), taken > 0)
    n = put(out, n, part.PICK_TAKEN, 1, tenths(found.odds[survey.leader, rank]), found.odds[survey.leader, rank] > 0)
    taken = chance_among(found, found.finishers, rank)
    return put(out, n, part.PICK_TAKEN, 2, tenths(taken), taken > 0)


@jit
def _name(g: State, survey: Survey, found: Prospects, character: int, out: Ints, n: int) -> int:
    rank, rivals, gold, income = RANK[character], opponents(g, g.actor), 0.0, 0.0
    n = put(out, n, part.NAME_CHANCE, 0, tenths(chance_among(found, rivals, rank)))
    for rival in bits(rivals):
        chance, standing = found.odds[rival, rank], survey.standing[rival]
        n = put(out, n, part.NAME_CHANCE, standing, tenths(chance), chance > 0 and standing <= 3)
        gold, income = gold + chance * g.gold[rival], income + chance * income_from(g, survey, rival, character)
    chance = chance_among(found, found.finishers, rank)
    n = put(out, n, part.NAME_CHANCE, 4, tenths(chance), chance > 0)
    n = put(out, n, part.NAME_YIELD, 0, tenths(gold / 5), gold > 0)
    return put(out, n, part.NAME_YIELD, 1, tenths(income / 5), income > 0)


@jit
def _move(g: State, survey: Survey, found: Prospects, move: int, plan: int, out: Ints, n: int) -> int:
    n = put(out, n, part.MOVE_COST, move, gain_of(plan) - gain_of(found.plan) + 5)
    if ending_with(g, g.actor, survey, found, plan):
        n = put_outlook(g, g.actor, survey, found, plan, part.MOVE_OUTLOOK, out, n)
    return n


@jit
def _card_points(g: State, district: int, out: Ints, n: int) -> int:
    surplus = worth_of(g, g.actor, district) - construction.price(g, g.actor, district)
    return put(out, n, part.CARD_POINTS, 0, surplus + 3, surplus != 0)


@jit
def _build(g: State, survey: Survey, found: Prospects, district: int, out: Ints, n: int) -> int:
    for card in range(found.cards):
        if found.district[card] == district:
            plan = best_plan(g, g.actor, survey, found, found.gold, found.builds, card)
            n = _move(g, survey, found, MoveKind.BUILD, plan, out, n)
    return _card_points(g, district, out, n)


@jit
def _take(g: State, survey: Survey, found: Prospects, district: int, out: Ints, n: int) -> int:
    seat, plan = g.actor, found.plan
    if not has_bit(survey.usable | construction.barred(g, seat), district):
        add_card(g, seat, district, found)
        plan = best_plan(g, seat, survey, found, found.gold, found.builds, MOST_CARDS)
        found.cards -= 1
    return _card_points(g, district, out, _move(g, survey, found, MoveKind.TAKE_CARD, plan, out, n))


@jit
def _seat(g: State, survey: Survey, found: Prospects, other: int, loss: int, out: Ints, n: int) -> int:
    if other == g.actor:
        return n
    return put(out, n, part.SEAT_OUTLOOK, found.ending[other], rivals_lead(g.actor, other, survey, found) - loss)


@jit
def _attack(g: State, survey: Survey, found: Prospects, district: int, beautified: bool, out: Ints, n: int) -> int:
    gold = found.gold - targeting.price(g, g.pending.seat, district, beautified)
    plan = best_plan(g, g.actor, survey, found, gold, found.builds, MOST_CARDS)
    n = _move(g, survey, found, MoveKind.ATTACK, plan, out, n)
    return _seat(g, survey, found, g.pending.seat, points_of(g, district) + beautified, out, n)


@jit
def list_added_facts(g: State, survey: Survey, found: Prospects, action: int, out: Ints, n: int) -> int:
    verb, argument = VERB[action], ARGUMENT[action]
    if verb == Verb.PICK or verb == Verb.DISCARD:
        return _pick(g, survey, found, argument, out, n)
    if verb == Verb.NAME:
        return _name(g, survey, found, argument, out, n)
    if verb == Verb.BUILD:
        return _build(g, survey, found, argument, out, n)
    if verb == Verb.CHOOSE and has_bit(TAKING, g.decision):
        return _take(g, survey, found, argument, out, n)
    if verb == Verb.SEAT:
        return _seat(g, survey, found, seat_after(g, g.actor, argument), 0, out, n)
    if g.decision == Decision.RANK8_DISTRICT:
        return _attack(g, survey, found, argument, verb == Verb.TARGET_BEAUTIFIED, out, n)
    if action == GATHER_CARDS:
        gold = found.gold - resources.gathered_gold(g, g.actor)
        plan = best_plan(g, g.actor, survey, found, gold, found.builds, MOST_CARDS)
        return _move(g, survey, found, MoveKind.GATHER_CARDS, plan, out, n)
    return _move(g, survey, found, MoveKind.END_TURN, 0, out, n) if action == END_TURN else n
