"""Successive elimination: choosing among a few actions by noisy simulations, which all play in the same worlds."""

import time
from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

Simulate = Callable[[np.ndarray, int], np.ndarray]
"""From some of the actions and a count of worlds to [world, action, seat] chances of winning."""

FIRST_WORLDS = 8  # before the first look at the standings; each later batch doubles their number
_MOST_AT_ONCE = 512  # simulations between two looks at the clock
_WORTH = 0.1  # an action stays while the gain expected from knowing it better, times the budget, is above this
_PRIOR_WORLDS = 10  # A prior counts for 1 + this / the worlds seen, so that a few lucky ones cannot overrule it.
_UNSEEN = 0.3  # Actions that were level in every world so far may yet differ by this much in one.


def eliminate(
    priors: np.ndarray, seat: int, players: int, budget: int, deadline: float, simulate: Simulate
) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Rank actions by a head start from their prior plus their mean chance of winning, within `budget` simulations.

    Returns the actions' indices with the best first, each one's simulations, and [action, seat] its summed chances.
    """
    order = np.argsort(-priors, kind="stable")
    running, dropped = order[:budget], order[budget:].tolist()
    visits, sums = np.zeros(len(priors), np.int64), np.zeros((len(priors), players))
    products = np.zeros((len(priors), len(priors)))  # of two actions' chances in one world, summed
    worlds = min(FIRST_WORLDS, budget // len(running))
    while worlds:
        chances = simulate(running, worlds)
        visits[running] += worlds
        sums[running] += chances.sum(axis=0)
        products[np.ix_(running, running)] += np.einsum("wa,wb->ab", chances[:, :, seat], chances[:, :, seat])
        seen = int(visits[running[0]])
        means = sums[:, seat] / seen
        scores = means + priors * (1 + _PRIOR_WORLDS / seen)
        running = running[np.argsort(-scores[running], kind="stable")]
        leader, others = running[0], running[1:]
        gaps = means[leader] - means[others]
        squares = (products[leader, leader] - 2 * products[leader, others] + products[others, others]) / seen
        errors = np.sqrt((np.maximum(squares - gaps**2, 0) + _UNSEEN**2 / seen) / seen)
        stays = _expected_gains(scores[leader] - scores[others], errors) * budget > _WORTH
        running, dropped = np.append(leader, others[stays]), others[~stays].tolist() + dropped
        room = min(budget - int(visits.sum()), _MOST_AT_ONCE) if time.monotonic() < deadline else 0
        worlds = min(seen, room // len(running)) if len(running) > 1 else 0
    return running.tolist() + dropped, visits, sums


def _expected_gains(deficits: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """What knowing the true deficit to the leader would be worth, if its estimate is normal with this error."""
    z = deficits / errors
    return errors * (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z))
