"""Whole games among compiled bots."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Ints, array_of, clear, entry
from citadels_env.compiling.scratch import on_stack
from citadels_env.engine.loops.bots import Bots, Parameters, SeatedBots, bot_choice, seed_bots
from citadels_env.engine.loops.sharing import Shares, next_block
from citadels_env.engine.payoffs import Outcomes, write_outcome
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.play import advance, is_over, new_game
from citadels_env.engine.state import State

Lineups = Annotated[Any, array_of(np.int16, 2)]  # [game, seat] an index into the bots

_new_state, _new_seating = on_stack(State), on_stack(SeatedBots)


@entry
def play_many(
    setup: Setup,
    seeds: Ints,
    lineups: Lineups,
    bots: Bots,
    parameters: Parameters,
    outcomes: Outcomes,
    shares: Shares,
    thread: int,
) -> None:
    """A crew's job. What it writes at each step is on its own stack, far from the other threads' cache lines."""
    g, view, seating = _new_state(), _new_state(), _new_seating()
    clear(g)
    clear(view)
    while True:
        first, last = next_block(shares, thread)
        if first == last:
            return
        for index in range(first, last):
            new_game(g, setup, seeds[index])
            for seat in range(g.players):
                seating.bot[seat] = lineups[index, seat]
            seed_bots(seating, seeds[index])
            while not is_over(g):
                advance(g, bot_choice(g, view, seating, bots, parameters))
            write_outcome(g, outcomes[index])


@entry
def next_choice(g: State, view: State, seating: SeatedBots, bots: Bots, parameters: Parameters) -> int:
    """One choice of `play_many`, for a caller that steps the game itself."""
    if g.tally.steps == 0:
        seed_bots(seating, g.seed)
    return bot_choice(g, view, seating, bots, parameters)
