"""Compiled bots at a table that is played move by move. They skip the `View`, which costs more than their choice."""

from collections.abc import Mapping

from citadels_agents import random_bot
from citadels_env import ACTIONS, Action, CompiledBot, Game
from citadels_env.bot_api import State
from citadels_env.compiled_bots import Roster
from citadels_env.loop_api import SeatedBots, next_choice

_MAX_ROSTER = 256  # a bot whose `reset` changes its parameters is a new member in each game


class CompiledSeats:
    """The bots of one new game, by seat. They choose just as in `play_games`: from the same view and random stream."""

    def __init__(self, game: Game, bots: Mapping[int, CompiledBot], earlier: "CompiledSeats | None" = None) -> None:
        """Passing the seats of an `earlier` game saves listing the same bots again."""
        reuse = earlier if earlier and len(earlier._roster.members) < _MAX_ROSTER else None
        self._roster: Roster = reuse._roster if reuse else Roster([CompiledBot(random_bot.choose, needs_view=False)])
        self._game, self._view, self._seating = game, State(), SeatedBots()
        self.choose()  # The first choice seeds the streams. Until the seats are filled, it is `random`'s.
        self.seats = set(bots)
        for seat, bot in bots.items():
            self._seating.bot[seat] = self._roster.number(bot)

    def choose(self) -> Action:
        """The move of the game's actor."""
        record, roster = self._game.record, self._roster
        action: Action = ACTIONS[
            next_choice.unchecked(record, self._view, self._seating, roster.bots, roster.parameters)
        ]
        return action
