"""What one seat may know: the public table, its own secrets and its memory."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from citadels_env import positions
from citadels_env._tables.event_log import SeatLog
from citadels_env._tables.seat_table import SeatTable
from citadels_env.engine.sampling.world import sample_world
from citadels_env.engine.state import EventRecord, State
from citadels_env.engine.trees import recall
from citadels_env.observations import action_mask, encoder_for
from citadels_env.options import GameOptions, check_seed
from citadels_env.render import text
from citadels_env.render.prompt import RECENT_EVENTS, Prompt, make_prompt

World = TypeVar("World")
"""Always `Game`, which imports this module."""


class View(SeatTable, Generic[World]):
    """A snapshot for one seat, from `game.view(seat)`. It holds no seed, no other secret and no link to the game."""

    def __init__(
        self,
        state: State,
        seat: int,
        options: GameOptions,
        log: SeatLog | bytes,
        make_game: Callable[[State, GameOptions, bytes], World],
    ) -> None:
        self._attach(state)
        self.seat = seat
        self.options = options
        self._log = log if isinstance(log, SeatLog) else SeatLog(log)
        self._make_game = make_game

    def __reduce__(self) -> tuple[Any, ...]:
        return View, (self._state, self.seat, self.options, self._log, self._make_game)

    def __str__(self) -> str:
        return text.describe_view(self)

    def prompt(self, events: int = RECENT_EVENTS) -> Prompt:
        """All that a language model needs for this decision, as text, with this many of the last events."""
        return make_prompt(self, events)

    def observation(self, encoding: str = "universal") -> np.ndarray:
        return encoder_for(encoding, self.options).observation(self._state, self.seat)

    def action_mask(self) -> np.ndarray:
        return action_mask(self._state, self.seat)

    def information_set(self) -> int:
        """For the seat that must decide, a 63-bit hash of all that it has seen and done in this game."""
        if self.actor != self.seat:
            raise ValueError(f"seat {self.seat} has nothing to decide now")
        return int(recall.information_set(self._state, np.frombuffer(bytearray(self.log), EventRecord.dtype)))

    def position(self) -> dict[str, Any]:
        """The game as plain data, with a number in place of the cards that this seat cannot name."""
        return positions.describe_view(self)

    def sample_world(self, seed: int | None = None) -> World:
        """A whole game, invented at random, that this seat cannot tell from the real one."""
        world = State()
        sample_world(self._state, self.seat, world, check_seed(seed))
        return self._make_game(world, self.options, self.log)
