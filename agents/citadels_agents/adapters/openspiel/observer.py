"""What a seat observes, in the form that OpenSpiel asks for. It reads views alone."""

import numpy as np
import pyspiel

from citadels_agents.adapters.openspiel.past import PastTensor, has_simple_rounds
from citadels_agents.adapters.openspiel.state import CitadelsState
from citadels_env import GameOptions, observation_layout

_UNDEALT = "You are Player {}. The cards are not dealt yet."


class ViewObserver:
    def __init__(self, options: GameOptions, encoding: str) -> None:
        self._encoding = encoding
        self.tensor = np.zeros(observation_layout(encoding, **options.as_dict()).size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: CitadelsState, player: int) -> None:
        self.tensor[:] = state.view(player).observation(self._encoding) if state.play else 0

    def string_from(self, state: CitadelsState, player: int) -> str:
        return str(state.view(player)) if state.play else _UNDEALT.format(player)


class RecallObserver:
    """With perfect recall there is always a string, but a tensor only where rounds are simple."""

    def __init__(self, options: GameOptions) -> None:
        self._past = PastTensor(options) if has_simple_rounds(options) else None
        self.tensor = self._past.tensor if self._past else None
        self.dict = self._past.parts if self._past else {}

    def set_from(self, state: CitadelsState, player: int) -> None:
        if self._past is None:
            raise pyspiel.SpielError(
                "this game has no information-state tensor, since a seat's past has no useful bound: "
                "use observation_tensor(), or the variant tiny or mini"
            )
        self._past.tensor[:] = 0
        if state.play:
            self._past.write(state.view(player))

    def string_from(self, state: CitadelsState, player: int) -> str:
        return state.play.information_state(player) if state.play else _UNDEALT.format(player)
