"""The selection phase. Each card that leaves the pack fills one slot of a plan that depends only on public facts."""

from citadels_env.compiling import bit, clear, jit, lowest, popcount
from citadels_env.engine.actions import Verb
from citadels_env.engine.asking import ask, clear_pending, named_rank, offer_characters, then
from citadels_env.engine.cards import CROWN_RANK, NO_CHARACTER, NO_RANK
from citadels_env.engine.chance import Purpose, derive, one_of
from citadels_env.engine.codes import Decision, Happening, Step
from citadels_env.engine.districts import theater
from citadels_env.engine.hooks import question
from citadels_env.engine.log import announce, confide_ranks
from citadels_env.engine.state import NOBODY, State
from citadels_env.engine.table import characters_each, seat_after


@jit
def _plan_slot(g: State, seat: int, keeps: bool) -> None:
    g.now.slot_seat[g.now.slots] = seat
    g.now.slot_keeps[g.now.slots] = keeps
    g.now.slots += 1


@jit
def _plan(g: State) -> None:
    discards_in_turn = g.players == 2 and characters_each(g) == 2
    _plan_slot(g, NOBODY, False)
    for lap in range(characters_each(g)):
        if lap and g.players == 3:
            _plan_slot(g, NOBODY, False)
        for offset in range(g.players):
            _plan_slot(g, seat_after(g, g.crown, offset), True)
            if discards_in_turn and (lap or offset):
                _plan_slot(g, seat_after(g, g.crown, offset), False)
    if not discards_in_turn:
        _plan_slot(g, seat_after(g, g.crown, g.players - 1), False)


@jit
def face_up_count(g: State) -> int:
    """Enough to leave the last player a choice of two."""
    return max(0, popcount(g.ranks) - g.players - 2) if characters_each(g) == 1 else 0


@jit
def last_player_rule(g: State) -> bool:
    """Whether only one card reaches the last player, who then picks up the face-down card too."""
    return popcount(g.ranks & ~g.now.face_up) < g.now.slots


@jit
def _fill_slot(g: State, rank: int) -> None:
    slot = g.now.slot
    seat = g.now.slot_seat[slot]
    g.secrets.pack &= ~bit(rank)
    g.secrets.slot_rank[slot] = rank
    g.now.slot += 1
    if seat == NOBODY:
        announce(g, Happening.FACE_DOWN, seat)
    elif g.now.slot_keeps[slot]:
        g.secrets.characters[seat] |= bit(rank)
        g.tally.picks[seat, rank] += 1
        announce(g, Happening.PICK, seat)
    else:
        announce(g, Happening.DISCARD_CHARACTER, seat)
    confide_ranks(g, bit(seat), bit(rank))


@jit
def _pass_pack(g: State) -> None:
    """Go on to the next choice, or to the end of the draft."""
    while g.now.slot_seat[g.now.slot] == NOBODY:
        _fill_slot(g, one_of(g.draft_rng, g.secrets.pack))
    slot = g.now.slot
    seat = g.now.slot_seat[slot]
    if slot == g.now.slots - 2 and last_player_rule(g):
        g.secrets.pack |= bit(g.secrets.slot_rank[0])
    g.secrets.slot_pack[slot] = g.secrets.pack
    if slot == g.now.slots - 1:
        _fill_slot(g, lowest(g.secrets.pack))
        then(g, Step.CALL_NEXT_RANK)
        theater.consult(g)
    elif g.now.slot_keeps[slot]:
        announce(g, Happening.PACK, seat, amount=popcount(g.secrets.pack))
        confide_ranks(g, bit(seat), g.secrets.pack)
        ask(g, Decision.PICK, seat)
    else:
        ask(g, Decision.DISCARD_CHARACTER, seat)


@jit
def clear_round(g: State) -> None:
    clear(g.now)
    clear(g.secrets)
    clear(g.turn)
    clear_pending(g)
    g.turn.seat, g.turn.character = NOBODY, NO_CHARACTER


@jit
def begin(g: State, face_up: int = 0, face_down: int = NO_RANK) -> None:
    """Start the next round. A position may fix some of the discards; the rest are random."""
    g.round_number += 1
    clear_round(g)
    g.draft_rng.counter = derive(g.seed, Purpose.DRAFT, g.round_number)
    announce(g, Happening.ROUND, g.crown, amount=g.round_number)
    while popcount(face_up) < face_up_count(g):
        face_up |= bit(one_of(g.draft_rng, g.ranks & ~(face_up | bit(CROWN_RANK) | bit(face_down))))
    if face_up:
        announce(g, Happening.FACE_UP, NOBODY, ranks=face_up)
    g.now.face_up = face_up
    g.now.drafted = True
    g.secrets.pack = g.ranks & ~face_up
    _plan(g)
    drawn = one_of(g.draft_rng, g.secrets.pack)
    _fill_slot(g, drawn if face_down == NO_RANK else face_down)
    _pass_pack(g)


@jit
def offer_pack(g: State) -> None:
    verb = Verb.PICK if g.decision == Decision.PICK else Verb.DISCARD
    offer_characters(g, g.secrets.slot_pack[g.now.slot], verb)


@jit
def choose(g: State, action: int) -> None:
    _fill_slot(g, named_rank(action))
    _pass_pack(g)


question(Decision.PICK, offer_pack, choose)
question(Decision.DISCARD_CHARACTER, offer_pack, choose)
