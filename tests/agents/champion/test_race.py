import numpy as np
import pytest

from citadels_agents.champion.race import HEAT, race


def standings(means, head_starts, simulations, noise=0.0):
    """Seat 1's chance is its entrant's mean, plus luck that the world gives all alike, plus noise of its own."""
    rng = np.random.default_rng(0)

    def simulate(entrants, worlds):
        own = np.array(means)[entrants, None] + rng.uniform(-0.2, 0.2, worlds)
        own += noise * (-1) ** (entrants[:, None] + np.arange(worlds))
        return np.stack([1 - own, own], axis=2)

    return [(line.entrant, len(line.chances)) for line in race(np.array(head_starts), 1, simulations, simulate)]


def test_luck_shared_by_all_entrants_does_not_prolong_the_race():
    assert standings([0.40, 0.42, 0.41], [0, 0, 0], 1000) == [(1, HEAT), (2, HEAT), (0, HEAT)]


@pytest.mark.parametrize(("lead", "winner"), [(0.01, 0), (0.03, 1)])
def test_a_lead_has_to_outweigh_the_head_start(lead, winner):
    assert standings([0.4, 0.4 + lead], [0, -0.02], 1000)[0][0] == winner


def test_the_simulations_go_to_the_close_contest():
    (first, most), (second, as_many), last = standings([0.1, 0.5, 0.5], [0, 0, 0], 2000, noise=0.3)
    assert ({first, second}, last) == ({1, 2}, (0, HEAT))
    assert most == as_many > HEAT


@pytest.mark.parametrize("simulations", [4, 7, 50, 101])
def test_the_budget_is_never_exceeded(simulations):
    assert sum(worlds for _, worlds in standings([0.5] * 4, [0] * 4, simulations, noise=0.3)) <= simulations
