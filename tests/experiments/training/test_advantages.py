import numpy as np
import pytest

from citadels_experiments.training.advantages import GAME_OVER, WAITING, advantages

# Seats A and B of one table. A wins the first game; then the next game begins.
#   index  seat  value  next decision  reward
#     0     A     0.2        2
#     1     B    -0.1        4
#     2     A     0.4        3                     A decides twice in a row
#     3     A     0.6     game over      +1        paid after B's move
#     4     B    -0.5     game over      -1
#     5     B     0.1        7                     the next game
#     6     A     0.3      waiting
#     7     B     0.8      waiting
VALUES = np.array([0.2, -0.1, 0.4, 0.6, -0.5, 0.1, 0.3, 0.8], dtype=np.float32)
SUCCESSORS = np.array([2, 4, 3, GAME_OVER, GAME_OVER, 7, WAITING, WAITING])
REWARDS = np.array([0, 0, 0, 1, -1, 0, 0, 0], dtype=np.float32)


def test_advantages_follow_each_seat_and_stop_at_the_games_end():
    # With discount 0.9 and lambda 0.5, a successor's advantage counts 0.45.
    #   3:  1 - 0.6                          =  0.4
    #   2:  0.9 * 0.6 - 0.4 + 0.45 * 0.4     =  0.32
    #   0:  0.9 * 0.4 - 0.2 + 0.45 * 0.32    =  0.304
    #   4: -1 + 0.5                          = -0.5
    #   1:  0.9 * -0.5 + 0.1 + 0.45 * -0.5   = -0.575
    #   5:  0.9 * 0.8 - 0.1                  =  0.62
    expected = [0.304, -0.575, 0.32, 0.4, -0.5, 0.62, 0, 0]
    assert advantages(REWARDS, VALUES, SUCCESSORS, 0.9, 0.5) == pytest.approx(expected, abs=1e-6)


def test_without_discounting_each_return_is_the_seats_own_payoff():
    returns = advantages(REWARDS, VALUES, SUCCESSORS, 1.0, 1.0) + VALUES
    assert returns[:6] == pytest.approx([1, -1, 1, 1, -1, 0.8], abs=1e-6)
