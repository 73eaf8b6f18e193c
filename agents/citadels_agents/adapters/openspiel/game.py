"""The game as OpenSpiel knows it: its declared type, its sizes and its source of deals."""

import copy
from collections.abc import Mapping
from typing import Any

import pyspiel

from citadels_agents.adapters.openspiel.deals import ListedDeals, SampledDeals, SeedDigits, can_be_listed
from citadels_agents.adapters.openspiel.observer import RecallObserver, ViewObserver
from citadels_agents.adapters.openspiel.parameters import DEFAULTS, UNSET, to_options, to_parameters
from citadels_agents.adapters.openspiel.past import has_simple_rounds
from citadels_agents.adapters.openspiel.recall import Play
from citadels_agents.adapters.openspiel.state import CitadelsState
from citadels_agents.adapters.openspiel.tree import Node
from citadels_env import ACTIONS, GameOptions
from citadels_env.common.names import lookup, whole_number
from citadels_env.explicit import MAX_OUTCOMES
from citadels_env.observations import ENCODINGS, encoder_for

_Type = pyspiel.GameType

# A round has the draft and at most 9 turns. A turn can discard, pay with and build each of at most 127 cards, at two
# decisions a build, and the Magician can draw the discards again. All else takes a few dozen decisions.
_MAX_DECISIONS_PER_ROUND = 10 * 512


def _game_type(is_sampled: bool, has_recall_tensor: bool) -> pyspiel.GameType:
    return pyspiel.GameType(
        short_name="python_citadels",
        long_name="Python Citadels",
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.SAMPLED_STOCHASTIC if is_sampled else _Type.ChanceMode.EXPLICIT_STOCHASTIC,
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=_Type.Utility.ZERO_SUM,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=8,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=has_recall_tensor,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=DEFAULTS,
    )


GAME_TYPE = _game_type(is_sampled=False, has_recall_tensor=False)


class CitadelsGame(pyspiel.Game):
    """`pyspiel.load_game("python_citadels", parameters)` makes one. docs/openspiel.md lists the parameters.

    `options` take the place of those among the parameters. They are played as they are, even if a rule is idle.
    """

    def __init__(self, parameters: Mapping[str, Any] | None = None, options: GameOptions | None = None) -> None:
        parameters = {**DEFAULTS, **(parameters or {})}
        options, encoding = options or to_options(parameters), lookup(parameters["encoding"], ENCODINGS, "encoding")
        encoder_for(encoding, options)  # refuses a pair that does not fit
        seed = whole_number(parameters["rng_seed"], "rng_seed", UNSET)
        is_sampled = seed != UNSET and not parameters["explicit_chance"]
        is_listed = not is_sampled and can_be_listed(options)
        deals = SampledDeals(options, seed) if is_sampled else (ListedDeals if is_listed else SeedDigits)(options)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(ACTIONS),
            max_chance_outcomes=MAX_OUTCOMES if is_listed else len(deals.outcomes),
            num_players=options.players,
            min_utility=-1 / (options.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=options.max_rounds * _MAX_DECISIONS_PER_ROUND,
        )
        standard = parameters | to_parameters(options) | {"encoding": encoding}
        super().__init__(_game_type(is_sampled, has_simple_rounds(options)), info, standard)
        self.options, self.encoding, self.deals = options, encoding, deals
        self.play_type = Node if is_listed else Play

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling loses Python's attributes, and with them the place in a series of deals."""
        series = copy.deepcopy(self.deals) if isinstance(self.deals, SampledDeals) else None
        return type(self), (self.get_parameters(), self.options), series

    def __setstate__(self, series: SampledDeals) -> None:
        self.deals = series

    def new_initial_state(self) -> CitadelsState:
        return CitadelsState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.deals.moves + (self.max_game_length() if self.play_type is Node else 0)

    def make_py_observer(self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None) -> Any:
        """Only a seat's own observation and information state exist. For other kinds OpenSpiel expects None."""
        if isinstance(iig_obs_type, Mapping):  # how C++ asks for the default observer
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"the observer takes no parameters, but got {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return RecallObserver(self.options) if kind.perfect_recall else ViewObserver(self.options, self.encoding)
