"""Whole games in the compiled loop, in slices between which a run can stop."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from citadels_agents.random_bot import RandomAgent
from citadels_agents.specs import BotSpec
from citadels_env import GameOptions, play_games
from citadels_env.arena import play_lineups
from citadels_env.compiled_bots import Roster
from citadels_experiments._support.slices import slices
from citadels_experiments.referee.building import build
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Limits


def play_slices(
    bots: Mapping[int, Any], seatings: np.ndarray, seeds: np.ndarray, options: GameOptions
) -> Iterator[np.ndarray]:
    """The outcomes, slice by slice. `seatings` [game, seat] holds keys of `bots`."""
    roster, numbers = Roster(), np.zeros(max(bots) + 1, np.int16)
    numbers[list(bots)] = [roster.number(bot) for bot in bots.values()]
    for part in slices(len(seeds)):
        yield play_lineups(roster, numbers[seatings[part]], seeds[part], options)


def play_guarded(
    guard: Guard,
    specs: Mapping[int, BotSpec],
    limits: Limits,
    seatings: np.ndarray,
    seeds: np.ndarray,
    options: GameOptions,
) -> Iterator[np.ndarray]:
    """`play_slices` in the referee's process. A slice has the time of one move."""
    bots = {index: build(guard, spec, limits, index) for index, spec in specs.items()}
    seconds = next(filter(None, map(limits.move, specs.values())), None)
    play_games([RandomAgent()] * options.players, [0], options)  # loading the loop is not the bots' time
    parts = play_slices(bots, seatings, seeds, options)
    while (outcomes := guard.call(Call(Stage.LOOP), seconds, next, parts, None)) is not None:
        yield outcomes
