"""Games stepped from Python, where any bot can be an opponent."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from citadels_agents.adapters.task import Task
from citadels_agents.driving.seated_game import SeatedGame, play_together
from citadels_agents.seats import BotError, Seat
from citadels_env import Game, IllegalActionError
from citadels_env.bot_api import payoff
from citadels_env.observations import action_mask
from citadels_env.options import SEED_LIMIT


class OpponentError(RuntimeError):
    """An opponent broke the rules. It is no `IllegalActionError`, so the learner never takes the blame."""


class SoloGame(SeatedGame):
    """One game between the learner and these opponents. Call `play_to_learner` after making it and after each move."""

    def __init__(self, task: Task, opponents: list[Any], rng: np.random.Generator, seed: int | None = None) -> None:
        game = Game(int(rng.integers(SEED_LIMIT)) if seed is None else seed, **task.options.as_dict())
        self.task, self.seat = task, int(task.draw_seats(rng, 1)[0])
        bots = task.around(self.seat, opponents)
        # A generator shows its seed, so a bot's must not be made from that of the deal.
        rngs = {seat: np.random.default_rng(rng.integers(SEED_LIMIT)) for seat in bots}
        with _blaming_opponents():
            super().__init__(game, {seat: Seat(bot, seat, task.options) for seat, bot in bots.items()}, rngs)
        self.waited_for |= {number for number, seat in self.seats.items() if seat.batched}
        self.spared = set(range(game.players) if task.skip_forced else bots)

    def observation(self) -> np.ndarray:
        return self.task.encoder.observation(self.game.record, self.seat)

    def mask(self) -> np.ndarray:
        return action_mask(self.game.record, self.seat)

    def reward(self) -> float:
        return payoff(self.game.record, self.seat, self.task.reward) if self.game.is_over else 0.0


def play_to_learner(games: Sequence[SoloGame]) -> None:
    """Play each game until the learner has to decide or it is over. A network answers for all its seats at once."""
    with _blaming_opponents():
        list(play_together(games))


@contextmanager
def _blaming_opponents() -> Iterator[None]:
    """An opponent's own error reaches the caller as it is, with a note that names the opponent."""
    try:
        yield
    except BotError as error:
        cause = error.__cause__
        if cause is None or isinstance(cause, IllegalActionError):
            raise OpponentError(f"the opponent {error.bot} broke the rules: it {error.message}") from cause
        cause.add_note(f"Raised by the opponent {error.bot}.")
        raise cause from cause.__cause__
