"""OpenSpiel's bots at our tables, and ours at OpenSpiel's."""

from typing import Any

import numpy as np
import pyspiel

from citadels_agents.adapters.openspiel.game import CitadelsGame
from citadels_agents.adapters.openspiel.state import CitadelsState
from citadels_agents.seats import Seat
from citadels_agents.specs import make_agent
from citadels_env import GameOptions, View
from citadels_env.compiled_bots import choices_of
from citadels_env.options import SEED_LIMIT


class OpenSpielAgent:
    """One of our bots that asks one of OpenSpiel's. A subclass says which, in `make_bot`.

    OpenSpiel hands its bots the true state. This hands over an invented one, with the seat's true information state.
    """

    encoding = "universal"
    """Of the observation tensors that the bot gets."""

    _bot: pyspiel.Bot | None = None
    _game: CitadelsGame
    _seat: int
    _choices: list[int]

    def make_bot(self, game: pyspiel.Game, seat: int, seed: int) -> pyspiel.Bot:
        """A bot for one seat of one game. The seed fits in 31 bits."""
        raise NotImplementedError

    def reset(self, seat: int, options: GameOptions) -> None:
        self._bot = None

    def act(self, view: View, rng: np.random.Generator) -> int:
        legal = choices_of(view)
        if len(legal) == 1:
            return legal[0]
        if self._bot is None or (self._seat, self._game.options) != (view.seat, view.options):
            self._game = CitadelsGame({"encoding": self.encoding}, view.options)
            self._seat, self._choices = view.seat, []
            self._bot = self.make_bot(self._game, view.seat, int(rng.integers(2**31)))
        state = self._game.new_initial_state()
        state.play = self._game.play_type.sampled(view, self._choices, int(rng.integers(SEED_LIMIT)))
        action = int(self._bot.step(state))
        self._choices.append(action)
        return action


class CitadelsBot(pyspiel.Bot):
    """An OpenSpiel bot that asks one of ours, named in any way that `make_agent` takes. It shows ours only its view."""

    def __init__(self, bot: Any, seed: int | None = None) -> None:
        super().__init__()
        self._bot, self._rng = make_agent(bot), np.random.default_rng(seed)
        self._seat: Seat | None = None

    def restart(self) -> None:
        self._seat = None

    def restart_at(self, state: CitadelsState) -> None:
        self.restart()

    def step(self, state: CitadelsState) -> int:
        view = state.view(state.current_player())
        if self._seat is None or self._seat.number != view.seat:
            self._seat = Seat(self._bot, view.seat, view.options)
        return int(self._seat.answer(view, self._rng))
