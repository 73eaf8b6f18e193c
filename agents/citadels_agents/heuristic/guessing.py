"""Guessing who holds which character, from the packs that the bot saw and from what suits each city."""

import numpy as np

from citadels_agents.heuristic.outlook import Outlook, grow
from citadels_env.bot_api import (
    BUILD_LIMIT,
    RANK,
    RANKS,
    Character,
    State,
    bit,
    bits,
    holder_of_picks,
    income,
    jit,
    last_player_rule,
    missing,
    opponents,
    popcount,
)

_POPULAR = {
    Character.ASSASSIN: 0.7,
    Character.MAGISTRATE: 2.2,
    Character.THIEF: 0.8,
    Character.SPY: 1.8,
    Character.BLACKMAILER: 0.8,
    Character.WIZARD: 2.0,
    Character.KING: 0.6,
    Character.EMPEROR: 0.8,
    Character.PATRICIAN: 0.3,
    Character.ABBOT: 0.6,
    Character.MERCHANT: 1.0,
    Character.ARCHITECT: 1.0,
    Character.NAVIGATOR: 1.5,
    Character.SCHOLAR: 0.8,
    Character.WARLORD: 0.4,
    Character.MARSHAL: 2.0,
    Character.QUEEN: 1.0,
}
_POPULARITY = np.array([_POPULAR.get(character, 0.0) for character in Character])


@jit
def suits(g: State, seat: int, character: int) -> float:
    """Roughly the coins that a character is worth to a seat, going by the open table alone."""
    coins = _POPULARITY[character] + income(g, seat, character)
    gold, cards = min(g.gold[seat], 6), g.piles[seat].total
    if BUILD_LIMIT[character] > 1:
        return coins + 0.3 * gold
    if character == Character.ALCHEMIST:
        return coins + (0.7 * (gold + 1) if cards else 0.3 * gold)
    if character == Character.MAGICIAN:
        return coins + max(0, 2 - cards)
    if character == Character.TAX_COLLECTOR:
        return coins + min(g.tax_pot, 6)
    if RANK[character] == 1 and character != Character.WITCH:
        return coins + 0.15 * gold + (missing(g, seat) == 1)
    return coins


@jit
def appeal(g: State, reading: float, seat: int, rank: int) -> float:
    """How likely a seat is to pick a rank, up to a factor."""
    return grow(reading * suits(g, seat, g.cast[rank]))


@jit
def _could_have_picked(g: State, seat: int, slot: int) -> int:
    """The ranks that may have left the pack at a slot of the draft, as far as `seat` knows."""
    if g.now.slot_seat[slot] == seat:
        return bit(g.secrets.slot_rank[slot])
    ranks = g.ranks
    for own in range(g.now.slots):
        if g.now.slot_seat[own] == seat and g.secrets.slot_pack[own]:
            if own > slot:
                ranks &= ~g.secrets.slot_pack[own]
            elif slot < g.now.slots - 2 or not last_player_rule(g):
                ranks &= g.secrets.slot_pack[own]
            ranks &= ~bit(g.secrets.slot_rank[own])
    return ranks


@jit
def guess_characters(g: State, reading: float, me: Outlook) -> None:
    hidden = g.ranks & ~g.now.face_up & ~g.secrets.characters[me.seat] & -bit(g.now.called + 1)
    for other in bits(opponents(g, me.seat)):
        ranks, held = 0, -popcount(g.now.revealed[other])
        for slot in range(g.now.slots):
            if g.now.slot_keeps[slot] and holder_of_picks(g, g.now.slot_seat[slot]) == other:
                ranks |= _could_have_picked(g, me.seat, slot) & hidden
                held += 1
        for rank in range(RANKS):
            me.odds[other, rank] = 0.0
        total = 0.0
        for rank in bits(ranks):
            me.odds[other, rank] = appeal(g, reading, other, rank)
            total += me.odds[other, rank]
        for rank in bits(ranks):
            me.odds[other, rank] *= held / total
    for rank in bits(hidden):  # Rivals who want the same card cannot all have it.
        total = 0.0
        for other in bits(opponents(g, me.seat)):
            total += me.odds[other, rank]
        for other in bits(opponents(g, me.seat)):
            me.odds[other, rank] /= max(1.0, total)
