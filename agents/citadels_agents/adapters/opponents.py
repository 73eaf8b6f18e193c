"""The bots at the learner's table, from the several ways to name them."""

import copy
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from citadels_agents.base import Agent, acts_in_batches
from citadels_agents.model_files import names_a_model
from citadels_agents.registry import make_agent
from citadels_env import CompiledBot
from citadels_env.compiled_bots import compiled_bot


class Opponents:
    """One description for all the other seats, or a list with one for each, leftwards from the learner."""

    def __init__(self, described: Any, players: int) -> None:
        listed = isinstance(described, list | tuple)
        if listed and len(described) != players - 1:
            raise ValueError(f"{players} players need one opponent or a list of {players - 1}, not {len(described)}")
        self._sources = list(map(_Source, described)) if listed else [_Source(described)] * (players - 1)

    @property
    def compiled(self) -> list[CompiledBot] | None:
        """The bots as a `BatchEnv` takes them, if it can play them all."""
        bots = [bot for source in self._sources if (bot := _compiled(source.first))]
        return bots if len(bots) == len(self._sources) else None

    def for_new_table(self) -> list[Any]:
        return [source.take() for source in self._sources]


class _Source:
    """Hands out a bot for each seat. Seats share one only if it keeps no memory of a game."""

    def __init__(self, described: Any) -> None:
        given = isinstance(described, Agent) and not isinstance(described, type)
        self._make = partial(copy.deepcopy, described) if given else _maker(described)
        self.first = described if given else self._make()
        if not isinstance(self.first, Agent):
            raise ValueError(f"the opponent {self.first!r} is not a bot: it has no method act(view, rng)")
        stateless = given or _compiled(self.first) or acts_in_batches(self.first)
        self._shared = stateless and not hasattr(self.first, "reset")

    def take(self) -> Any:
        return self.first if self._shared else self._make()


def _maker(described: Any) -> Callable[[], Any]:
    if isinstance(described, os.PathLike) or (isinstance(described, str) and names_a_model(described)):
        return partial(make_agent, "ppo", checkpoint=described)
    if isinstance(described, str):
        return partial(make_agent, described)
    if isinstance(described, Mapping) and "type" in described:
        return partial(make_agent, described["type"], **{key: described[key] for key in described if key != "type"})
    if callable(described):
        return described
    raise ValueError(
        "an opponent is a bot's name, a model file, a mapping such as {'type': 'mcts', 'simulations': 50}, a bot, "
        f"or a function that makes one; not {described!r}"
    )


def _compiled(bot: Any) -> CompiledBot | None:
    """A compiled loop would never call `reset`, so a bot that has one is played from Python."""
    return None if hasattr(bot, "reset") else compiled_bot(bot)
