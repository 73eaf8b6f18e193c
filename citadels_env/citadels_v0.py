"""Citadels as a PettingZoo AEC environment."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
import pettingzoo
from pettingzoo.utils.env import AECEnv, AECIterable

from citadels_env.actions import ACTIONS, IllegalActionError
from citadels_env.common.names import lookup
from citadels_env.common.rewards import reward_code
from citadels_env.engine.payoffs import Reward, payoff
from citadels_env.forfeits import Forfeits, forfeit_reward
from citadels_env.game import Game
from citadels_env.observations import action_mask, encoder_for
from citadels_env.options import SEED_LIMIT, GameOptions, check_seed
from citadels_env.render.modes import RENDER_FPS, RENDER_MODES, Renderer

Observation = dict[str, np.ndarray]

_ALL_LEFT = "the game is over and every agent has left; call reset()"


class CitadelsEnv(AECEnv):
    """Agents are `player_0`, `player_1`, ... by seat. Other keywords are those of `GameOptions`.

    With `illegal="forfeit"`, an illegal action ends the game and its player loses, instead of raising.
    `max_cycles` is PettingZoo's name for `max_rounds`.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "citadels_v0",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
        "render_fps": RENDER_FPS,
    }

    def __init__(
        self,
        *,
        encoding: str = "universal",
        reward: str = "win",
        illegal: str = "raise",
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        if max_cycles is not None and options.setdefault("max_rounds", max_cycles) != max_cycles:
            raise ValueError("max_cycles is another name for max_rounds: give only one of them")
        self.options = GameOptions.of(options)
        self._renderer = Renderer(render_mode)
        self.render_mode = self._renderer.mode
        self._forfeits = Forfeits(illegal, "Choose by the observation's `action_mask`")
        self.possible_agents = [f"player_{seat}" for seat in range(self.options.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._reward = reward_code(reward)
        self._encoder = encoder_for(encoding, self.options)
        self._game: Game | None = None
        self._rng = np.random.default_rng()
        self.observation_layout = self._encoder.layout
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: gymnasium.spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self._state_encoder = dense = encoder_for(
            "universal" if self._encoder.record.universal else encoding, self.options
        )
        size = dense.layout.size + dense.secret_layout.size
        self.state_space = gymnasium.spaces.Box(0, 1, (size,), np.float32)

    def _observation_space(self) -> gymnasium.spaces.Dict:
        encoder = self._encoder
        return gymnasium.spaces.Dict(
            observation=gymnasium.spaces.Box(0, encoder.highest, (encoder.layout.size,), encoder.dtype),
            action_mask=gymnasium.spaces.Box(0, 1, (len(ACTIONS),), np.int8),
        )

    def observation_space(self, agent: str) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space:
        return self.action_spaces[agent]

    @property
    def forfeits(self) -> int:
        """How many games an illegal action has ended."""
        return self._forfeits.count

    @property
    def game(self) -> Game:
        """The game under way, secrets included. Give a bot `game.view(seat)`."""
        if self._game is None:
            raise RuntimeError("call reset() first")
        return self._game

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal `Game(seed)`. Later resets without a seed follow from it. `options` is ignored."""
        if seed is None:
            seed = int(self._rng.integers(SEED_LIMIT))
        else:
            self._rng = np.random.default_rng(check_seed(seed))
        self._game = Game(seed, **self.options.as_dict())
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._game.crown]
        self._ended = False
        self._renderer.restart()
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable:
        _ = self.game  # It raises before the first reset.
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        _ = self.game
        if not self.agents:
            raise RuntimeError(_ALL_LEFT)
        return super().last(observe)

    def observe(self, agent: str) -> Observation:
        record = self.game.record
        seat = self._seats[agent] if agent in self._seats else self._seats[lookup(agent, self._seats, "agent")]
        mask = np.zeros(len(ACTIONS), np.int8) if self._ended else action_mask(record, seat)
        return {"observation": self._encoder.observation(record, seat), "action_mask": mask}

    def state(self) -> np.ndarray:
        """For a centralised critic: seat 0's observation, followed by the secrets that it lacks."""
        record = self.game.record
        return np.concatenate([self._state_encoder.observation(record, 0), self._state_encoder.secrets(record, 0)])

    def step(self, action: Any) -> None:
        game = self.game
        if self._ended:
            self._retire(action)
            return
        try:
            game.step(action)
        except IllegalActionError as error:
            self._forfeits.refuse(str(error))
            self._forfeit()
            return
        actor = game.actor
        if actor is None:
            self._end([payoff(game.record, seat, self._reward) for seat in range(game.players)], game.truncated)
        else:
            self.agent_selection = self.possible_agents[actor]
        if self.render_mode == "human":
            self.render()

    def _retire(self, action: Any) -> None:
        if not self.agents:
            raise IllegalActionError(_ALL_LEFT)
        if action is not None:
            raise IllegalActionError(f"cannot play {action!r}: the game is over, and the only valid action is None")
        self._was_dead_step(action)

    def _forfeit(self) -> None:
        loser, players = self._seats[self.agent_selection], self.options.players
        payoffs = list(map(float, self.game.scores)) if self._reward == Reward.SCORE else [1 / (players - 1)] * players
        payoffs[loser] = forfeit_reward(self._reward)
        self._end(payoffs, False)

    def _end(self, payoffs: list[float], truncated: bool) -> None:
        """All seats end together, and every payoff is in `rewards`, where TorchRL and Tianshou read it."""
        self._ended = True
        self.rewards = dict(zip(self.agents, map(float, payoffs), strict=True))
        self.terminations = dict.fromkeys(self.agents, True)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self._accumulate_rewards()

    def render(self) -> str | np.ndarray | None:
        """The table as a spectator sees it."""
        return self._renderer.render(self.game)

    def close(self) -> None:
        """There is nothing to release."""


raw_env = CitadelsEnv


def env(**options: Any) -> CitadelsEnv:
    """The environment makes its own checks, so it needs none of PettingZoo's wrappers, which would double a step."""
    return CitadelsEnv(**options)


pettingzoo.register("aec", "citadels_v0", entry_point="citadels_env.citadels_v0:env")
