"""The bot as Python sees it."""

from collections.abc import Mapping

import numpy as np

from citadels_agents.base import CompiledAgent
from citadels_agents.heuristic.policy import choose
from citadels_agents.heuristic.styles import STYLES
from citadels_agents.heuristic.weights import WEIGHTS
from citadels_env.bot_api import CompiledBot
from citadels_env.common.names import known_keys, lookup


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
