"""OpenSpiel's state: chance deals, and from there on it is our `Game`."""

from collections.abc import Callable
from typing import Any

import pyspiel

from citadels_agents.adapters.openspiel.recall import Play
from citadels_agents.adapters.openspiel.tree import Node
from citadels_env import ACTIONS, View
from citadels_env.explicit import ChanceOutcome
from citadels_env.options import SEED_LIMIT

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


class CitadelsState(pyspiel.State):
    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self.play: Play | Node | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.get_game(), self.serialize())

    def __deepcopy__(self, memo: dict[int, Any]) -> "CitadelsState":
        return self.clone()

    def __str__(self) -> str:
        """The table, with everybody's hand and characters."""
        if self.play is None:
            return "The cards are not dealt yet."
        views = map(self.view, range(self.num_players()))
        held = [f"Player {view.seat} holds: {', '.join(view.characters + view.hand + view.drawn)}" for view in views]
        return "\n".join([str(self.play.game), *held])

    def view(self, player: int) -> View:
        """What this seat may know, as our bots take it."""
        if self.play is None:
            raise ValueError("no seat has a view before chance has dealt the cards")
        return self.play.game.view(player)

    def current_player(self) -> int:
        if self.play is None or self.play.outcomes:
            return _CHANCE
        actor = self.play.actor
        return _TERMINAL if actor is None else actor

    def is_terminal(self) -> bool:
        return self.current_player() == _TERMINAL

    def returns(self) -> list[float]:
        """The `win` reward: 1 for the winner, and the others share -1."""
        players, winner = self.num_players(), self.play and self.play.winner
        return [0.0 if winner is None else 1.0 if seat == winner else -1 / (players - 1) for seat in range(players)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(number, outcome.probability) for number, outcome in enumerate(self._outcomes())]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "CitadelsState":
        """A state that `player` cannot tell from this one. Its `history()` starts here, as the real one has secrets."""
        state = self.get_game().new_initial_state()
        if self.play is not None:
            if self.play.outcomes:
                raise pyspiel.SpielError("a state cannot be resampled while chance is to move")
            state.play = self.play.resampled(player, int(sampler() * SEED_LIMIT))
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.play.legal) if self.play else []

    def _apply_action(self, action: int) -> None:
        if self.play is not None:
            self.play = self.play.after(action)
            return
        game = self.get_game()
        if not 0 <= action < len(game.deals.outcomes):
            raise ValueError(f"chance moves first, and has no outcome {action}: see chance_outcomes()")
        if len(moves := [*self.history(), action]) == game.deals.moves:
            self.play = game.deals.deal(moves)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != _CHANCE:
            return str(ACTIONS[action])
        outcomes = self._outcomes()
        return f"outcome {action}: {outcomes[action].text}" if 0 <= action < len(outcomes) else f"outcome {action}"

    def _outcomes(self) -> tuple[ChanceOutcome, ...]:
        return self.play.outcomes if self.play else self.get_game().deals.outcomes


def _restore(game: pyspiel.Game, text: str) -> CitadelsState:
    return game.deserialize_state(text)
