"""The tokens of a legal action. Each function appends to a list of `n` facts, and returns its new length."""

from citadels_env.compiling import Code, Ints, bits, has_bit, jit, popcount
from citadels_env.engine.actions import ARGUMENT, GATHER_GOLD, TAKE_INCOME, VERB, Verb
from citadels_env.engine.cards import BUILD_LIMIT, RANK, TYPE, TYPES, mask_of
from citadels_env.engine.cities import cost_of, points_of
from citadels_env.engine.codes import Decision
from citadels_env.engine.piles import copies
from citadels_env.engine.rules import construction, resources, targeting
from citadels_env.engine.sparse import layout as part
from citadels_env.engine.sparse.layout import LEAD, put
from citadels_env.engine.sparse.survey import Survey, gold_from, income_from, reach
from citadels_env.engine.state import State
from citadels_env.engine.table import seat_after

MOST_TOKENS = 8  # of facts about one action

TAKING = mask_of((Decision.KEEP_CARD, Decision.SCHOLAR_CARD, Decision.WIZARD_CARD))


class Use(Code):
    """What an action does with the district that it names."""

    BUILD = 0
    TAKE = 1
    GIVE_UP = 2
    TARGET = 3


@jit
def _pick(g: State, survey: Survey, character: int, out: Ints, n: int) -> int:
    seat, rank, later = g.actor, RANK[character], 0
    income = income_from(g, survey, seat, character)
    for slot in range(g.now.slot + 1, g.now.slots):
        if g.now.slot_keeps[slot] and g.now.slot_seat[slot] != seat:
            later = max(later, income_from(g, survey, g.now.slot_seat[slot], character))
    theirs = income_from(g, survey, survey.leader, character)
    n = put(out, n, part.PICK_INCOME, rank, income)
    n = put(out, n, part.PICK_DENIES, 0, theirs, theirs > 0)
    n = put(out, n, part.PICK_DENIES, 1, later, later > 0)
    n = put(out, n, part.PICK_GOLD, rank, g.gold[seat])
    gold = g.gold[seat] + resources.gathered_gold(g, seat) + gold_from(g, survey, seat, character)
    return put(out, n, part.PICK_REACH, BUILD_LIMIT[character], reach(survey, gold))


@jit
def _name(g: State, survey: Survey, character: int, out: Ints, n: int) -> int:
    holders, richest, gold = survey.holders[RANK[character]], 0, 0
    n = put(out, n, part.NAME_WHERE, survey.whereabouts[RANK[character]], popcount(holders))
    for rival in bits(holders):
        standing = survey.standing[rival]
        n = put(out, n, part.NAME_HOLDER, standing, income_from(g, survey, rival, character), standing <= 3)
        richest, gold = max(richest, g.gold[rival]), gold + g.gold[rival]
    n = put(out, n, part.NAME_GOLD, 0, richest, holders != 0)
    return put(out, n, part.NAME_GOLD, 1, gold // max(1, popcount(holders)), holders != 0)


@jit
def _card(g: State, survey: Survey, use: int, district: int, price: int, out: Ints, n: int) -> int:
    seat, kind = g.actor, TYPE[district]
    n = put(out, n, part.CARD_PRICE, use, price)
    n = put(out, n, part.CARD_TYPE, TYPES * use + kind, survey.of_type[seat, kind])
    n = put(out, n, part.CARD_ADDS, use, popcount(survey.types[seat]), not has_bit(survey.types[seat], kind))
    n = put(out, n, part.CARD_SPARE, use, g.gold[seat] - price + 5)
    n = put(out, n, part.CARD_IDLE, use, 0, has_bit(construction.barred(g, seat), district))
    return put(
        out, n, part.CARD_IDLE, use, 1, copies(g.piles[seat], district) > (use == Use.BUILD or use == Use.GIVE_UP)
    )


@jit
def _build(g: State, survey: Survey, district: int, out: Ints, n: int) -> int:
    seat = g.actor
    n = _card(g, survey, Use.BUILD, district, construction.price(g, seat, district), out, n)
    lead = survey.points[seat] + points_of(g, district) - survey.best_points
    return put(out, n, part.BUILD_END, max(0, survey.missing[seat] - 1), lead + 8, survey.missing[seat] <= 3)


@jit
def _target(g: State, survey: Survey, district: int, beautified: bool, out: Ints, n: int) -> int:
    is_attack = g.decision == Decision.RANK8_DISTRICT
    owner = g.pending.seat if is_attack or g.decision == Decision.ARMORY_DISTRICT else g.actor
    price = targeting.price(g, owner, district, beautified) if is_attack else cost_of(g, district, beautified)
    n = _card(g, survey, Use.TARGET, district, price, out, n)
    types = popcount(survey.types[owner]) if survey.of_type[owner, TYPE[district]] == 1 else 0
    return put(out, n, part.TARGET_HURTS, points_of(g, district) + beautified, types)


@jit
def _seat(g: State, survey: Survey, other: int, out: Ints, n: int) -> int:
    n = put(out, n, part.SEAT_STANDING, survey.standing[other], has_bit(survey.hiding, other))
    n = put(out, n, part.SEAT_FACT, 0, g.gold[other])
    n = put(out, n, part.SEAT_FACT, 1, g.piles[other].total)
    n = put(out, n, part.SEAT_FACT, 2, survey.missing[other])
    n = put(out, n, part.SEAT_FACT, 3, survey.cheapest[other])
    n = put(out, n, part.SEAT_FACT, 4, survey.place[other])
    return put(out, n, part.SEAT_AHEAD, 0, (survey.points[other] - survey.points[g.actor] + LEAD) // 2)


@jit
def _gain(g: State, survey: Survey, gold: int, out: Ints, n: int) -> int:
    return put(out, n, part.GAIN, reach(survey, g.gold[g.actor]), reach(survey, g.gold[g.actor] + gold))


@jit
def list_facts(g: State, survey: Survey, action: int, out: Ints, n: int) -> int:
    verb, argument = VERB[action], ARGUMENT[action]
    if verb == Verb.PICK or verb == Verb.DISCARD:
        return _pick(g, survey, argument, out, n)
    if verb == Verb.NAME:
        return _name(g, survey, argument, out, n)
    if verb == Verb.BUILD:
        return _build(g, survey, argument, out, n)
    if verb == Verb.CHOOSE:
        use = Use.TAKE if has_bit(TAKING, g.decision) else Use.GIVE_UP
        return _card(g, survey, use, argument, construction.price(g, g.actor, argument), out, n)
    if verb == Verb.TARGET or verb == Verb.TARGET_BEAUTIFIED:
        return _target(g, survey, argument, verb == Verb.TARGET_BEAUTIFIED, out, n)
    if verb == Verb.SEAT:
        return _seat(g, survey, seat_after(g, g.actor, argument), out, n)
    if action == GATHER_GOLD:
        return _gain(g, survey, resources.gathered_gold(g, g.actor), out, n)
    if action == TAKE_INCOME and not resources.income_is_cards(g, g.turn.character):
        return _gain(g, survey, income_from(g, survey, g.actor, g.turn.character), out, n)
    return n
