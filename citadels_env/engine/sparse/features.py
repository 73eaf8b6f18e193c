"""The features of a view. Each function appends to a list of `n` facts, and returns its new length."""

from citadels_env.compiling import Ints, bit, bits, has_bit, jit, popcount
from citadels_env.engine.cards import ALL_UNIQUES, BUILD_LIMIT, NO_CHARACTER, NO_DISTRICT, TYPE
from citadels_env.engine.cities import cost_of
from citadels_env.engine.codes import Decision
from citadels_env.engine.rules import construction
from citadels_env.engine.sparse import layout as part
from citadels_env.engine.sparse.layout import LEAD, STANDINGS, put
from citadels_env.engine.sparse.survey import Survey, income_from, reach
from citadels_env.engine.state import TUCKED, State
from citadels_env.engine.table import offset_between, seat_after


@jit
def _table(g: State, seat: int, survey: Survey, out: Ints) -> int:
    n = put(out, 0, part.DECISION, g.decision, seat == g.actor)
    n = put(out, n, part.PLAYERS, 0, g.players)
    n = put(out, n, part.ROUND, 0, g.round_number)
    n = put(out, n, part.ROUNDS_LEFT, 0, g.max_rounds - g.round_number, g.max_rounds - g.round_number < 3)
    for switch in bits(g.switches):
        n = put(out, n, part.SWITCH, 0, switch)
    n = put(out, n, part.SUPPLY, 0, g.tax_pot, g.tax_pot > 0)
    n = put(out, n, part.SUPPLY, 1, g.piles[TUCKED].total, g.piles[TUCKED].total > 0)
    n = put(out, n, part.SUPPLY, 2, g.deck_size, g.deck_size < 8)
    n = put(out, n, part.RACE, survey.missing[seat], survey.least_missing)
    lead = survey.points[seat] - survey.best_points
    return put(out, n, part.MARGIN, min(survey.missing[seat], survey.least_missing), lead + LEAD)


@jit
def _mark(g: State, seat: int, mark: int, ranks: int, out: Ints, n: int) -> int:
    for rank in bits(ranks & g.ranks):
        n = put(out, n, part.MARK, mark, rank)
        n = put(out, n, part.OWN_MARK, 0, mark, has_bit(g.secrets.characters[seat], rank))
    return n


@jit
def _characters(g: State, seat: int, survey: Survey, out: Ints, n: int) -> int:
    now, secrets = g.now, g.secrets
    for rank in bits(g.ranks):
        n = put(out, n, part.CHARACTER, g.cast[rank], survey.whereabouts[rank])
    marking = secrets.marking if seat == g.actor else 0
    n = _mark(g, seat, 0, bit(now.killed), out, n)
    n = _mark(g, seat, 1, bit(now.bewitched), out, n)
    n = _mark(g, seat, 2, bit(now.robbed), out, n)
    n = _mark(g, seat, 3, marking if g.decision == Decision.DECOY_WARRANT else now.warrants, out, n)
    n = _mark(g, seat, 4, bit(secrets.signed_warrant) if seat == now.magistrate_seat else now.possibly_signed, out, n)
    n = _mark(g, seat, 5, marking if g.decision == Decision.DECOY_THREAT else now.threats, out, n)
    return _mark(g, seat, 6, bit(secrets.real_threat) if seat == now.blackmailer_seat else now.possibly_real, out, n)


@jit
def _turn(g: State, seat: int, survey: Survey, out: Ints, n: int) -> int:
    turn = g.turn
    if turn.character == NO_CHARACTER:
        return n
    if turn.seat != seat:
        return put(out, n, part.ACTING, turn.character, 4)
    n = put(out, n, part.ACTING, turn.character, turn.gathered + 2 * (turn.ability_uses > 0))
    n = put(out, n, part.TURN, 0, BUILD_LIMIT[turn.character] - turn.builds)
    n = put(out, n, part.TURN, 1, turn.gold_spent, turn.gold_spent > 0)
    n = put(out, n, part.TURN, 2, turn.ability_uses, turn.ability_uses > 1)
    n = put(out, n, part.TURN, 3, 0 if turn.took_income else income_from(g, survey, seat, turn.character))
    n = put(out, n, part.TURN, 4, 1, turn.has_paid)
    n = put(out, n, part.TURN, 5, 1, turn.resumed)
    return put(out, n, part.TURN, 6, popcount(turn.districts_used), turn.districts_used != 0)


