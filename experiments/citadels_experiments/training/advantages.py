"""Generalised advantage estimation along each seat's own decisions."""

import numba
import numpy as np

GAME_OVER = -1  # the seat decided nothing more in that game
WAITING = -2  # the seat has not been asked again yet


@numba.njit
def advantages(
    rewards: np.ndarray, values: np.ndarray, successors: np.ndarray, discount: float, gae_lambda: float
) -> np.ndarray:
    """[n] the advantage of each decision, for decisions of many seats and games, listed in the order of play.

    `successors[i]` is the index of the same seat's next decision in the same game, or GAME_OVER, or WAITING.
    `rewards[i]` is what that seat was paid in between. A WAITING decision has no known result. Its advantage is 0,
    so the decisions before it bootstrap from its value.
    """
    result = np.zeros(len(rewards), dtype=np.float32)
    for index in range(len(rewards) - 1, -1, -1):
        successor = successors[index]
        if successor == GAME_OVER:
            result[index] = rewards[index] - values[index]
        elif successor != WAITING:
            surprise = rewards[index] + discount * values[successor] - values[index]
            result[index] = surprise + discount * gae_lambda * result[successor]
    return result
