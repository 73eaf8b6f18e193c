"""The game as OpenSpiel knows it: its declared type, its sizes and its source of deals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel

from citadels_agents.adapters.openspiel.observer import Observer
from citadels_agents.adapters.openspiel.parameters import ANY, DEFAULTS, to_options
from citadels_agents.adapters.openspiel.state import SEED_DIGIT, SEED_DIGITS, CitadelsState
from citadels_env import ACTIONS, observation_layout
from citadels_env.common.names import whole_number

_Type = pyspiel.GameType

# A round has the draft and at most 9 turns. A turn can discard, pay with and build each of at most 127 cards, at two
# decisions a build, and the Magician can draw the discards again. All else takes a few dozen decisions.
_MAX_DECISIONS_PER_ROUND = 10 * 512


def _game_type(chance_mode: pyspiel.GameType.ChanceMode) -> pyspiel.GameType:
    return pyspiel.GameType(
        short_name="python_citadels",
        long_name="Python Citadels",
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=chance_mode,
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=_Type.Utility.ZERO_SUM,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=8,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=DEFAULTS,
    )


GAME_TYPE = _game_type(_Type.ChanceMode.SAMPLED_STOCHASTIC)


class CitadelsGame(pyspiel.Game):
    """`pyspiel.load_game("python_citadels", parameters)` makes one. docs/openspiel.md lists the parameters."""

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        parameters = {**DEFAULTS, **(parameters or {})}
        options, explicit = to_options(parameters), parameters["explicit_chance"]
        info = pyspiel.GameInfo(
            num_distinct_actions=len(ACTIONS),
            max_chance_outcomes=SEED_DIGIT if explicit else 1,
            num_players=options.players,
            min_utility=-1 / (options.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=options.max_rounds * _MAX_DECISIONS_PER_ROUND,
        )
        super().__init__(_game_type(_Type.ChanceMode.EXPLICIT_STOCHASTIC) if explicit else GAME_TYPE, info, parameters)
        self.options, self.explicit_chance, self.encoding = options, explicit, parameters["encoding"]
        self.layout = observation_layout(self.encoding, **options.as_dict())
        seed = whole_number(parameters["rng_seed"], "rng_seed", ANY)
        self.rng = np.random.default_rng(None if seed == ANY else seed)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling asks a sampled game for its generator in a way that Python cannot answer."""
        return type(self), (self.get_parameters(),), self.rng

    def __setstate__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def new_initial_state(self) -> CitadelsState:
        return CitadelsState(self)

    def max_chance_nodes_in_history(self) -> int:
        return SEED_DIGITS if self.explicit_chance else 1

    def make_py_observer(self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None) -> Observer | None:
        """Only a seat's own observation and information state exist. For other kinds OpenSpiel expects None."""
        if isinstance(iig_obs_type, Mapping):  # how C++ asks for the default observer
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"the observer takes no parameters, but got {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return Observer(self.layout, self.encoding, kind.perfect_recall)
