import math

import numpy as np
import pytest

from citadels_agents.champion.elimination import FIRST_WORLDS, eliminate


def standings(means, priors, budget, noise=0.0, deadline=math.inf):
    """Seat 1's chance is its action's mean, plus a part that the world gives all alike, plus noise of its own."""
    rng = np.random.default_rng(0)

    def simulate(running, worlds):
        own = np.array(means)[running] + rng.uniform(-0.2, 0.2, (worlds, 1))
        own += noise * (-1) ** (running + np.arange(worlds)[:, None])
        return np.stack([1 - own, own], axis=2)

    ranking, visits, _ = eliminate(np.array(priors), 1, 2, budget, deadline, simulate)
    return [(action, visits[action]) for action in ranking]


def test_noise_shared_by_all_actions_does_not_prolong_the_search():
    assert standings([0.3, 0.5, 0.4], [0, 0, 0], 1000) == [(1, FIRST_WORLDS), (2, FIRST_WORLDS), (0, FIRST_WORLDS)]


def test_a_few_level_worlds_do_not_end_the_search():
    assert standings([0.4, 0.4], [0, 0], 1000)[0][1] > 8 * FIRST_WORLDS


@pytest.mark.parametrize(("budget", "winner"), [(4, 0), (1000, 1)])
def test_a_lead_counts_for_more_the_more_worlds_show_it(budget, winner):
    assert standings([0.4, 0.45], [0, -0.02], budget, noise=0.1)[0][0] == winner


@pytest.mark.parametrize(("lead", "winner"), [(0.01, 0), (0.05, 1)])
def test_a_lead_has_to_outweigh_the_prior(lead, winner):
    assert standings([0.4, 0.4 + lead], [0, -0.02], 1000)[0][0] == winner


def test_the_simulations_go_to_the_close_contest():
    (first, most), (second, as_many), (last, few) = standings([0.1, 0.5, 0.5], [0, 0, 0], 2000, noise=0.3)
    assert ({first, second}, last) == ({1, 2}, 0)
    assert most == as_many > 20 * few


@pytest.mark.parametrize("budget", [1, 3, 4, 7, 50, 101])
def test_the_budget_is_never_exceeded(budget):
    assert 0 < sum(worlds for _, worlds in standings([0.5] * 4, [0] * 4, budget, noise=0.3)) <= budget


def test_too_small_a_budget_goes_to_the_likeliest_actions():
    assert standings([0.5] * 3, [-0.2, 0, -0.1], 2) == [(1, 1), (2, 1), (0, 0)]


def test_past_the_deadline_only_the_first_worlds_are_played():
    assert {worlds for _, worlds in standings([0.5] * 2, [0] * 2, 10**6, noise=0.3, deadline=0)} == {FIRST_WORLDS}
