"""The district deck, and what each seat knows about it.

Cards that go in together form a batch in random order (R3). A seat may be sure that a card is in a batch, but
never of its place there, so which copy carries the seat's mark means nothing.
"""

from citadels_env.compiling import bit, bits, clear, has_bit, jit
from citadels_env.engine.chance import Stream, below
from citadels_env.engine.log import confide_card
from citadels_env.engine.piles import add, change, copies
from citadels_env.engine.state import DECK_SLOTS, IN_DECK, LOOSE, State


@jit
def slot_at(g: State, depth: int) -> int:
    """The index of the card that has `depth` cards above it."""
    return (g.deck_top + depth) & (DECK_SLOTS - 1)


@jit
def batch_end(g: State, start: int) -> int:
    """The depth just below the batch that starts at depth `start`."""
    end = start + 1
    while end < g.deck_size and g.deck_joined[slot_at(g, end)]:
        end += 1
    return end


@jit
def shuffle_part(g: State, rng: Stream, start: int, end: int) -> None:
    """Shuffle the cards between two depths."""
    for depth in range(end - 1, start, -1):
        here, there = slot_at(g, depth), slot_at(g, start + below(rng, depth - start + 1))
        g.deck[here], g.deck[there] = g.deck[there], g.deck[here]
        g.deck_known_to[here], g.deck_known_to[there] = g.deck_known_to[there], g.deck_known_to[here]


@jit
def shuffle_deck(g: State) -> None:
    """Shuffle the whole deck, so that nobody knows where any card is."""
    shuffle_part(g, g.rng, 0, g.deck_size)
    for depth in range(g.deck_size):
        g.deck_known_to[slot_at(g, depth)] = 0
        g.deck_joined[slot_at(g, depth)] = False
    for seat in range(g.players):
        clear(g.known[seat, IN_DECK])


@jit
def _mark(g: State, seat: int, district: int, count: int, start: int, end: int) -> int:
    """Let a seat be sure of `count` copies between two depths. Returns how many it was sure of before."""
    before = 0
    for depth in range(start, end):
        slot = slot_at(g, depth)
        if g.deck[slot] == district:
            before += g.deck_known_to[slot] >> seat & 1
            g.deck_known_to[slot] = g.deck_known_to[slot] & ~bit(seat) | (bit(seat) if count > 0 else 0)
            count -= 1
    return before


@jit
def put_in_deck(g: State, source: int, witnesses: int, on_top: bool = False) -> None:
    """Put a whole pile under the deck as one batch. The witnesses see its cards; others keep what they knew."""
    pile = g.piles[source]
    start = 0 if on_top else g.deck_size
    if on_top:
        g.deck_top = slot_at(g, DECK_SLOTS - pile.total)
    end = start
    for district in bits(pile.kinds):
        for _ in range(copies(pile, district)):
            slot = slot_at(g, end)
            g.deck[slot] = district
            g.deck_joined[slot] = end > start
            g.deck_known_to[slot] = 0
            end += 1
    g.deck_size += pile.total
    shuffle_part(g, g.rng, start, end)
    for seat in range(g.players):
        sure = pile if has_bit(witnesses, seat) else g.known[seat, source]
        for district in bits(sure.kinds):
            _mark(g, seat, district, copies(sure, district), start, end)
            change(g.known[seat, IN_DECK], district, copies(sure, district))
        clear(g.known[seat, source])
    clear(pile)


@jit
def _split_batch(g: State, drawer: int, size: int, drawn: int) -> None:
    """The top `drawn` cards of a batch are about to go. Keep only the marks that stay certain."""
    districts, seats = 0, 0
    for depth in range(size):
        districts |= bit(g.deck[slot_at(g, depth)])
        seats |= g.deck_known_to[slot_at(g, depth)]
    for district in bits(districts):
        seen = 0
        for depth in range(drawn):
            seen += g.deck[slot_at(g, depth)] == district
        for seat in bits(seats):
            sure = _mark(g, seat, district, 0, 0, size)
            going = max(0, sure - (size - drawn))
            staying = max(0, sure - (seen if seat == drawer else drawn))
            _mark(g, seat, district, going, 0, drawn)
            _mark(g, seat, district, staying, drawn, size)
            change(g.known[seat, IN_DECK], district, going + staying - sure)
    g.deck_joined[slot_at(g, drawn)] = False


@jit
def draw(g: State, seat: int, count: int, into: int) -> None:
    """A seat draws `count` cards, which the deck must have, into a pile. They are confided in the last event."""
    while count:
        size = batch_end(g, 0)
        if size > count:
            _split_batch(g, seat, size, count)
            size = count
        for _ in range(size):
            district = g.deck[g.deck_top]
            add(g.piles[into], district)
            confide_card(g, bit(seat), district)
            for other in bits(g.deck_known_to[g.deck_top]):
                change(g.known[other, IN_DECK], district, -1)
                if other != seat:
                    add(g.known[other, into], district)
            g.deck_top = slot_at(g, 1)
        g.deck_size -= size
        count -= size


@jit
def put_under_deck(g: State, witnesses: int) -> None:
    """Put the loose cards, if any, under the deck."""
    if g.piles[LOOSE].total:
        put_in_deck(g, LOOSE, witnesses)
