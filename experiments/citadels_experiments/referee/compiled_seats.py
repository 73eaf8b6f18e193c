"""Compiled bots at a table that is played move by move. They skip the `View`, which costs more than their choice."""

from collections.abc import Mapping, Sequence
from typing import Any

from citadels_agents import make_agent
from citadels_env import ACTIONS, Game
from citadels_env.compiled_bots import Roster
from citadels_env.engine.loops.bots import Seating
from citadels_env.engine.loops.games import next_choice
from citadels_env.engine.state import State


class CompiledSeats:
    """The bots, by their keys, choose just as they do in `play_games`: from the same view and random stream."""

    def __init__(self, agents: Mapping[int, Any]) -> None:
        self._roster, self._view = Roster([make_agent("random").compiled]), State()
        self.numbers = {bot: self._roster.number(agent) for bot, agent in agents.items()}

    def seat(self, game: Game, bots: Sequence[int]) -> Seating:
        """The engine's record of who sits at a new game, for `play`."""
        seating = Seating()
        self._choose(game, seating)  # The first choice seeds the streams. Until the seats are filled, it is `random`'s.
        seating.bot[: len(bots)] = [self.numbers.get(bot, 0) for bot in bots]
        return seating

    def play(self, game: Game, seating: Seating) -> None:
        """Play the actor's moves until another seat must decide."""
        seat = game.actor
        while game.actor == seat:
            game.step(ACTIONS[self._choose(game, seating)])

    def _choose(self, game: Game, seating: Seating) -> int:
        return next_choice.unchecked(game.record, self._view, seating, self._roster.bots, self._roster.parameters)
