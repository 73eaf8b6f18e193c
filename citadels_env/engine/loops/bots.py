"""Calling compiled bots from inside a loop."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Record, array_of, call_at, field, jit
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.chance import Purpose, Stream, derive
from citadels_env.engine.knowledge import write_view
from citadels_env.engine.play import is_legal
from citadels_env.engine.state import State

NO_BOT = np.iinfo(np.int16).max


class Bot(Record):
    address: int = field(np.int64)  # of an entry `(view: State, parameters: Floats, rng: Stream) -> int`
    needs_view: bool = field(np.bool_)  # false for a bot that reads nothing but the legal actions


class SeatedBots(Record):
    """The bots in one game."""

    bot: list[int] = field(np.int16, MAX_SEATS)  # [seat] an index into the bots, or NO_BOT
    rng: list[Stream] = field(Stream, MAX_SEATS)


Bots = Annotated[Any, array_of(Bot)]
Parameters = Annotated[Any, array_of(np.float64, 2)]  # [bot, parameter]


@jit
def seed_bots(seating: SeatedBots, seed: int) -> None:
    for seat in range(MAX_SEATS):
        seating.rng[seat].counter = derive(seed, Purpose.BOT, seat)


@jit
def bot_choice(g: State, view: State, seating: SeatedBots, bots: Bots, parameters: Parameters) -> int:
    """The action of the bot in the actor's seat. `view` is space for its view."""
    if g.legal_count == 1:
        return g.legal[0]
    index = seating.bot[g.actor]
    if bots[index].needs_view:
        write_view(g, g.actor, view)
    shown = view if bots[index].needs_view else g
    action = call_at(bots[index].address, (shown, parameters[index], seating.rng[g.actor]))
    if not is_legal(g, action):
        raise ValueError("a compiled bot chose an illegal action")
    return action
