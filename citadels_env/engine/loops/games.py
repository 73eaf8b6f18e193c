"""Whole games among compiled bots."""

from citadels_env.compiling import Ints, entry
from citadels_env.engine.loops.bots import Bots, Parameters, Seating, bot_choice, seed_bots
from citadels_env.engine.payoffs import Outcomes, write_outcome
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.play import advance, is_over, new_game
from citadels_env.engine.state import State


@entry
def play_many(
    setup: Setup,
    seeds: Ints,
    seating: Seating,
    bots: Bots,
    parameters: Parameters,
    g: State,
    view: State,
    outcomes: Outcomes,
) -> None:
    for index in range(len(seeds)):
        new_game(g, setup, seeds[index])
        seed_bots(seating, seeds[index])
        while not is_over(g):
            advance(g, bot_choice(g, view, seating, bots, parameters))
        write_outcome(g, outcomes[index])


@entry
def next_choice(g: State, view: State, seating: Seating, bots: Bots, parameters: Parameters) -> int:
    """One choice of `play_many`, for a caller that steps the game itself."""
    if g.tally.steps == 0:
        seed_bots(seating, g.seed)
    return bot_choice(g, view, seating, bots, parameters)
