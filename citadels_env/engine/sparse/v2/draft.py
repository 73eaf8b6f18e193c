"""Who probably holds, or will take, each character.

The draft is a chain of steps, each of which takes one card from the pack: at random, or by a seat's tastes. A pass
forward and a pass back over the possible packs sum over every draft that fits what the observer has seen.
"""

from typing import Any

import numpy as np

from citadels_env.compiling import Record, bit, bits, field, has_bit, jit, popcount
from citadels_env.compiling.scratch import on_stack
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.cards import RANKS
from citadels_env.engine.knowledge import holder_of_picks
from citadels_env.engine.phases.draft import last_player_rule
from citadels_env.engine.sparse.survey import Survey
from citadels_env.engine.sparse.v2.prospects import Prospects
from citadels_env.engine.sparse.v2.tastes import FACTS, appeal, describe
from citadels_env.engine.state import DRAFT_SLOTS, NOBODY, State
from citadels_env.engine.table import characters_each, opponents


class _Chain(Record):
    steps: int = field(np.int64)
    taker: list[int] = field(np.int64, DRAFT_SLOTS)  # [step] NOBODY for a card that goes face down
    allowed: list[int] = field(np.int64, DRAFT_SLOTS)  # [step] bits: the ranks that it may have taken
    facts: Any = field(np.int64, FACTS)
    appeal: Any = field(np.float64, MAX_SEATS + 1, RANKS)
    taken: Any = field(np.float64, MAX_SEATS + 1, RANKS)
    reached: Any = field(np.float64, 2**RANKS)  # [pack] the chance of the steps so far, and of leaving this pack
    fits: Any = field(np.float64, 2**RANKS)  # [pack] the chance that the steps from here on fit what was seen


_new_chain = on_stack(_Chain)


@jit
def _unseen_step(g: State, seat: int, slot: int) -> int:
    """The ranks that may have left the pack at a step that was not the observer's."""
    now, ranks = g.now, g.ranks
    for own in range(slot + 1, now.slots):
        if now.slot_seat[own] == seat and g.secrets.slot_pack[own]:
            is_picked_up = slot == 0 and own >= now.slots - 2 and last_player_rule(g)
            ranks &= g.secrets.slot_pack[own] if is_picked_up and own == now.slots - 2 else g.ranks
            ranks &= g.ranks if is_picked_up else ~g.secrets.slot_pack[own]
    if now.swapped or last_player_rule(g):  # A shown card then tells less of the step that it left at.
        return ranks
    taker = now.slot_seat[slot] if now.slot_keeps[slot] else NOBODY
    for other in range(g.players):
        ranks &= g.ranks if other == taker else ~now.revealed[other]
    if taker == NOBODY:
        return ranks
    hidden = -bit(now.called + 1) | bit(now.killed) if popcount(now.revealed[taker]) < characters_each(g) else 0
    return ranks & (now.revealed[taker] | hidden)


@jit
def _link_steps(g: State, seat: int, chain: _Chain) -> None:
    """A choice that the observer is making now is left out, so the later seats choose from its whole pack."""
    now, chain.steps = g.now, 0
    for slot in range(now.slots):
        is_own = now.slot_seat[slot] == seat
        if is_own and slot == now.slot:
            continue
        is_known = is_own and g.secrets.slot_rank[slot] != 0 and not (slot >= now.slots - 2 and last_player_rule(g))
        own = bit(g.secrets.slot_rank[slot]) if is_known else g.ranks
        chain.taker[chain.steps] = now.slot_seat[slot] if now.slot_keeps[slot] else NOBODY
        chain.allowed[chain.steps] = own if is_own else _unseen_step(g, seat, slot)
        chain.steps += 1


@jit
def _appetite(chain: _Chain, taker: int, pack: int) -> float:
    total = 0.0
    for rank in bits(pack):
        total += chain.appeal[taker, rank]
    return total


@jit
def _sum_over_drafts(cards: int, chain: _Chain) -> float:
    """Add to `taken`, and return the chance of what was seen. Each pack has a higher number than any part of it."""
    last, pack = min(chain.steps, popcount(cards)), 0
    while True:
        step, fits = popcount(cards ^ pack), 0.0
        if step < last and pack & chain.allowed[step]:
            for rank in bits(pack & chain.allowed[step]):
                fits += chain.appeal[chain.taker[step], rank] * chain.fits[pack ^ bit(rank)]
            fits = fits / _appetite(chain, chain.taker[step], pack) if fits else 0.0
        chain.fits[pack], chain.reached[pack] = fits if step < last else 1.0, pack == cards
        if pack == cards:
            break
        pack = (pack - cards) & cards
    while pack:
        step = popcount(cards ^ pack)
        if step < last and chain.reached[pack] and chain.fits[pack]:
            taker = chain.taker[step]
            share = chain.reached[pack] / _appetite(chain, taker, pack)
            for rank in bits(pack & chain.allowed[step]):
                chance = share * chain.appeal[taker, rank]
                chain.reached[pack ^ bit(rank)] += chance
                chain.taken[taker, rank] += chance * chain.fits[pack ^ bit(rank)]
        pack = (pack - 1) & cards
    return chain.fits[cards]


@jit
def read_draft(g: State, seat: int, survey: Survey, found: Prospects) -> None:
    """Write the `odds` of each rival's holding each rank unseen, and how far each pick of the seat is `expected`."""
    chain, cards = _new_chain(), g.ranks & ~g.now.face_up
    for other in range(g.players):
        describe(g, survey, other, chain.facts[:])
        for rank in bits(cards):
            chain.appeal[other, rank], chain.taken[other, rank] = (
                appeal(g, survey, other, chain.facts[:], g.cast[rank]),
                0,
            )
    for rank in bits(cards):
        chain.appeal[NOBODY, rank], chain.taken[NOBODY, rank] = 1, 0
    _link_steps(g, seat, chain)
    seen, appetite = _sum_over_drafts(cards, chain) if g.now.drafted else 0.0, _appetite(chain, seat, cards)
    hidden = cards & ~g.secrets.characters[seat] & -bit(g.now.called + 1)
    for rank in bits(g.ranks):
        found.expected[rank] = chain.appeal[seat, rank] / appetite if has_bit(cards, rank) else 0.0
        for rival in bits(opponents(g, seat)):
            if not has_bit(hidden, rank):
                found.odds[rival, rank] = 0.0
            elif seen:
                found.odds[rival, rank] = chain.taken[holder_of_picks(g, rival), rank] / seen
            else:  # a position that was set up after its draft
                found.odds[rival, rank] = has_bit(survey.holders[rank], rival) / popcount(hidden)


@jit
def chance_among(found: Prospects, rivals: int, rank: int) -> float:
    total = 0.0
    for rival in bits(rivals):
        total += found.odds[rival, rank]
    return total


@jit
def tenths(chance: float) -> int:
    return int(10 * chance + 0.499)  # A chance is often exactly a quarter, which must not hang on a rounding error.
