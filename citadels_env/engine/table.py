"""Plain questions about the table: seats, characters and switches."""

from citadels_env.compiling import bit, has_bit, jit
from citadels_env.engine.cards import RANK
from citadels_env.engine.state import NOBODY, State


@jit
def switched_on(g: State, switch: int) -> bool:
    return has_bit(g.switches, switch)


@jit
def in_cast(g: State, character: int) -> bool:
    return g.cast[RANK[character]] == character


@jit
def characters_each(g: State) -> int:
    """How many characters each player drafts."""
    return 2 if g.players <= 3 and not g.numbers.one_character else 1


@jit
def seat_after(g: State, seat: int, offset: int) -> int:
    """The seat `offset` places to the left."""
    seat += offset
    return seat - g.players if seat >= g.players else seat


@jit
def offset_between(g: State, seat: int, other: int) -> int:
    """How many places to the left of `seat` the `other` sits."""
    return other - seat if other >= seat else other - seat + g.players


@jit
def opponents(g: State, seat: int) -> int:
    return (bit(g.players) - 1) & ~bit(seat)


@jit
def opponents_with_cards(g: State, seat: int) -> int:
    seats = 0
    for other in range(g.players):
        if other != seat and g.piles[other].total:
            seats |= bit(other)
    return seats


@jit
def an_opponent_has_cards(g: State) -> bool:
    """For the seat whose turn it is."""
    return opponents_with_cards(g, g.turn.seat) != 0


@jit
def holder(g: State, rank: int) -> int:
    """Who holds this rank, or NOBODY. A secret until the rank is revealed."""
    for seat in range(g.players):
        if has_bit(g.secrets.characters[seat], rank):
            return seat
    return NOBODY


@jit
def revealer(g: State, rank: int) -> int:
    """Who has shown this rank, or NOBODY."""
    for seat in range(g.players):
        if has_bit(g.now.revealed[seat], rank):
            return seat
    return NOBODY


@jit
def other_ranks(g: State) -> int:
    """The ranks that the acting character can name, before any ban of its own (R6)."""
    return g.ranks & ~bit(g.now.called)


@jit
def fair_game(g: State) -> int:
    """The ranks open to the Thief and the Blackmailer: above their own, and neither killed nor bewitched."""
    return g.ranks & -bit(g.now.called + 1) & ~bit(g.now.killed) & ~bit(g.now.bewitched)
