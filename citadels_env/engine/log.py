"""Recording what happens. The state holds one step's events, and `Game` keeps the log."""

from citadels_env.compiling import assign, clear, jit
from citadels_env.engine.piles import Pile, add
from citadels_env.engine.state import NOBODY, State


@jit
def announce(
    g: State, kind: int, seat: int, other: int = NOBODY, subject: int = 0, amount: int = 0, ranks: int = 0
) -> None:
    """Start an event with the part that everybody sees."""
    if g.logging:
        event = g.events[g.event_count]
        g.event_count += 1
        clear(event)
        event.kind = kind
        event.seat = seat
        event.other = other
        event.subject = subject
        event.amount = amount
        event.ranks = ranks


@jit
def confide_ranks(g: State, audience: int, ranks: int) -> None:
    """Add characters that only `audience` sees to the last event."""
    if g.logging:
        event = g.events[g.event_count - 1]
        event.audience = audience
        event.secret_ranks = ranks


@jit
def confide_card(g: State, audience: int, district: int) -> None:
    """Add one more card that only `audience` sees to the last event."""
    if g.logging:
        event = g.events[g.event_count - 1]
        event.audience = audience
        add(event.secret_cards, district)


@jit
def confide_cards(g: State, audience: int, cards: Pile) -> None:
    if g.logging:
        event = g.events[g.event_count - 1]
        event.audience = audience
        assign(event.secret_cards, cards)
