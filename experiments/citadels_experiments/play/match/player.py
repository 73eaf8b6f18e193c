"""A bot at a table of people."""

from typing import Any

from citadels_agents.seats import BotError, Note, Seat, seat_rng
from citadels_env import Action, Game
from citadels_experiments._support.background import in_background


class Player:
    """A bot in one seat. Its randomness depends on the step alone, so hints and resuming change none of its moves.

    A `quick` bot is one of ours that is compiled, keeps no state and does not search. It needs no time limit.
    """

    def __init__(
        self, name: str, bot: Any, game: Game, seat: int, seconds: float | None = None, quick: bool = False
    ) -> None:
        self.name, self.is_quick, self._seconds = name, quick, seconds
        self._seat = Seat(bot, seat, game.options, f"the bot {name!r}")

    def choose(self, game: Game) -> tuple[Action, Note]:
        """Its move, and its numbers for each choice if it gives any. A fault is a `BotError`."""
        rng = seat_rng(game.seed, self._seat.number, f"step {len(game.history)}")
        if self.is_quick:
            return self._seat.choose(game, rng)
        try:
            return in_background(self._seat.choose, game.clone(), rng).result(self._seconds)
        except TimeoutError:
            raise BotError("timeout", f"took longer than {self._seconds:g} seconds", bot=self._seat.name) from None
