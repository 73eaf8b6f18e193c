"""A search's settings, as compiled code reads them."""

import numpy as np

from citadels_agents.heuristic.weights import Weights
from citadels_env.compiling import Code, field
from citadels_env.compiling.scratch import laid_over


class RolloutBot(Code):
    HEURISTIC = 0
    GREEDY = 1
    RANDOM = 2


class SearchSettings(Weights):
    """The heuristic's weights come first, so that the same parameters can be handed on to it."""

    simulations: float = field(np.float64)
    exploration: float = field(np.float64)
    trust: float = field(np.float64)
    horizon: float = field(np.float64)
    rollout: float = field(np.float64)


read_settings = laid_over(SearchSettings)
