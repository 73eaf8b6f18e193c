"""Writing observations: a seat's view as floats in [0, 1]. `citadels_env/observations.py` says what each slice means.

These functions read only what `knowledge.write_view` copies, so a game and a view of it give the same
numbers. A batch relies on that to skip the copy, and `tests/env/test_secrets.py` checks it.
"""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Code, Record, array_of, bit, bits, entry, field, has_bit, jit, popcount
from citadels_env.compiling.hardware import LANES, spread, wipe
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import (
    BASICS,
    DECK_SIZE,
    DISTRICTS,
    FIRST_RANK,
    LAST_RANK,
    NO_DISTRICT,
    OF_TYPE,
    RANKS,
    TYPE,
    TYPES,
    Character,
    District,
)
from citadels_env.engine.codes import Decision
from citadels_env.engine.deck import slot_at
from citadels_env.engine.knowledge import in_swap, sees_chosen
from citadels_env.engine.piles import SPARE_BITS, Pile, copies, total_cost
from citadels_env.engine.state import IN_DECK, LOOSE, NOBODY, SHORT_MENU, TUCKED, State
from citadels_env.engine.table import in_cast, offset_between, seat_after

Vector = Annotated[Any, array_of(np.float32)]
Mask = Annotated[Any, array_of(np.int8)]


class Slice(Code):
    DECISION = 0
    TABLE = 1
    SWITCHES = 2
    CAST = 3
    UNIQUES = 4
    TURN = 5
    PENDING = 6
    CALLED = 7
    CHARACTERS = 8
    FACE_UP = 9
    PACKS = 10
    GIVEN_UP = 11
    NAMED = 12
    MARKERS = 13
    HAND = 14
    IN_PLAY = 15
    SUBJECT = 16
    KNOWN_HELD = 17
    KNOWN_OUT = 18
    SEATS = 19
    CITY_TYPES = 20
    KNOWN_TYPES = 21
    REVEALED = 22
    CITIES = 23


class SecretSlice(Code):
    HANDS = 0
    CHARACTERS = 1
    MARKERS = 2
    NEXT_CARDS = 3


class SeatFact(Code):
    """The columns of the `seats` slice."""

    PRESENT = 0
    GOLD = 1
    HAND_SIZE = 2
    CITY_SIZE = 3
    CITY_COST = 4
    COMPLETED = 5
    CROWN = 6
    PICKED_FIRST = 7
    PROTECTED = 8
    HAS_TURN = 9
    DECIDES = 10
    INVOLVED = 11
    SWAPPED = 12


SEAT_FACTS = len(SeatFact)
NEXT_CARDS = 2


class Encoding(Record):
    """Where things go in one encoding. Unsigned numbers spare each write numba's test for a negative index."""

    universal: bool = field(np.bool_)
    ranks: int = field(np.uint8)
    districts: int = field(np.uint8)
    start: list[int] = field(np.uint16, len(Slice))
    secret_start: list[int] = field(np.uint16, len(SecretSlice))
    column: list[int] = field(np.uint8, DISTRICTS)  # [district] its place among this encoding's districts


# [copies] One copy is as clear a signal as a flag, and more stay distinct.
_LEVEL = np.array([0.0, 0.5, 0.6, 0.7, 0.8, 0.9], np.float32)
_COIN = 1 / 64
_QUARTERS = np.minimum(1, np.arange(DISTRICTS + 1, dtype=np.float32) / 4)
# [bit of Pile.spares] the type of the cards that it counts, and their number / 4
_SPARE_TYPE = np.repeat(TYPE[:BASICS], SPARE_BITS).astype(np.uint8)
_SPARE_QUARTERS = np.tile(2 ** np.arange(SPARE_BITS, dtype=np.float32) / 4, BASICS)


@jit
def _soft(count: int, half: int) -> float:
    """Squeeze an unbounded count into [0, 1): `half` becomes 0.5."""
    return float(np.float32(count) / np.float32(count + half))


@jit
def _share(count: int, most: int) -> float:
    return float(np.float32(min(count, most)) / np.float32(most))


