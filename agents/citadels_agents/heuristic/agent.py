"""The bot as Python sees it."""

import functools
from collections.abc import Mapping

import numpy as np

from citadels_agents.base import CompiledAgent
from citadels_agents.heuristic.policy import choose, worth_ranges
from citadels_agents.heuristic.styles import STYLES
from citadels_agents.heuristic.weights import WEIGHTS
from citadels_env import View
from citadels_env.bot_api import CompiledBot
from citadels_env.common.names import known_keys, lookup

_gauss_rule = functools.cache(np.polynomial.legendre.leggauss)


class HeuristicAgent(CompiledAgent):
    """Plays by the default weights, changed first by a style and then by `weights`."""

    def __init__(self, style: str = "balanced", weights: Mapping[str, float] | None = None) -> None:
        self.style = lookup(style, STYLES, "style")
        changes = {**STYLES[self.style], **known_keys({} if weights is None else weights, WEIGHTS, "weight")}
        values = [weight.check(name, changes.get(name, weight.default)) for name, weight in WEIGHTS.items()]
        super().__init__(CompiledBot(choose, tuple(values)))

    @property
    def parameters(self) -> np.ndarray:
        """The weights as compiled code takes them."""
        return np.array(self._bot.parameters)

    @property
    def weights(self) -> dict[str, float]:
        """Every weight in force."""
        return dict(zip(WEIGHTS, self._bot.parameters, strict=True))

    def exact_policy(self, view: View) -> dict[str, float]:
        legal = view.legal_actions()
        ends = np.full((2, len(legal)), -np.inf)
        if not worth_ranges(view.record, self.parameters, *ends) or not np.isfinite(ends).any():
            return {str(self._bot.act(view, np.random.default_rng(0))): 1.0}
        return dict(zip(map(str, legal), chances_of_highest(*np.sort(ends, axis=0)).tolist(), strict=True))


def chances_of_highest(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """For numbers drawn evenly from these ranges, the chance that each is the highest.

    Between two ends of ranges, the chance that the others are lower is a polynomial, which Gauss's rule sums exactly.
    """
    if (certain := np.isposinf(high)).any():
        return np.eye(len(low))[certain.argmax()]
    chances, rivals = np.zeros(len(low)), np.flatnonzero(high > low.max())
    low, high = low[rivals] - low.max(), high[rivals] - low.max()
    ends = np.unique([0, *high])
    nodes, weights = _gauss_rule(len(rivals))
    points = (ends[:-1, None] + np.diff(ends)[:, None] * (nodes + 1) / 2).ravel()
    widths = (np.diff(ends)[:, None] * weights / 2).ravel()
    below = np.minimum(1, (points - low[:, None]) / (high - low)[:, None])  # [rival, point]
    density = (points < high[:, None]) / (high - low)[:, None]
    chances[rivals] = (density * below.prod(axis=0) / below) @ widths
    return chances
