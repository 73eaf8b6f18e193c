"""Picking characters."""

import numpy as np

from citadels_agents.heuristic.attacks import setback
from citadels_agents.heuristic.districts import fragile
from citadels_agents.heuristic.guessing import appeal, suits
from citadels_agents.heuristic.outlook import Outlook
from citadels_agents.heuristic.plans import gathered_cards, prospect
from citadels_agents.heuristic.rivals import finishing, richest
from citadels_agents.heuristic.weights import Weights
from citadels_env.bot_api import (
    BUILD_LIMIT,
    FIRST_RANK,
    LAST_RANK,
    MARSHAL_MAX_COST,
    MILITARY_RANK,
    RANK,
    Character,
    District,
    State,
    bit,
    bits,
    costing_at_most,
    gathered_gold,
    has_bit,
    income,
    income_is_cards,
    is_completed,
    jit,
    offset_between,
    opponents,
    owns,
    popcount,
)

_THIEF_RANK = 2
_EXTRAS = {  # gold, and cards or their like, that a character can count on
    Character.WIZARD: (0, 1.3),
    Character.EMPEROR: (1, 0),
    Character.MERCHANT: (1, 0),
    Character.ARCHITECT: (0, 2),
    Character.NAVIGATOR: (4, 0),
    Character.SCHOLAR: (0, 1.8),
}
_EXTRA_GOLD = np.array([_EXTRAS.get(character, (0, 0))[0] for character in Character], np.int64)
_EXTRA_CARDS = np.array([_EXTRAS.get(character, (0, 0))[1] for character in Character], np.float64)


@jit
def _largest_hand(g: State, seat: int) -> int:
    most = 0
    for other in bits(opponents(g, seat)):
        most = max(most, g.piles[other].total)
    return most


@jit
def turn_as(g: State, w: Weights, me: Outlook, character: int, gathers: bool) -> float:
    """The worth of the gold, cards and builds of a turn as this character."""
    seat, builds = me.seat, BUILD_LIMIT[character]
    gold, cards = g.gold[seat] + _EXTRA_GOLD[character], _EXTRA_CARDS[character]
    if income_is_cards(g, character):
        cards += income(g, seat, character)
    else:
        gold += income(g, seat, character)
    if character == Character.MAGICIAN:
        cards += max(_largest_hand(g, seat), g.piles[seat].total) - me.count * 0.8
    elif character == Character.SEER:
        cards += min(g.piles[seat].total - me.count * 0.6, g.players - 1.0)
    elif character == Character.SPY:
        cards += 0.3 * _largest_hand(g, seat)
    elif character == Character.ABBOT:
        gold += richest(g, seat) > g.gold[seat]
    elif character == Character.TAX_COLLECTOR:
        gold += g.tax_pot + g.players // 3
    elif character == Character.WIZARD:
        builds += 1
    cards = max(0.0, cards)
    if not gathers:
        return prospect(g, w, me, character, gold, cards, builds)
    with_gold = prospect(g, w, me, character, gold + gathered_gold(g, seat), cards, builds)
    if me.count >= 2:
        return with_gold
    return max(with_gold, prospect(g, w, me, character, gold, cards + gathered_cards(g, seat), builds))


@jit
def _chance_in_play(g: State, seat: int, rank: int) -> float:
    """The chance that a rival holds a rank or will pick it, as seen by the seat that is picking another."""
    if has_bit(~g.ranks | g.now.face_up | g.secrets.characters[seat], rank):
        return 0.0
    pack = g.secrets.slot_pack[g.now.slot]
    passed_on, picks = has_bit(pack, rank), 0
    for slot in range(g.now.slots):
        picks += g.now.slot_keeps[slot] and g.now.slot_seat[slot] != seat and (slot > g.now.slot) == passed_on
    cards = (
        popcount(pack) - 1 if passed_on else popcount(g.ranks & ~(pack | g.now.face_up | g.secrets.characters[seat]))
    )
    return min(1.0, picks / max(1, cards))