@jit
def _unsigned(seat: int) -> int:
    """The same seat, in a form that the compiler knows not to be a negative index."""
    return seat & (MAX_SEATS - 1)


@jit
def _put_bits(out: Vector, start: int, members: int) -> None:
    for member in bits(members):
        out[start + member] = 1


@jit
def _put_ranks(out: Vector, start: int, ranks: int) -> None:
    spread(out, start, ranks >> FIRST_RANK, 1.0)
    if has_bit(ranks, LAST_RANK):
        out[start + LAST_RANK - FIRST_RANK] = 1


@jit
def _put_pile(out: Vector, start: int, pile: Pile, encoding: Encoding) -> None:
    """Basic districts have the same columns in every encoding, so most of them are written eight at a time."""
    spread(out, start, pile.kinds, _LEVEL[1])
    spread(out, start + LANES, pile.kinds >> LANES, _LEVEL[1])
    for district in bits(pile.kinds & -bit(2 * LANES)):
        out[start + encoding.column[district]] = _LEVEL[1]
    for place in bits(pile.spares):
        out[start + place // SPARE_BITS] = _LEVEL[copies(pile, place // SPARE_BITS)]


@jit
def _put_types(out: Vector, start: int, pile: Pile) -> None:
    kinds = pile.kinds
    for kind in range(TYPES):
        out[start + kind] = _QUARTERS[popcount(kinds & OF_TYPE[kind])]
    for place in bits(pile.spares):
        index = start + _SPARE_TYPE[place]
        out[index] = min(np.float32(1), out[index] + _SPARE_QUARTERS[place])


@jit
def _add_pile(out: Vector, start: int, pile: Pile, encoding: Encoding) -> None:
    """As `_put_pile`, on top of what other piles put there."""
    for district in bits(pile.kinds):
        index = start + encoding.column[district]
        count = copies(pile, district)
        out[index] += count / 10 if out[index] else _LEVEL[count]


@jit
def _write_moment(g: State, encoding: Encoding, out: Vector) -> None:
    out[encoding.start[Slice.DECISION] + g.decision] = 1
    at = encoding.start[Slice.TABLE]
    out[at] = g.players / MAX_SEATS
    out[at + 1] = _soft(g.round_number, 10)
    out[at + 2] = _share(1, 1 + max(0, g.max_rounds - g.round_number))
    out[at + 3] = g.completed != 0
    out[at + 4] = _share(g.deck_size, DECK_SIZE)
    out[at + 5] = _soft(g.tax_pot, 4)
    out[at + 6] = _soft(g.piles[TUCKED].total, 4)
    _put_bits(out, encoding.start[Slice.SWITCHES], g.switches)
    if encoding.universal:
        for rank in bits(g.ranks):
            out[encoding.start[Slice.CAST] + g.cast[rank]] = 1
        _put_bits(out, encoding.start[Slice.UNIQUES], g.uniques >> BASICS)
    at, turn = encoding.start[Slice.TURN], g.turn
    out[at] = turn.gathered
    out[at + 1] = turn.took_income
    out[at + 2] = _soft(turn.ability_uses, 1)
    out[at + 3] = _soft(turn.builds, 1)
    out[at + 4] = turn.has_paid
    out[at + 5] = _soft(turn.gold_spent, 4)
    out[at + 6] = turn.resumed
    out[at + 7] = has_bit(turn.districts_used, District.LABORATORY)
    out[at + 8] = has_bit(turn.districts_used, District.MUSEUM)
    out[at + 9] = has_bit(turn.districts_used, District.SMITHY)


@jit
def _write_pending(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    at, pending = encoding.start[Slice.PENDING], g.pending
    out[at] = _soft(pending.price, 3)
    out[at + 1] = _soft(pending.left, 2)
    out[at + 2] = _soft(pending.gold, 2)
    out[at + 3] = _soft(pending.cards, 2)
    out[at + 4] = _soft(g.chosen.total + g.piles[LOOSE].total, 2)
    out[at + 5] = pending.target_beautified
    subject = min(pending.district, pending.target)
    if subject != NO_DISTRICT:
        out[encoding.start[Slice.SUBJECT] + encoding.column[subject]] = 1
    at = encoding.start[Slice.IN_PLAY]
    if g.piles[LOOSE].total:
        _put_pile(out, at, g.piles[LOOSE] if seat == g.actor else g.known[seat, LOOSE], encoding)
    elif g.chosen.total and sees_chosen(g, seat):
        _put_pile(out, at, g.chosen, encoding)


@jit
def _write_characters(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    now, secrets, row = g.now, g.secrets, encoding.ranks
    _put_ranks(out, encoding.start[Slice.CALLED], bit(now.called))
    _put_ranks(out, encoding.start[Slice.CHARACTERS], secrets.characters[seat])
    _put_ranks(out, encoding.start[Slice.FACE_UP], now.face_up)
    packs = picks = given_up = 0
    for slot in range(now.slots):  # Multiplying by a flag, since a branch here would be mispredicted.
        keeps = (now.slot_seat[slot] == seat) * now.slot_keeps[slot]
        packs |= keeps * secrets.slot_pack[slot] << RANKS * picks
        picks += keeps
        given_up |= ((now.slot_seat[slot] == seat) - keeps) * bit(secrets.slot_rank[slot])
    _put_ranks(out, encoding.start[Slice.PACKS], packs)
    _put_ranks(out, encoding.start[Slice.PACKS] + row, packs >> RANKS)
    at = encoding.start[Slice.GIVEN_UP]
    _put_ranks(out, at, given_up)
    if in_swap(g, seat):
        _put_ranks(out, at + row, bit(secrets.swap_given if seat == now.swap_owner else secrets.swap_taken))
    at = encoding.start[Slice.NAMED]
    _put_ranks(out, at, bit(now.killed))
    _put_ranks(out, at + row, bit(now.bewitched))
    _put_ranks(out, at + 2 * row, bit(now.robbed))


@jit
def _write_markers(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    now, secrets, row, at = g.now, g.secrets, encoding.ranks, encoding.start[Slice.MARKERS]
    marking = secrets.marking if seat == g.actor else 0
    _put_ranks(out, at, marking if g.decision == Decision.DECOY_WARRANT else now.warrants)
    _put_ranks(out, at + row, bit(secrets.signed_warrant) if seat == now.magistrate_seat else now.possibly_signed)
    _put_ranks(out, at + 2 * row, marking if g.decision == Decision.DECOY_THREAT else now.threats)
    _put_ranks(out, at + 3 * row, bit(secrets.real_threat) if seat == now.blackmailer_seat else now.possibly_real)


@jit
def _write_city(g: State, owner: int, offset: int, encoding: Encoding, out: Vector) -> None:
    at, coins = encoding.start[Slice.CITIES] + offset * encoding.districts, g.beautified[owner]
    _put_pile(out, at, g.city[owner], encoding)
    for district in bits(coins.kinds):
        out[at + encoding.column[district]] += _COIN * copies(coins, district)
    _put_types(out, encoding.start[Slice.CITY_TYPES] + offset * TYPES, g.city[owner])


@jit
def _write_seat(g: State, seat: int, offset: int, encoding: Encoding, out: Vector) -> None:
    other = _unsigned(seat_after(g, seat, offset))
    at = encoding.start[Slice.SEATS] + offset * SEAT_FACTS
    out[at + SeatFact.PRESENT] = 1
    out[at + SeatFact.GOLD] = _soft(g.gold[other], 5)
    out[at + SeatFact.HAND_SIZE] = _soft(g.piles[other].total, 4)
    out[at + SeatFact.CITY_SIZE] = _share(g.city[other].total, 10)
    out[at + SeatFact.CITY_COST] = _share(total_cost(g.city[other]) + g.beautified[other].total, 50)
    out[at + SeatFact.PROTECTED] = has_bit(g.now.protected, other)
    _put_ranks(out, encoding.start[Slice.REVEALED] + offset * encoding.ranks, g.now.revealed[other])
    _write_city(g, other, offset, encoding, out)
    if offset == 0:
        _put_types(out, encoding.start[Slice.KNOWN_TYPES], g.piles[seat])
    elif g.known[seat, other].kinds:
        _put_types(out, encoding.start[Slice.KNOWN_TYPES] + offset * TYPES, g.known[seat, other])
        _add_pile(out, encoding.start[Slice.KNOWN_HELD], g.known[seat, other], encoding)


@jit
def _mark_seat(g: State, seat: int, other: int, column: int, value: float, out: Vector) -> None:
    """Set one seat's value in a column of the `seats` slice. `other` may be NOBODY."""
    if other != NOBODY:
        out[column + offset_between(g, seat, other) * SEAT_FACTS] = value


@jit
def _write_seat_marks(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    """The facts that hold for one seat or few."""
    at = encoding.start[Slice.SEATS]
    _mark_seat(g, seat, g.crown, at + SeatFact.CROWN, 1, out)
    _mark_seat(g, seat, g.now.slot_seat[1], at + SeatFact.PICKED_FIRST, g.now.drafted, out)
    _mark_seat(g, seat, g.turn.seat, at + SeatFact.HAS_TURN, 1, out)
    _mark_seat(g, seat, g.actor, at + SeatFact.DECIDES, 1, out)
    for other in bits(g.completed):
        _mark_seat(g, seat, other, at + SeatFact.COMPLETED, 1 if other == g.first_completed else 0.5, out)
    for other in bits(g.pending.seats):
        _mark_seat(g, seat, other, at + SeatFact.INVOLVED, 0.5, out)
    _mark_seat(g, seat, g.pending.seat, at + SeatFact.INVOLVED, 1, out)
    if g.now.swapped:
        _mark_seat(g, seat, g.now.swap_owner, at + SeatFact.SWAPPED, 1, out)
        _mark_seat(g, seat, g.now.swap_partner, at + SeatFact.SWAPPED, 1, out)


@entry
def write_observation(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    seat = _unsigned(seat)
    wipe(out)
    _write_moment(g, encoding, out)
    if g.decision != Decision.TURN:
        _write_pending(g, seat, encoding, out)
    _write_characters(g, seat, encoding, out)
    if in_cast(g, Character.MAGISTRATE) or in_cast(g, Character.BLACKMAILER):
        _write_markers(g, seat, encoding, out)
    _put_pile(out, encoding.start[Slice.HAND], g.piles[seat], encoding)
    _put_pile(out, encoding.start[Slice.KNOWN_OUT], g.known[seat, IN_DECK], encoding)
    _add_pile(out, encoding.start[Slice.KNOWN_OUT], g.known[seat, TUCKED], encoding)
    for offset in range(g.players):
        _write_seat(g, seat, offset, encoding, out)
    _write_seat_marks(g, seat, encoding, out)


@entry
def write_mask(g: State, seat: int, mask: Mask) -> None:
    wipe(mask)
    if seat == g.actor and g.legal_count:
        for index in range(SHORT_MENU):
            mask[g.legal[min(index, g.legal_count - 1)]] = 1
        for index in range(SHORT_MENU, g.legal_count):
            mask[g.legal[index]] = 1


@entry
def write_secrets(g: State, seat: int, encoding: Encoding, out: Vector) -> None:
    """What a privileged critic may see besides `seat`'s observation. This one does read the secrets."""
    wipe(out)
    start = encoding.secret_start
    for offset in range(g.players):
        other = seat_after(g, seat, offset)
        _put_pile(out, start[SecretSlice.HANDS] + offset * encoding.districts, g.piles[other], encoding)
        _put_ranks(out, start[SecretSlice.CHARACTERS] + offset * encoding.ranks, g.secrets.characters[other])
    _put_ranks(out, start[SecretSlice.MARKERS], bit(g.secrets.signed_warrant))
    _put_ranks(out, start[SecretSlice.MARKERS] + encoding.ranks, bit(g.secrets.real_threat))
    for depth in range(min(NEXT_CARDS, g.deck_size)):
        column = encoding.column[g.deck[slot_at(g, depth)]]
        out[start[SecretSlice.NEXT_CARDS] + depth * encoding.districts + column] = 1
