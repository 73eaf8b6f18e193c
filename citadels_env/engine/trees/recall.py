"""An information set as one number: a hash of all that a seat has seen. Solutions store these, so they must not change.

A seat's own choices need no hashing, since each shows in its log or in the move under way. `GameTree` checks that.
"""

from typing import Annotated, Any

from citadels_env.compiling import array_of, entry, has_bit, jit, mix
from citadels_env.engine.state import EventRecord, State

Events = Annotated[Any, array_of(EventRecord)]


@jit
def after_event(memory: int, event: EventRecord, seat: int) -> int:
    memory = mix(memory ^ (event.kind | event.seat << 8 | event.other << 16 | event.subject << 24 | event.ranks << 32))
    memory = mix(memory ^ event.amount)
    if has_bit(event.audience, seat):
        memory = mix(mix(mix(memory ^ event.secret_ranks) ^ event.secret_cards.kinds) ^ event.secret_cards.spares)
    return memory


@jit
def at_decision(memory: int, g: State) -> int:
    """The actor's information set: its memory of the log, and the choices that have made no event yet."""
    pending = g.pending
    memory = mix(memory ^ (g.actor | g.decision << 8 | g.turn.ability_uses << 16 | g.secrets.marking << 24))
    memory = mix(memory ^ (pending.seat | pending.district << 8 | pending.target << 16 | pending.left << 24))
    return mix(mix(memory ^ g.chosen.kinds) ^ g.chosen.spares)


@entry
def information_set(view: State, log: Events) -> int:
    memory = 0
    for index in range(len(log)):
        memory = after_event(memory, log[index], view.actor)
    return at_decision(memory, view)