@jit
def _pending(g: State, out: Ints, n: int) -> int:
    pending = g.pending
    n = put(out, n, part.PENDING, 0, pending.price, pending.price > 0)
    n = put(out, n, part.PENDING, 1, pending.left, pending.left > 0)
    n = put(out, n, part.PENDING, 2, pending.gold, pending.gold > 0)
    n = put(out, n, part.PENDING, 3, pending.cards, pending.cards > 0)
    n = put(out, n, part.PENDING, 4, g.chosen.total, g.chosen.total > 0)
    subject = min(pending.district, pending.target)
    if subject != NO_DISTRICT:
        n = put(out, n, part.SUBJECT, TYPE[subject], cost_of(g, subject, pending.target_beautified))
    return n


@jit
def _hand(g: State, seat: int, survey: Survey, out: Ints, n: int) -> int:
    gold, types, added = g.gold[seat], survey.types[seat], 0
    for district in bits(g.piles[seat].kinds & ALL_UNIQUES):
        n = put(out, n, part.HAND_UNIQUE, 0, district)
    for district in bits(survey.usable):
        price, kind = construction.price(g, seat, district), TYPE[district]
        n = put(out, n, part.HAND_CARD, 2 * kind + (not has_bit(types, kind)), price)
        n = put(out, n, part.HAND_SHORT, price, price - gold)
        added |= bit(kind) & ~types
    n = put(out, n, part.HAND_USE, 0, popcount(survey.usable))
    n = put(out, n, part.HAND_USE, 1, g.piles[seat].total - popcount(survey.usable))
    n = put(out, n, part.AFFORDS, 0, reach(survey, gold))
    n = put(out, n, part.AFFORDS, 1, reach(survey, gold + g.numbers.gather_gold))
    return put(out, n, part.TYPES_IN_REACH, popcount(types), popcount(added))


@jit
def _roles(g: State, seat: int, other: int) -> int:
    """Bits, in the order of `layout.ROLE`."""
    now = g.now
    roles = (g.crown == other) | has_bit(now.protected, other) << 1 | (g.turn.seat == other and other != seat) << 2
    roles |= (g.pending.seat == other) << 3 | has_bit(g.pending.seats, other) << 4 | (g.first_completed == other) << 5
    return roles | (now.swapped and now.swap_owner == other) << 6 | (now.swapped and now.swap_partner == other) << 7


@jit
def _seat(g: State, seat: int, other: int, survey: Survey, out: Ints, n: int) -> int:
    standing, is_rival = min(survey.standing[other], STANDINGS - 1), other != seat
    gold, cards, missing = g.gold[other], g.piles[other].total, survey.missing[other]
    n = put(out, n, part.GOLD, standing, gold)
    n = put(out, n, part.HAND_SIZE, standing, cards)
    n = put(out, n, part.MISSING, standing, missing)
    n = put(out, n, part.POINTS, standing, survey.points[other] // 3)
    n = put(out, n, part.AHEAD, standing, survey.points[other] - survey.points[seat] + LEAD, is_rival)
    n = put(out, n, part.TYPES_HELD, standing, survey.types[other])
    for kind in range(4):
        n = put(
            out, n, part.INCOME, 4 * standing + kind, survey.of_type[other, kind] - 1, survey.of_type[other, kind] > 1
        )
    n = put(out, n, part.FINISH, 6 * standing + 2 * max(missing - 1, 0) + (cards > 0), gold, 0 < missing <= 3)
    n = put(out, n, part.PLACE, standing, survey.place[other] + 8 * (survey.place[other] < survey.place[seat]))
    n = put(out, n, part.OFFSET, standing, offset_between(g, seat, other), is_rival)
    n = put(out, n, part.CHEAPEST, standing, survey.cheapest[other], g.city[other].total > 0)
    for rank in bits(g.now.revealed[other] | has_bit(survey.hiding, other)):
        n = put(out, n, part.SHOWN, standing, rank)
    for role in bits(_roles(g, seat, other)):
        n = put(out, n, part.ROLE, standing, role)
    for district in bits(g.city[other].kinds & ALL_UNIQUES):
        n = put(out, n, part.CITY_UNIQUE, standing, district)
    for district in bits(g.known[seat, other].kinds if is_rival else 0):
        n = put(out, n, part.KNOWN_CARD, standing, cost_of(g, district))
    return n


@jit
def list_features(g: State, seat: int, survey: Survey, out: Ints) -> int:
    n = _table(g, seat, survey, out)
    n = _characters(g, seat, survey, out, n)
    n = _turn(g, seat, survey, out, n)
    if g.decision != Decision.TURN:
        n = _pending(g, out, n)
    n = _hand(g, seat, survey, out, n)
    for offset in range(g.players):
        n = _seat(g, seat, seat_after(g, seat, offset), survey, out, n)
    return n
