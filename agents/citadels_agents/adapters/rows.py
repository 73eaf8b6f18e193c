"""The two ways to run the games of a vector environment: in a `BatchEnv`, or from Python for other opponents."""

from typing import NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from citadels_agents.adapters.solo_game import SoloGame, play_to_learner
from citadels_agents.adapters.task import Task
from citadels_env import ACTIONS, BatchEnv, CompiledBot, Game
from citadels_env.bot_api import Reward
from citadels_env.options import SEED_LIMIT


class Ending(NamedTuple):
    """How a game ended for the learner."""

    observation: np.ndarray
    seat: int
    reward: float
    score: int
    won: bool
    truncated: bool
    forfeit: bool = False


class CompiledRows:
    """Games that each wait for the learner. Each call overwrites `observations`, `masks` and `seats`."""

    def __init__(self, task: Task, count: int, threads: int, bots: list[CompiledBot]) -> None:
        self._task = task
        self._seatings = [task.around(seat, bots) for seat in range(task.players)]
        self._batch = BatchEnv(
            count,
            threads=threads,
            encoding=task.encoding,
            # A batch always reports scores, but only these rewards tell who won a tie.
            reward="rank" if task.reward == Reward.RANK else "win",
            skip_forced=task.skip_forced,
            keep_final=True,
            bots=self._seatings[task.seat or 0],
            **task.options.as_dict(),
        )

    def _seat_next_games(self, rows: list[int]) -> None:
        """A row restarts inside the batch's step, so its next seating has to be there one game ahead."""
        if rows and self._task.seat is None:
            seats = self._task.draw_seats(self._rng, len(rows))
            for seat in set(seats.tolist()):
                self._batch.set_bots(np.compress(seats == seat, rows), self._seatings[seat])

    def reset(self, rng: np.random.Generator) -> None:
        """Start a game in every row. These games and all later ones follow from `rng` alone."""
        self._rng, rows = rng, list(range(self._batch.num_envs))
        self._seat_next_games(rows)
        out = self._batch.reset(int(rng.integers(SEED_LIMIT)))
        self.observations, self.masks, self.seats = out.observation, out.action_mask, out.actor
        self._seat_next_games(rows)

    def restart(self, rows: list[int]) -> None:
        """Abandon these rows' games and start their next."""
        self._batch.restart(rows)
        self._seat_next_games(rows)

    def step(self, actions: np.ndarray) -> dict[int, Ending]:
        """Play a legal action in each row. Returns the games that ended, whose rows have started their next."""
        seats, endings = self.seats.copy(), {}
        out = self._batch.step(actions)
        for row in np.flatnonzero(out.terminated).tolist():
            seat = int(seats[row])
            paid, score = float(out.rewards[row, seat]), int(out.scores[row, seat])
            reward = score if self._task.reward == Reward.SCORE else paid
            final = out.final_observation[row].copy()
            endings[row] = Ending(final, seat, reward, score, paid == 1, bool(out.truncated[row]))
        self._seat_next_games(list(endings))
        return endings

    def game(self, row: int) -> Game:
        """A copy of one row's game."""
        return self._batch.game(row)

    def close(self) -> None:
        self._batch.close()


class PythonRows:
    """As `CompiledRows`, for any opponents."""

    def __init__(self, task: Task, count: int) -> None:
        self._task = task
        self.observations = np.zeros((count, task.encoder.layout.size), task.encoder.dtype)
        self.masks = np.zeros((count, len(ACTIONS)), np.int8)
        self.seats = np.zeros(count, np.int64)
        self._opponents = [task.opponents.for_new_table() for _ in range(count)]
        self._games: dict[int, SoloGame] = {}

    def reset(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self.restart(list(range(len(self.seats))))

    def restart(self, rows: list[int]) -> None:
        self._games |= {row: SoloGame(self._task, self._opponents[row], self._rng) for row in rows}
        self._play_on(rows)

    def _play_on(self, rows: list[int]) -> None:
        play_to_learner([self._games[row] for row in rows])
        for row in rows:
            solo = self._games[row]
            self.observations[row], self.masks[row], self.seats[row] = solo.observation(), solo.mask(), solo.seat

    def step(self, actions: np.ndarray) -> dict[int, Ending]:
        if any(solo.game.actor != solo.seat for solo in self._games.values()):
            raise ResetNeeded("an opponent's move was interrupted: call reset()")
        for row, solo in self._games.items():
            solo.game.step(actions[row])
        self._play_on(list(self._games))
        endings = {row: _ending(solo) for row, solo in self._games.items() if solo.game.is_over}
        self.restart(list(endings))
        return endings

    def game(self, row: int) -> Game:
        return self._games[row].game.clone()

    def close(self) -> None:
        """There are no threads to stop."""


Rows = CompiledRows | PythonRows


def make_rows(task: Task, count: int, threads: int) -> Rows:
    bots = task.opponents.compiled
    return PythonRows(task, count) if bots is None else CompiledRows(task, count, threads, bots)


def _ending(solo: SoloGame) -> Ending:
    game, seat = solo.game, solo.seat
    return Ending(solo.observation(), seat, solo.reward(), game.scores[seat], game.winner == seat, game.truncated)
