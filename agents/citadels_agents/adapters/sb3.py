"""Many games of `Citadels-v0` as a Stable-Baselines3 `VecEnv`. Needs the `sb3` extra."""

import warnings
from typing import Any

import gymnasium
import numpy as np

from citadels_agents.adapters.vector_env import CitadelsVectorEnv
from citadels_env.common.names import lookup

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}. Install this project's `sb3` extra", name=error.name) from error


class CitadelsVecEnv(VecEnv):
    """Takes the arguments of `CitadelsVectorEnv`, which it holds as `games`. Wrap it in `VecMonitor` to log returns."""

    def __init__(self, num_envs: int = 1, **settings: Any) -> None:
        self.games = CitadelsVectorEnv(num_envs, **settings)
        super().__init__(self.games.num_envs, self.games.single_observation_space, self.games.single_action_space)
        self.metadata["render_fps"] = self.games.metadata["render_fps"]

    def reset(self) -> np.ndarray:
        observations, info = self.games.reset(seed=self._seeds[0])
        self.reset_infos = _by_row(info)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, _, info = self.games.step(self._actions)
        infos = _by_row(info)
        for row in np.flatnonzero(dones):
            self.reset_infos[row] = infos[row]
            infos[row] = {key: column[row] for key, column in info["final_info"].items() if not key.startswith("_")}
            infos[row]["terminal_observation"] = info["final_obs"][row]
        for own in infos:
            own["TimeLimit.truncated"] = False  # The round cap pays in full, so SB3 must not add a value to it.
        return observations, rewards.astype(np.float32), dones, infos

    def action_masks(self) -> np.ndarray:
        """[row, action] True where legal."""
        return self.games.action_masks()

    def close(self) -> None:
        self.games.close()

    def get_images(self) -> list[np.ndarray | None]:
        if self.render_mode != "rgb_array":
            warnings.warn(f"images need render_mode='rgb_array', not {self.render_mode!r}", stacklevel=2)
            return [None] * self.num_envs
        return list(self.games.render())

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """But for `game`, the rows share their attributes: `forfeits` is the count for all rows together."""
        if attr_name == "game":
            return list(map(self.games.game, self._get_indices(indices)))
        name = f"single_{attr_name}" if attr_name in ("observation_space", "action_space") else attr_name
        return [getattr(self.games, name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError(f"the rows share their attributes, so {attr_name!r} cannot be set for only some of them")
        if attr_name in ("observation_space", "action_space"):
            raise ValueError(f"{attr_name!r} is fixed when the environment is made")
        if attr_name == "render_mode":
            value = self.render_mode = value and lookup(value, self.games.metadata["render_modes"], "render mode")
        setattr(self.games, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"a row has only the methods action_masks and render, not {method_name!r}")
        by_row = getattr(self.games, method_name)(*args, **kwargs)
        return [by_row[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _by_row(info: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"action_mask": mask, "seat": seat} for mask, seat in zip(info["action_mask"], info["seat"], strict=True)]
