"""Choosing among a few actions by noisy simulations: each drops out once more of them would hardly help it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

Simulate = Callable[[np.ndarray, int], np.ndarray]
"""From entrants and a count of worlds to [entrant, world, seat] chances of winning. All play the same worlds."""

HEAT = 24  # worlds before the first look at the standings; each later heat doubles their number
_WORTH = 0.5  # an entrant stays while its expected gain, times the simulations allowed, is above this


@dataclass(frozen=True)
class Standing:
    entrant: int
    chances: np.ndarray  # [world, seat]


def race(head_starts: np.ndarray, seat: int, simulations: int, simulate: Simulate) -> list[Standing]:
    """Rank the entrants by head start plus mean chance of winning, the best first. Each plays at least one world."""
    running = np.arange(len(head_starts))
    chances = simulate(running, max(1, min(HEAT, simulations // len(running))))
    left = simulations - chances.shape[0] * chances.shape[1]
    dropped: list[Standing] = []
    while True:
        scores = head_starts[running, None] + chances[:, :, seat]
        order = np.argsort(-scores.mean(axis=1), kind="stable")
        running, chances, scores = running[order], chances[order], scores[order]
        stays = np.append(True, _expected_gains(scores[0] - scores[1:]) * simulations > _WORTH)
        dropped[:0] = map(Standing, running[~stays].tolist(), chances[~stays])
        running, chances = running[stays], chances[stays]
        worlds = min(chances.shape[1], left // len(running))
        if len(running) == 1 or worlds <= 0:
            return [*map(Standing, running.tolist(), chances), *dropped]
        chances = np.concatenate([chances, simulate(running, worlds)], axis=1)
        left -= worlds * len(running)


def _expected_gains(deficits: np.ndarray) -> np.ndarray:
    """[rival] what knowing its true deficit to the leader would be worth, from [rival, world] samples of it."""
    error = deficits.std(axis=1) / np.sqrt(deficits.shape[1]) + 1e-9
    z = deficits.mean(axis=1) / error
    return error * (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) - z * ndtr(-z))
