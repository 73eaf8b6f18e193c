"""The settings that the single and the vector environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from citadels_agents.adapters.opponents import Opponents
from citadels_env import ACTIONS, GameOptions
from citadels_env.common.names import known_keys, lookup, whole_number
from citadels_env.common.rewards import reward_code
from citadels_env.forfeits import Forfeits
from citadels_env.observations import ENCODINGS, encoder_for
from citadels_env.options import OPTION_NAMES

# Listed so that a misspelt one gets a suggestion.
_SETTINGS = ("opponents", "seat", "encoding", "reward", "illegal", "skip_forced", "render_mode")
_FIXED = frozenset({*OPTION_NAMES, *_SETTINGS, "num_envs", "threads", "task"}) - {"render_mode"}


class Task:
    """What the learner faces. Other keywords are those of `GameOptions`.

    `opponents` is a bot in any form that `make_agent` takes, or a list of these, leftwards from the learner.
    `seat=None` draws the learner's seat anew for each game. `skip_forced` plays the learner's move when only one is
    legal. An illegal action loses the game, or with `illegal="raise"` raises.
    """

    def __init__(
        self,
        *,
        opponents: Any = "heuristic",
        seat: int | None = None,
        encoding: str = "universal",
        reward: str = "win",
        illegal: str = "forfeit",
        skip_forced: bool = True,
        **options: Any,
    ) -> None:
        self.options = GameOptions.of(known_keys(options, (*OPTION_NAMES, *_SETTINGS), "setting"))
        self.players = self.options.players
        self.seat = None if seat in (None, "random") else whole_number(seat, "seat", 0, self.players - 1)
        self.encoding = lookup(encoding, ENCODINGS, "encoding")
        self.encoder = encoder_for(self.encoding, self.options)
        self.reward = reward_code(reward)
        self.forfeits = Forfeits(illegal, "Choose among `action_masks()`")
        self.skip_forced = bool(skip_forced)
        self.opponents = Opponents(opponents, self.players)
        given = {"opponents": opponents, "seat": self.seat, "reward": reward, "illegal": illegal}
        self.settings = {name: getattr(self.options, name) for name in OPTION_NAMES} | given
        self.settings |= {"encoding": self.encoding, "skip_forced": self.skip_forced}

    def spaces(self) -> tuple[spaces.Box, spaces.Discrete]:
        encoder = self.encoder
        return spaces.Box(0, encoder.highest, (encoder.layout.size,), encoder.dtype), spaces.Discrete(len(ACTIONS))

    def draw_seats(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.integers(self.players, size=count) if self.seat is None else np.full(count, self.seat)

    def around(self, seat: int, bots: list[Any]) -> dict[int, Any]:
        """The opponents by absolute seat, when the learner has this one."""
        return {(seat + offset) % self.players: bot for offset, bot in enumerate(bots, 1)}


class FixedSettings:
    """An environment's settings can be read as its attributes. Setting one would change no game, so it is refused."""

    task: Task

    def __getattr__(self, name: str) -> Any:
        if name in _FIXED and name != "task" and not hasattr(type(self), name) and name in self.task.settings:
            return self.task.settings[name]
        return object.__getattribute__(self, name)  # for its error

    def __setattr__(self, name: str, value: Any) -> None:
        is_subclassed = not type(self).__module__.startswith("citadels_agents.")  # and so has names of its own
        if name in _FIXED and "task" in vars(self) and not is_subclassed and value != getattr(self, name, None):
            raise ValueError(f"{name!r} is fixed when the environment is made; make a new one with {name}={value!r}")
        super().__setattr__(name, value)
