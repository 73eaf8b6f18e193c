"""Inventing who holds which character, by giving each rank a slot of the draft. Sets of slots are bits."""

from citadels_env.compiling import bit, bits, has_bit, jit, lowest
from citadels_env.engine.cards import NO_RANK
from citadels_env.engine.chance import Stream, below, one_of
from citadels_env.engine.characters import magistrate
from citadels_env.engine.codes import Decision
from citadels_env.engine.knowledge import in_swap
from citadels_env.engine.phases import draft, ending
from citadels_env.engine.play import is_over
from citadels_env.engine.state import DRAFT_SLOTS, NOBODY, State
from citadels_env.engine.table import fair_game, other_ranks, revealer

NO_SLOT = DRAFT_SLOTS
MAX_ATTEMPTS = 10_000  # at least one attempt in eight succeeds on a real view


@jit
def _kept_by(view: State, seat: int) -> int:
    """The slots whose card this seat keeps; for NOBODY, those that anyone keeps."""
    slots = 0
    for slot in range(view.now.slots):
        if view.now.slot_keeps[slot] and (seat == NOBODY or view.now.slot_seat[slot] == seat):
            slots |= bit(slot)
    return slots


@jit
def _held_by(view: State, seat: int, swapped: int) -> int:
    return _kept_by(view, seat) ^ (swapped if in_swap(view, seat) else 0)


@jit
def _in_pack_at(view: State, slot: int, face_down: int) -> int:
    """The slots whose cards were in the pack at this one. The face-down card only joins for the last player."""
    slots = bit(view.now.slots) - bit(slot)
    return slots if slot >= view.now.slots - 2 else slots & ~bit(face_down)


@jit
def _silent_ranks(view: State) -> int:
    """The ranks that nobody holds, since they were called in vain."""
    ranks = view.ranks & (bit(view.now.called + 1) - 1)
    for seat in range(view.players):
        ranks &= ~view.now.revealed[seat]
    shown_by_now = is_over(view) and ending.shows_killed_rank4(view)
    return ranks if shown_by_now else ranks & ~bit(view.now.killed)


@jit
def _fitting_slots(view: State, rank: int, face_down: int, given: int, taken: int) -> int:
    """Where a rank can be, going by the seat's packs and picks, the Theater's swap and the ranks shown."""
    slots = bit(view.now.slots) - 1
    for slot in range(view.now.slots):
        if view.secrets.slot_pack[slot]:
            later = _in_pack_at(view, slot, face_down)
            slots &= later if has_bit(view.secrets.slot_pack[slot], rank) else ~later
        if view.secrets.slot_rank[slot] == rank:
            slots &= bit(slot)
    if rank == view.secrets.swap_given:
        slots &= given
    if rank == view.secrets.swap_taken:
        slots &= taken
    shown_by = revealer(view, rank)
    return slots if shown_by == NOBODY else slots & _held_by(view, shown_by, given | taken)


@jit
def _fill_slots(view: State, world: State, rng: Stream, face_down: int, given: int, taken: int) -> bool:
    """Give each rank a slot, the most constrained ranks first. That order succeeds whenever any order would."""
    pinned = bit(view.secrets.swap_given) | bit(view.secrets.swap_taken)
    for slot in range(view.now.slots):
        pinned |= bit(view.secrets.slot_rank[slot])
    silent = _silent_ranks(view)
    called = silent
    for other in range(view.players):
        called |= view.now.revealed[other]
    ranks = view.ranks & ~view.now.face_up
    free = bit(view.now.slots) - (1 if face_down == NO_SLOT else 2)
    for tier in (ranks & pinned, ranks & called & ~pinned, ranks & ~called & ~pinned):
        for rank in bits(tier):
            slots = free & _fitting_slots(view, rank, face_down, given, taken)
            if has_bit(silent, rank):
                slots &= ~_kept_by(view, NOBODY)
            if not slots:
                return False
            slot = one_of(rng, slots)
            world.secrets.slot_rank[slot] = rank
            free ^= bit(slot)
    return True


@jit
def _ranks_in(world: State, slots: int) -> int:
    ranks = 0
    for slot in bits(slots):
        ranks |= bit(world.secrets.slot_rank[slot])
    return ranks


@jit
def _rebuild_draft(view: State, world: State, face_down: int, given: int, taken: int) -> None:
    """Work out hands of characters and packs from the filled slots, then empty those still to come."""
    secrets, reached = world.secrets, view.now.slot
    if face_down != NO_SLOT:
        secrets.slot_rank[0] = secrets.slot_rank[face_down]
    for seat in range(view.players):
        secrets.characters[seat] = _ranks_in(world, _held_by(view, seat, given | taken) & (bit(reached) - 1))
    if view.now.swapped:
        secrets.swap_given, secrets.swap_taken = secrets.slot_rank[lowest(given)], secrets.slot_rank[lowest(taken)]
    for slot in range(min(reached + 1, view.now.slots)):
        if view.now.drafted and view.now.slot_seat[slot] != NOBODY:
            secrets.slot_pack[slot] = _ranks_in(world, _in_pack_at(view, slot, face_down))
    secrets.pack = _ranks_in(world, _in_pack_at(view, reached, face_down))
    for slot in range(reached, view.now.slots):
        secrets.slot_rank[slot] = NO_RANK


@jit
def sample_characters(view: State, world: State, rng: Stream) -> None:
    """First guess which slots the Theater swapped and where the face-down card ended up; try again if wrong."""
    for _ in range(MAX_ATTEMPTS):
        face_down = view.now.slots - 1 - below(rng, 2) if draft.last_player_rule(view) else NO_SLOT
        given = taken = 0
        if view.now.swapped:
            given = bit(one_of(rng, _kept_by(view, view.now.swap_owner)))
            taken = bit(one_of(rng, _kept_by(view, view.now.swap_partner)))
        if _fill_slots(view, world, rng, face_down, given, taken):
            _rebuild_draft(view, world, face_down, given, taken)
            return
    raise ValueError("no draft fits this view")


@jit
def sample_markers(view: State, seat: int, world: State, rng: Stream) -> None:
    secrets = world.secrets
    if view.now.possibly_signed and not secrets.signed_warrant:
        secrets.signed_warrant = one_of(rng, view.now.possibly_signed)
    if view.now.possibly_real and not secrets.real_threat:
        secrets.real_threat = one_of(rng, view.now.possibly_real)
    if view.decision == Decision.DECOY_WARRANT and seat != view.actor:
        secrets.signed_warrant = one_of(rng, other_ranks(view))
        secrets.marking = bit(secrets.signed_warrant)
        for _ in range(magistrate.DECOYS - view.pending.left):
            secrets.marking |= bit(one_of(rng, other_ranks(view) & ~secrets.marking))
    if view.decision == Decision.DECOY_THREAT and seat != view.actor:
        secrets.real_threat = one_of(rng, fair_game(view))
        secrets.marking = bit(secrets.real_threat)
