"""A rough forecast of this round: what the observer can build, what each rival may, and who would then be ahead.

Most games turn on the sums of their last two rounds, and a network is slow to learn sums.
"""

from typing import Any

import numpy as np

from citadels_env.compiling import Code, Record, bit, bits, field, has_bit, jit, popcount
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import ALL_UNIQUES, BUILD_LIMIT, RANKS, TYPE, TYPES, Character, District, DistrictType
from citadels_env.engine.characters import navigator
from citadels_env.engine.cities import is_completed, owns, points_of
from citadels_env.engine.districts import gathering, points
from citadels_env.engine.rules import construction, resources
from citadels_env.engine.sparse.survey import Survey, gold_from
from citadels_env.engine.state import State
from citadels_env.engine.table import characters_each, opponents

MOST_CARDS = 12  # of a hand, that plans choose from
_MOST_BUILDS = 3
_DEAREST_HOPE = 5  # the points of a card in a rival's hand


class Nearness(Code):
    """How near a seat, or the table, is to ending the game in this round."""

    NOT_YET = 0
    POSSIBLE = 1  # with several builds
    LIKELY = 2  # with one
    COMPLETE = 3
    OWN = 4  # the observer's plan completes its city


class Prospects(Record):
    cards: int = field(np.int64)  # usable ones in hand
    district: list[int] = field(np.int32, MOST_CARDS + 1)
    price: list[int] = field(np.int32, MOST_CARDS + 1)
    worth: list[int] = field(np.int32, MOST_CARDS + 1)
    gold: int = field(np.int64)  # that the observer will have to spend in this round
    builds: int = field(np.int64)  # that it has left
    plan: int = field(np.int64)  # the best use of those
    points: list[int] = field(np.int32, MAX_SEATS)  # that each rival may have when the round ends
    ending: list[int] = field(np.int32, MAX_SEATS)
    best_points: int = field(np.int64)  # among the rivals
    nearest_ending: int = field(np.int64)
    finishers: int = field(np.int64)  # bits: the rivals that need one build, and have a turn to come
    odds: Any = field(np.float64, MAX_SEATS, RANKS)  # in the draft and when naming: see `draft.py`
    expected: Any = field(np.float64, RANKS)


@jit
def builds_of(plan: int) -> int:
    """A plan is one number, and the better of two is the greater."""
    return plan & 3


@jit
def gain_of(plan: int) -> int:
    return plan >> 2


@jit
def worth_of(g: State, seat: int, district: int) -> int:
    """Its points, with its own bonus as the city stands."""
    is_unique = TYPE[district] == DistrictType.UNIQUE
    return points_of(g, district) + (points.bonus(g, seat, district, DistrictType.UNIQUE) if is_unique else 0)


@jit
def _has_all_types(g: State, seat: int, types: int) -> bool:
    """The Haunted Quarter can stand for a type that is missing, if the city has another unique."""
    has_stand_in = owns(g, seat, District.HAUNTED_QUARTER) and popcount(g.city[seat].kinds & ALL_UNIQUES) > 1
    return popcount(types) + has_stand_in >= TYPES


@jit
def _completion_bonus(g: State) -> int:
    return g.numbers.completion_bonus if g.completed else g.numbers.first_bonus


@jit
def _plan(g: State, seat: int, survey: Survey, builds: int, worth: int, types: int) -> int:
    worth += g.numbers.types_bonus * (_has_all_types(g, seat, types) > _has_all_types(g, seat, survey.types[seat]))
    worth += _completion_bonus(g) * (0 < survey.missing[seat] <= builds)
    return worth << 2 | builds


@jit
def best_plan(g: State, seat: int, survey: Survey, hand: Prospects, gold: int, builds: int, forced: int) -> int:
    """The most points that this gold and these builds make. Unless it is MOST_CARDS, the card `forced` is built."""
    best, types, worth, made = 0, survey.types[seat], 0, 0
    if forced != MOST_CARDS:
        gold, worth, made = gold - hand.price[forced], hand.worth[forced], 1
        types |= bit(TYPE[hand.district[forced]])
        best = _plan(g, seat, survey, made, worth, types)
    builds = min(builds, _MOST_BUILDS)
    for a in range(hand.cards if builds > made else 0):
        if a != forced and hand.price[a] <= gold:
            with_a = types | bit(TYPE[hand.district[a]])
            best = max(best, _plan(g, seat, survey, made + 1, worth + hand.worth[a], with_a))
            for b in range(a if builds > made + 1 else 0):
                if b != forced and hand.price[a] + hand.price[b] <= gold:
                    with_b, of_two = with_a | bit(TYPE[hand.district[b]]), worth + hand.worth[a] + hand.worth[b]
                    best = max(best, _plan(g, seat, survey, made + 2, of_two, with_b))
                    for c in range(b if builds > made + 2 else 0):
                        if hand.price[a] + hand.price[b] + hand.price[c] <= gold:
                            with_c = with_b | bit(TYPE[hand.district[c]])
                            best = max(best, _plan(g, seat, survey, made + 3, of_two + hand.worth[c], with_c))
    return best


