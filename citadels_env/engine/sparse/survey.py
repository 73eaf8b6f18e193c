"""What follows from a view, worked out once for features and tokens alike."""

from typing import Any

import numpy as np

from citadels_env.compiling import Record, bit, bits, field, has_bit, highest, jit, popcount
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import INCOME_TYPE, NO_TYPE, OF_TYPE, RANKS, TYPES
from citadels_env.engine.districts import gathering, points
from citadels_env.engine.numbers import DIGITS
from citadels_env.engine.piles import count_among
from citadels_env.engine.rules import completion, construction, resources, scoring
from citadels_env.engine.sparse.layout import Whereabouts
from citadels_env.engine.state import State
from citadels_env.engine.table import characters_each, offset_between, opponents

_DEAREST = 40  # above any price, and within the bits of an integer
_NO_RIVAL = -(2**31)  # below any strength


class Survey(Record):
    points: list[int] = field(np.int32, MAX_SEATS)  # those that the observer can see
    missing: list[int] = field(np.int32, MAX_SEATS)  # districts, until the city is complete
    types: list[int] = field(np.int32, MAX_SEATS)  # bits
    of_type: Any = field(np.int32, MAX_SEATS, TYPES)  # districts in the city
    cheapest: list[int] = field(np.int32, MAX_SEATS)  # the lowest cost in the city
    place: list[int] = field(np.int32, MAX_SEATS)  # in this round's draft
    strength: list[int] = field(np.int32, MAX_SEATS)
    standing: list[int] = field(np.int32, MAX_SEATS)  # 0 for the observer, 1 for its strongest rival, and so on
    leader: int = field(np.int64)  # the seat of that rival
    hiding: int = field(np.int64)  # bits: the seats that have a character still to show
    best_points: int = field(np.int64)  # among the rivals
    least_missing: int = field(np.int64)  # among the rivals
    usable: int = field(np.int64)  # bits: the districts in hand that the observer's city can take
    prices: int = field(np.int64)  # bits: 1 + the price of each
    whereabouts: list[int] = field(np.int32, RANKS)
    holders: list[int] = field(np.int32, RANKS)  # bits: the rivals that may hold the rank unseen


@jit
def income_from(g: State, survey: Survey, seat: int, character: int) -> int:
    kind = INCOME_TYPE[character]
    return 0 if kind == NO_TYPE else survey.of_type[seat, kind] + gathering.school_of_magic_bonus(g, seat)


@jit
def gold_from(g: State, survey: Survey, seat: int, character: int) -> int:
    """A character's income, if that is gold."""
    return 0 if resources.income_is_cards(g, character) else income_from(g, survey, seat, character)


@jit
def reach(survey: Survey, gold: int) -> int:
    """1 + the highest price in hand that this gold pays, or 0."""
    return highest(survey.prices & (bit(min(gold, _DEAREST) + 2) - 1) | 1)


@jit
def _least_cost(g: State, districts: int) -> int:
    """Found a binary digit at a time, with no loop to mispredict. For no districts, it is the highest there can be."""
    least = 0
    for digit in range(DIGITS - 1, -1, -1):
        cheaper = districts & ~g.numbers.cost.with_digit[digit]
        least, districts = 2 * least + (cheaper == 0), cheaper if cheaper else districts
    return least


@jit
def _survey_city(g: State, seat: int, owner: int, survey: Survey) -> None:
    unseen = 0 if owner == seat else points.secret_vault(g, owner)
    survey.points[owner] = scoring.score(g, owner) - unseen
    survey.missing[owner] = completion.missing(g, owner)
    types = 0
    for kind in range(TYPES):
        survey.of_type[owner, kind] = count = count_among(g.city[owner], OF_TYPE[kind])
        types |= (count > 0) << kind
    survey.types[owner], survey.cheapest[owner] = types, _least_cost(g, g.city[owner].kinds)
    survey.place[owner] = offset_between(g, g.now.slot_seat[1] if g.now.drafted else g.crown, owner)
    survey.hiding |= (popcount(g.now.revealed[owner]) < characters_each(g)) << owner