@jit
def _ability(g: State, w: Weights, me: Outlook, character: int) -> float:
    """The worth of what a character does besides bringing gold, cards and builds."""
    seat, rank, points = me.seat, RANK[character], 0.0
    if rank == FIRST_RANK:
        for other in bits(opponents(g, seat)):
            points += w.guarding * w.kill_finisher * me.spite[other] * finishing(g, other, 1)
    elif character == Character.THIEF or character == Character.BLACKMAILER:
        for other in bits(opponents(g, seat)):
            points += g.gold[other] + (1 if character == Character.BLACKMAILER else 0)
        points = w.loot * (points / (g.players - 1) + richest(g, seat)) / 2 * (0.3 + me.coin)
    elif character == Character.KING or character == Character.PATRICIAN:
        points = w.crown * me.future * (0.6 + 0.8 * offset_between(g, g.crown, seat) / g.players)
        if owns(g, seat, District.STATUE):
            points += 5 * (1 - me.future)
        elif owns(g, g.crown, District.STATUE):
            points += 5 * (1 - me.future) * me.spite[g.crown]
    elif character == Character.EMPEROR:
        points = 0.5 * w.crown * me.future * (offset_between(g, g.crown, seat) - 1) / g.players
    elif character == Character.BISHOP:
        size = g.city[seat].total / g.numbers.city_size
        exposed = size * size + (0.5 if g.city[seat].kinds & fragile(g) else 0.0)
        points = w.shelter * exposed * _chance_in_play(g, seat, MILITARY_RANK)
    elif character == Character.MARSHAL:
        for other in bits(opponents(g, seat)):
            if g.city[other].kinds & costing_at_most(g, MARSHAL_MAX_COST) & ~bit(District.KEEP) & ~g.city[seat].kinds:
                gain = w.tempo * me.future + (me.finish if 0 < me.missing <= 2 else 0.0)
                points = max(points, w.seizing * (gain + setback(g, w, me, other)))
    elif rank == MILITARY_RANK:
        for other in bits(opponents(g, seat)):
            if not is_completed(g, other) and (g.city[other].kinds & fragile(g) or g.gold[seat] >= 2):
                points = max(points, w.striking * (setback(g, w, me, other) + me.spite[other]))
    elif character == Character.QUEEN:
        points = 3 * me.coin * 2 / g.players
    elif character == Character.ARTIST:
        points = min(2, g.city[seat].total) * max(0.0, 1 - me.coin)
    return points


@jit
def survey_expectations(g: State, w: Weights, me: Outlook) -> None:
    """Guess the bot's own pick as a rival would."""
    ranks, total = g.ranks & ~g.now.face_up, 0.0
    for rank in bits(ranks):
        me.expected[rank] = appeal(g, w.reading, me.seat, rank)
        total += me.expected[rank]
    for rank in bits(ranks):
        me.expected[rank] /= total
    me.rank1_chance = _chance_in_play(g, me.seat, FIRST_RANK)
    me.rank2_chance = 0.0 if g.cast[_THIEF_RANK] == Character.SPY else _chance_in_play(g, me.seat, _THIEF_RANK)


@jit
def wanted_by_rivals(g: State, me: Outlook, character: int) -> float:
    """What a character would bring to the rivals who have yet to pick."""
    seats = 0
    for slot in range(g.now.slot + 1, g.now.slots):
        seats |= bit(g.now.slot_seat[slot]) if g.now.slot_keeps[slot] else 0
    points = 0.0
    for other in bits(seats):
        points += me.spite[other] * (suits(g, other, character) + 4 * finishing(g, other, BUILD_LIMIT[character]))
    return points


@jit
def pick(g: State, w: Weights, me: Outlook, character: int) -> float:
    rank, stash = RANK[character], g.gold[me.seat]
    # The Witch builds as the character that she names, who is taken to have no extras.
    turn = turn_as(g, w, me, Character.ASSASSIN if character == Character.WITCH else character, True)
    points = turn - stash * me.coin + _ability(g, w, me, character)
    if rank > FIRST_RANK:
        points -= points * w.fear_kill * me.rank1_chance * me.expected[rank]
    if rank > _THIEF_RANK:
        points -= stash * (0.3 + me.coin) * w.fear_theft * me.rank2_chance * me.expected[rank]
    points += w.race * finishing(g, me.seat, BUILD_LIMIT[character]) * (LAST_RANK - rank) / LAST_RANK
    return points + w.denial * wanted_by_rivals(g, me, character) + w.liking[character]
