"""Following each seat's own decisions through games that are listed one after another, each in the order of play."""

import numpy as np

from citadels_env.bot_api import MAX_SEATS
from citadels_env.compiling import Ints, entry
from citadels_env.loop_api import Vector

GAME_OVER = -1  # the seat decided nothing more in that game


def successors_of(games: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """[n] the index of the same seat's next decision in the same game, or GAME_OVER."""
    successors = np.empty(len(games), np.int64)
    _link(games, seats, np.full(MAX_SEATS, GAME_OVER), successors)
    return successors


def sums_ahead(terms: np.ndarray, factors: np.ndarray | float, successors: np.ndarray) -> np.ndarray:
    """[n] `sums[i] = terms[i] + factors[i] * sums[successors[i]]`, where the sum after a game's end is 0."""
    sums, each = np.empty(len(successors), np.float32), np.empty(len(successors), np.float32)
    sums[:], each[:] = terms, factors
    _add_up(successors, each, sums)
    return sums


@entry
def _link(games: Ints, seats: Ints, latest: Ints, successors: Ints) -> None:
    for index in range(len(games) - 1, -1, -1):
        later = latest[seats[index]]
        successors[index] = later if later != GAME_OVER and games[later] == games[index] else GAME_OVER
        latest[seats[index]] = index


@entry
def _add_up(successors: Ints, factors: Vector, sums: Vector) -> None:
    for index in range(len(sums) - 1, -1, -1):
        if successors[index] != GAME_OVER:
            sums[index] += factors[index] * sums[successors[index]]