@jit
def _strength(g: State, seat: int, rival: int, survey: Survey) -> int:
    """Roughly how near a rival is to winning. No two are equal."""
    rough = 2 * survey.points[rival] - 3 * survey.missing[rival] + g.gold[rival] + min(g.piles[rival].total, 2)
    return rough * MAX_SEATS - offset_between(g, seat, rival)


@jit
def _rank_rivals(g: State, seat: int, survey: Survey) -> None:
    survey.standing[seat], survey.best_points, survey.least_missing = 0, 0, _DEAREST
    for other in range(MAX_SEATS):
        survey.strength[other] = _NO_RIVAL
    for rival in bits(opponents(g, seat)):
        survey.strength[rival] = _strength(g, seat, rival, survey)
    for rival in bits(opponents(g, seat)):
        standing = 1
        for other in range(MAX_SEATS):
            standing += survey.strength[other] > survey.strength[rival]
        survey.standing[rival] = standing
        survey.leader = rival if standing == 1 else survey.leader
        survey.best_points = max(survey.best_points, survey.points[rival])
        survey.least_missing = min(survey.least_missing, survey.missing[rival])


@jit
def _trace_characters(g: State, seat: int, survey: Survey) -> None:
    """Follow the pack round the table. This passes over the Theater's swap and the last player's extra card."""
    now, secrets = g.now, g.secrets
    for rank in range(RANKS):
        survey.whereabouts[rank], survey.holders[rank] = Whereabouts.UNKNOWN, 0
    pack, pickers, seen = g.ranks & ~now.face_up, 0, False
    out, offered = now.face_up, 0
    for slot in range(now.slots):
        if now.slot_seat[slot] != seat:
            pickers |= now.slot_keeps[slot] << now.slot_seat[slot]
        elif secrets.slot_pack[slot]:
            for rank in bits(pack & ~secrets.slot_pack[slot]):
                survey.holders[rank] = pickers
                survey.whereabouts[rank] = Whereabouts.PASSED_ON if seen else Whereabouts.GONE_BEFORE
            pack, pickers, seen = secrets.slot_pack[slot] & ~bit(secrets.slot_rank[slot]), 0, True
            out |= 0 if now.slot_keeps[slot] else bit(secrets.slot_rank[slot])
            offered = pack if slot == now.slot else 0
    for rank in bits(pack):
        survey.holders[rank] = pickers if seen else (bit(g.players) - 1) & ~bit(seat)
        survey.whereabouts[rank] = Whereabouts.PASSED_ON if seen else Whereabouts.UNKNOWN
    shown = 0
    for other in range(g.players):
        shown |= now.revealed[other]
    out |= (bit(now.called + 1) - 1) & ~bit(now.killed)
    for rank in bits(g.ranks):
        holders, where = survey.holders[rank] & survey.hiding, survey.whereabouts[rank]
        where = Whereabouts.OUT if has_bit(out, rank) or holders == 0 else where
        where = Whereabouts.ON_OFFER if has_bit(offered, rank) else where
        where = Whereabouts.SHOWN if has_bit(shown, rank) else where
        where = Whereabouts.MINE + has_bit(shown, rank) if has_bit(secrets.characters[seat], rank) else where
        survey.whereabouts[rank], survey.holders[rank] = where, holders if where >= Whereabouts.ON_OFFER else 0


@jit
def take_survey(g: State, seat: int, survey: Survey) -> None:
    survey.hiding = survey.prices = survey.leader = 0
    for owner in range(g.players):
        _survey_city(g, seat, owner, survey)
    _rank_rivals(g, seat, survey)
    _trace_characters(g, seat, survey)
    survey.usable = g.piles[seat].kinds & ~construction.barred(g, seat)
    for district in bits(survey.usable):
        survey.prices |= bit(1 + construction.price(g, seat, district))
