"""What a bot is."""

from collections.abc import Callable, Mapping
from typing import Protocol, runtime_checkable

import numpy as np

from citadels_env import Action, CompiledBot, View


@runtime_checkable
class Agent(Protocol):
    """All that a bot needs is `act`. There is one instance for each seat.

    It may also have `reset(seat, options)`, called before each game; `act_batch(views, rngs)`, which returns an
    action for each view; and `policy(view)`, which returns a probability for each legal action's name.
    """

    def act(self, view: View, rng: np.random.Generator) -> int | str:
        """A legal action, by number or name. Draw any randomness from `rng`."""
        ...


class CompiledAgent:
    """A bot whose code runs inside the engine's loops as well as through `act`.

    It may have `exact_policy(view)`, which is like `policy`, but is asked only when a bot is judged exactly.
    """

    def __init__(self, compiled: CompiledBot) -> None:
        self._bot = compiled

    @property
    def compiled(self) -> CompiledBot | None:
        """None in a subclass with an `act` of its own, which a compiled loop would pass by."""
        return self._bot if type(self).act is CompiledAgent.act else None

    def act(self, view: View, rng: np.random.Generator) -> Action:
        return self._bot.act(view, rng)


def acts_in_batches(bot: object) -> bool:
    """False also for a subclass with an `act` of its own, which the inherited `act_batch` would pass by."""
    owner = next((vars(kind) for kind in type(bot).__mro__ if {"act", "act_batch"} & vars(kind).keys()), None)
    return owner is not None and callable(owner.get("act_batch"))


def stated_policy(bot: object) -> Callable[[View], Mapping[str, float]] | None:
    """The method by which a bot gives its chance of each action, if it has one."""
    plays_as_compiled = isinstance(bot, CompiledAgent) and bot.compiled is not None
    return getattr(bot, "policy", getattr(bot, "exact_policy", None) if plays_as_compiled else None)
