"""Games among compiled bots, with a seating for each game."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from citadels_env import OUTCOME, GameOptions
from citadels_env.arena import Roster
from citadels_env.engine.loops import games
from citadels_env.engine.loops.bots import Seating
from citadels_env.engine.state import State
from citadels_experiments.tournament.schedule import Ints


def play_seatings(agents: Mapping[int, Any], seatings: Ints, seeds: Ints, options: GameOptions) -> np.ndarray:
    """The outcomes that `play_games` gives, where `seatings` is [game, seat] keys of `agents`.

    A round robin has nearly as many seatings as games. Calling `play_games` for each cost as much as the games did,
    so this prepares the engine's arguments once.
    """
    roster, seating, state, view = Roster(), Seating(), State(), State()
    numbers = np.zeros(max(agents) + 1, np.int16)
    numbers[list(agents)] = [roster.number(agent) for agent in agents.values()]
    order = np.lexsort(seatings.T)
    bots, seeds = numbers[seatings[order]], np.ascontiguousarray(seeds[order], np.int64)
    changes = np.flatnonzero((bots[1:] != bots[:-1]).any(axis=1)) + 1
    outcomes, seats = np.zeros(len(seeds), OUTCOME), seating.bot[: options.players]
    shared = (seating, roster.bots, roster.parameters, state, view)
    for start, stop in itertools.pairwise([0, *changes.tolist(), len(seeds)]):
        seats[:] = bots[start]
        games.play_many(options.setup, seeds[start:stop], *shared, outcomes[start:stop])
    return outcomes.take(order.argsort())