@jit
def add_card(g: State, seat: int, district: int, hand: Prospects) -> None:
    hand.district[hand.cards], hand.price[hand.cards] = district, construction.price(g, seat, district)
    hand.worth[hand.cards] = worth_of(g, seat, district)
    hand.cards += 1


@jit
def plan_as(g: State, seat: int, survey: Survey, hand: Prospects, character: int) -> int:
    """For a whole turn, in which the seat gathers gold."""
    gold = g.gold[seat] + resources.gathered_gold(g, seat) + gold_from(g, survey, seat, character)
    return best_plan(
        g, seat, survey, hand, gold + (character == Character.MERCHANT), BUILD_LIMIT[character], MOST_CARDS
    )


@jit
def has_turn_to_come(g: State, seat: int, survey: Survey) -> bool:
    return has_bit(survey.hiding, seat) or (g.turn.seat == seat and g.turn.builds == 0)


@jit
def _best_income(g: State, survey: Survey, seat: int) -> int:
    most = 0
    for kind in range(DistrictType.UNIQUE):
        most = max(most, survey.of_type[seat, kind])
    return most + gathering.school_of_magic_bonus(g, seat)


@jit
def _foresee_own(g: State, seat: int, survey: Survey, hand: Prospects) -> None:
    turn, hand.cards, hand.gold, hand.builds = g.turn, 0, g.gold[seat], 0
    for district in bits(survey.usable):
        if hand.cards < MOST_CARDS - 1:
            add_card(g, seat, district, hand)
    if turn.seat == seat:
        hand.gold += 0 if turn.gathered else resources.gathered_gold(g, seat)
        hand.gold += 0 if turn.took_income else gold_from(g, survey, seat, turn.character)
        hand.gold += turn.character == Character.MERCHANT and turn.ability_uses == 0
        hand.builds = 0 if navigator.bans_building(g) else max(0, BUILD_LIMIT[turn.character] - turn.builds)
    elif has_bit(survey.hiding, seat):
        hand.gold, hand.builds = hand.gold + resources.gathered_gold(g, seat), 1
    hand.plan = best_plan(g, seat, survey, hand, hand.gold, hand.builds, MOST_CARDS)


@jit
def _most_builds(g: State, survey: Survey) -> int:
    """That a rival may make in the rest of this round."""
    most = characters_each(g)
    for rank in bits(g.ranks):
        if survey.holders[rank] or not g.now.called:
            most = max(most, BUILD_LIMIT[g.cast[rank]] * (not has_bit(g.now.face_up, rank)) + characters_each(g) - 1)
    return most


@jit
def _foresee_rival(g: State, rival: int, survey: Survey, most_builds: int, found: Prospects) -> None:
    missing, cards, gain = survey.missing[rival], g.piles[rival].total, 0
    ending: int = Nearness.COMPLETE if is_completed(g, rival) else Nearness.NOT_YET
    if has_turn_to_come(g, rival, survey):
        gold = g.gold[rival] + _best_income(g, survey, rival) + (resources.gathered_gold(g, rival) if cards else 0)
        gain = min(gold, _DEAREST_HOPE) + g.numbers.types_bonus * (popcount(survey.types[rival]) == TYPES - 1) // 3
        if missing == 1 and gold:
            ending, gain = Nearness.LIKELY, gain + _completion_bonus(g)
        elif 1 < missing <= most_builds and g.gold[rival] + resources.gathered_gold(g, rival) >= 2 * missing:
            ending = Nearness.POSSIBLE
    found.points[rival], found.ending[rival] = survey.points[rival] + gain, ending
    found.best_points, found.nearest_ending = (
        max(found.best_points, found.points[rival]),
        max(found.nearest_ending, ending),
    )
    found.finishers |= (ending == Nearness.LIKELY) << rival


@jit
def foresee(g: State, seat: int, survey: Survey, found: Prospects) -> None:
    _foresee_own(g, seat, survey, found)
    found.best_points = found.nearest_ending = found.finishers = 0
    most_builds = _most_builds(g, survey)
    for rival in bits(opponents(g, seat)):
        _foresee_rival(g, rival, survey, most_builds, found)


@jit
def ending_with(g: State, seat: int, survey: Survey, found: Prospects, plan: int) -> int:
    if survey.missing[seat] <= builds_of(plan):
        return Nearness.OWN
    return Nearness.COMPLETE if g.round_number >= g.max_rounds else found.nearest_ending
