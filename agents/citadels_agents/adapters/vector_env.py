"""Many games of `Citadels-v0` as a Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from citadels_agents.adapters.rows import Ending, Rows, make_rows
from citadels_agents.adapters.task import FixedSettings, Task
from citadels_env import ACTIONS, Game
from citadels_env.actions import integer_actions, refusal
from citadels_env.common.memory import check_memory
from citadels_env.common.names import lookup, whole_number
from citadels_env.forfeits import forfeit_reward
from citadels_env.options import check_seed
from citadels_env.render.modes import RENDER_FPS, Renderer

_PYTHON_ROW_BYTES = 50_000  # a game with its logs, its generators and its opponents


class CitadelsVectorEnv(FixedSettings, VectorEnv[np.ndarray, np.ndarray, np.ndarray]):
    """A finished game restarts in the same step. Other keywords are those of `Task` and `GameOptions`.

    If every opponent is compiled, the games run in a `BatchEnv` on `threads` threads; otherwise from Python.
    """

    autoreset_mode = AutoresetMode.SAME_STEP  # Gymnasium looks for it in `metadata`, and TorchRL here.
    metadata = {  # noqa: RUF012 (as in the base class)
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": RENDER_FPS,
        "autoreset_mode": autoreset_mode,
    }

    def __init__(self, num_envs: int = 1, *, threads: int = 1, render_mode: str | None = None, **settings: Any) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        self.render_mode = render_mode and lookup(render_mode, self.metadata["render_modes"], "render mode")
        self.threads = whole_number(threads, "threads", 1)
        self.task = Task(**settings)
        self._check_size()
        self.single_observation_space, self.single_action_space = self.task.spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_layout = self.task.encoder.layout
        self._games = make_rows(self.task, self.num_envs, self.threads)
        self._started = False

    def _check_size(self) -> None:
        """Gymnasium's spaces hold two bounds and two flags for each value of each row, beside our observations."""
        values, in_python = self.task.encoder.layout.size, self.task.opponents.compiled is None
        row_bytes = 22 * values + (_PYTHON_ROW_BYTES if in_python else 0)
        check_memory(self.num_envs * row_bytes, f"num_envs={self.num_envs:,}")

    @property
    def _rows(self) -> Rows:
        if not self._started:
            raise ResetNeeded("call reset() first")
        return self._games

    @property
    def forfeits(self) -> int:
        """How many games an illegal action has ended."""
        return self.task.forfeits.count

    def action_masks(self) -> np.ndarray:
        """[row, action] True where legal. Every row has a legal action."""
        return self._rows.masks.astype(np.bool_)

    def game(self, row: int) -> Game:
        """A copy of one row's game, secrets included."""
        return self._rows.game(whole_number(row, "row", 0, self.num_envs - 1))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """One seed fixes the games of all rows. `options={"reset_mask": mask}` restarts only the marked rows."""
        if options and "reset_mask" in options:
            chosen = np.asarray(options["reset_mask"])
            if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_ or seed is not None:
                raise ValueError(f"reset_mask must be {self.num_envs} booleans, and cannot go with a seed")
            self._rows.restart(np.flatnonzero(chosen).tolist())
        else:
            super().reset(seed=None if seed is None else check_seed(seed))
            self._games.reset(self.np_random)
            self._started = True
        return self._rows.observations.copy(), self._info()

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """Where a game ends, the observation and mask are of the next; `final_obs` and `final_info` tell the end."""
        endings, info = self._play(actions), self._info()
        rewards = np.zeros(self.num_envs)
        terminated, truncated = np.zeros(self.num_envs, np.bool_), np.zeros(self.num_envs, np.bool_)
        for row, end in endings.items():
            rewards[row], terminated[row], truncated[row] = end.reward, True, end.truncated
        if endings:
            info |= self._final_info(endings, terminated)
        return self._rows.observations.copy(), rewards, terminated, truncated, info

    def _play(self, actions: Any) -> dict[int, Ending]:
        rows, given = self._rows, integer_actions(actions, self.num_envs)
        known = given.astype(np.int64).clip(0, len(ACTIONS) - 1)
        legal = (known == given) & rows.masks[np.arange(self.num_envs), known].view(np.bool_)
        if legal.all():
            return rows.step(known)
        lost = np.flatnonzero(~legal).tolist()
        game = rows.game(lost[0])
        self.task.forfeits.refuse(
            f"row {lost[0]}: {refusal(int(given[lost[0]]), game.actor, game.legal_actions())}", len(lost)
        )
        reward = forfeit_reward(self.task.reward)
        forfeits = {
            row: Ending(rows.observations[row].copy(), int(rows.seats[row]), reward, 0, False, False, forfeit=True)
            for row in lost
        }
        # Rows only step together, so a forfeited game plays any legal action before it is abandoned.
        endings = rows.step(np.where(legal, known, rows.masks.argmax(axis=1)))
        rows.restart([row for row in lost if row not in endings])
        return endings | forfeits

    def _info(self) -> dict[str, Any]:
        columns = {"action_mask": self._rows.masks.copy(), "seat": self._rows.seats.copy()}
        return _with_flags(columns, np.ones(self.num_envs, np.bool_))

    def _final_info(self, endings: dict[int, Ending], ended: np.ndarray) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        seat, score = np.zeros((2, self.num_envs), np.int64)
        won, forfeit = np.zeros((2, self.num_envs), np.bool_)
        for row, end in endings.items():
            observations[row], seat[row], score[row] = end.observation, end.seat, end.score
            won[row], forfeit[row] = end.won, end.forfeit
        no_actions = np.zeros(self._rows.masks.shape, np.int8)
        last = {"action_mask": no_actions, "seat": seat, "is_success": won, "score": score, "forfeit": forfeit}
        return _with_flags({"final_obs": observations, "final_info": _with_flags(last, ended)}, ended)

    def render(self) -> tuple[Any, ...]:
        """Each row's table, as its learner sees it."""
        renderer = Renderer(self.render_mode)
        return tuple(renderer.render(self.game(row), seat) for row, seat in enumerate(self._rows.seats.tolist()))

    def close_extras(self, **kwargs: Any) -> None:
        self._games.close()


def _with_flags(columns: dict[str, Any], present: np.ndarray) -> dict[str, Any]:
    """Gymnasium pairs each key of an info with `_key`, which marks the rows that have it."""
    return columns | {f"_{key}": present.copy() for key in columns}
