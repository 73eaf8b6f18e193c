"""The bot that plays a trained network, and the names that a user needs to make one."""

import copy
from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from torch import nn

from citadels_agents.networks.fitted import FittedModel
from citadels_agents.networks.model import Model
from citadels_agents.networks.outputs import memory_size
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.bot import choose, weigh
from citadels_agents.networks.sparse.forward import Verdict
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.parameters import real_number
from citadels_env import ACTIONS, Action, CompiledBot, GameOptions, View

__all__ = ["Model", "PPOAgent", "Spaces", "SparseNetwork", "load_agent"]


def load_agent(
    checkpoint: str | PathLike[str] | None = None,
    network: str | type[nn.Module] | None = None,
    temperature: float = 1.0,
) -> "PPOAgent":
    """The bot `ppo`, for a model made by `citadels train`; by default, the one that ships with the package.

    `checkpoint` is a model file or the run's folder. `network` is the class, or its "module:Class" path, of a model
    trained with a network of your own. `temperature` divides the logits; 0 always plays the likeliest action.
    """
    temperature = real_number(temperature, "temperature", 0, 1e30)
    fitted = FittedModel(checkpoint, network)
    return (RecurrentAgent if memory_size(fitted.network) else PPOAgent)(fitted, temperature=temperature)


class PPOAgent:
    """Samples its actions from a model. It takes the arguments of `load_agent`, or a model that is loaded already."""

    def __init__(
        self,
        checkpoint: FittedModel | str | PathLike[str] | None = None,
        network: str | type[nn.Module] | None = None,
        temperature: float = 1.0,
    ) -> None:
        self.temperature = real_number(temperature, "temperature", 0, 1e30)
        self.fitted = checkpoint if isinstance(checkpoint, FittedModel) else FittedModel(checkpoint, network)
        self.path, self.model, self.spaces = self.fitted.path, self.fitted.model, self.fitted.spaces
        if memory_size(self.fitted.network) and not isinstance(self, RecurrentAgent):
            raise ValueError(f"{self.path} is recurrent, so a class that plays it must extend RecurrentAgent")

    @property
    def compiled(self) -> CompiledBot | None:
        """A sparse network plays inside compiled loops, unless a subclass chooses in a way of its own."""
        choosing = ("act", "act_batch", "probabilities")
        network = self.fitted.packed_policy
        if network is None or any(getattr(type(self), name) is not getattr(PPOAgent, name) for name in choosing):
            return None
        return CompiledBot(choose, (self.temperature,), data=network)

    def act(self, view: View, rng: np.random.Generator) -> Action:
        return self.act_batch([view], [rng])[0]

    def act_batch(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        """One action per view, each drawn from its own stream."""
        if len(views) != len(rngs):
            raise ValueError(f"{len(views)} views need as many random generators, not {len(rngs)}")
        if not views:
            return []
        if bot := self.compiled:
            return list(map(bot.act, views, rngs))
        probabilities = self.probabilities(*self.fitted.read(views))
        return [ACTIONS[number] for number in sample(probabilities, np.array([rng.random() for rng in rngs])).tolist()]

    def policy(self, view: View) -> dict[str, float]:
        """The probability of each legal action, by name."""
        if (bot := self.compiled) and bot.data and (legal := view.legal_actions()):
            weigh(bot.data.floats, view.record, self.temperature, verdict := Verdict())
            return dict(zip(map(str, legal), verdict.chances[: len(legal)].tolist(), strict=True))
        probabilities = self.probabilities(*self.fitted.read([view]))[0]
        return {str(action): float(probabilities[int(action)]) for action in view.legal_actions()}

    def values(self, views: Sequence[View]) -> np.ndarray:
        """[n] the chance of winning of each view's seat, which must be the one to decide."""
        if not self.fitted.values_are_chances:
            raise ValueError(f"{self.path} did not learn from `reward: win`, so its values are no chances of winning")
        payoffs = self._evaluate(*self.fitted.read(views))[1]
        players = np.array([view.players for view in views])
        return np.clip((payoffs * (players - 1) + 1) / players, 0, 1)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """[n, actions] the policy for observations and masks in `self.spaces`, such as those of a `BatchEnv`."""
        logits = self._evaluate(observations, masks)[0]
        logits -= logits.max(axis=1, keepdims=True)
        if self.temperature == 0:
            return softmax(np.where(logits == 0, 0.0, -np.inf), axis=1)
        return softmax(logits / self.temperature, axis=1)

    def _evaluate(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.fitted.evaluate(observations, masks)


class RecurrentAgent(PPOAgent):
    """What `PPOAgent` gives for a network with a memory. Each seat needs its own, and a `reset` between games.

    As in training, the memory moves on once for each real choice, which `act` or `policy` shows it.
    """

    _seen = b""  # the observation of the latest choice
    _before: np.ndarray | None = None  # [1, memory_size] at that choice
    _after: np.ndarray | None = None

    def reset(self, seat: int | None = None, options: GameOptions | None = None) -> None:
        self._seen, self._before, self._after = b"", None, None

    def act(self, view: View, rng: np.random.Generator) -> Action:
        self._see(view)
        return super().act(view, rng)

    def policy(self, view: View) -> dict[str, float]:
        self._see(view)
        return super().policy(view)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy.copy(self)  # Each game's bot is a copy. They can share the weights, and no memory changes in place.

    def _see(self, view: View) -> None:
        observations, masks = self.fitted.read([view])
        if masks.sum() > 1 and observations.tobytes() != self._seen:
            blank = np.zeros((1, memory_size(self.fitted.network)), np.float32)
            self._seen, self._before = observations.tobytes(), self._after
            self._after = blank if self._before is None else self._before.copy()
            self.fitted.evaluate(observations, masks, self._after)

    def _evaluate(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        memory = None if self._before is None else self._before.repeat(len(observations), axis=0)
        return self.fitted.evaluate(observations, masks, memory)


def sample(probabilities: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """[n] one column per row of probabilities, for draws in [0, 1). A column of probability 0 is never chosen."""
    cumulative = probabilities.cumsum(axis=1, dtype=np.float64)
    return (cumulative > draws[:, None] * cumulative[:, -1:]).argmax(axis=1)
