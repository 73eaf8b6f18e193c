import numpy as np
import pytest

from citadels_experiments.training.trajectories import GAME_OVER, successors_of, sums_ahead
from tests.experiments.training.by_hand import rollout_of


def test_a_decision_is_followed_by_its_own_seats_next_in_its_own_game():
    games, seats = np.array([0, 0, 0, 0, 1, 1, 1]), np.array([0, 1, 1, 0, 1, 0, 1])
    assert successors_of(games, seats).tolist() == [3, 2, GAME_OVER, GAME_OVER, 6, GAME_OVER, GAME_OVER]


def test_each_decision_may_have_a_factor_of_its_own():
    sums = sums_ahead(np.array([1.0, 7, 2, 4]), np.array([0.5, 9, 0.25, 9]), np.array([2, GAME_OVER, 3, GAME_OVER]))
    assert sums.tolist() == [1 + 0.5 * (2 + 0.25 * 4), 7, 2 + 0.25 * 4, 4]


@pytest.mark.parametrize(
    ("discount", "gae_lambda", "first"),
    [(1, 1, 1), (1, 0, 0.4), (0.5, 1, 0.25), (0.9, 0.5, 0.9 * (0.5 * 0.4 + 0.5 * 0.9 * (0.5 * 0.6 + 0.5 * 1)))],
)
def test_the_lambda_return_mixes_a_seats_later_values_with_its_payoff(discount, gae_lambda, first):
    rollout = rollout_of(seats=[0, 1, 0, 0], chances=[[0.5, 0.5]] * 4, values=[0.2, 9, 0.4, 0.6], payoffs=[1, -1])
    assert rollout.lambda_returns(discount, gae_lambda)[[0, 1, 3]] == pytest.approx([first, -1, 1])
