"""The policies that play inside a search: networks, compiled bots, and anything else by way of Python."""

from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from typing import Annotated, Any

import numpy as np
from torch import nn

from citadels_agents.model_files import model_path
from citadels_agents.networks.fitted import FittedModel
from citadels_agents.networks.sparse.bot import consult
from citadels_agents.networks.sparse.forward import Verdict
from citadels_agents.ppo import PPOAgent, RecurrentAgent
from citadels_env import Game, GameOptions
from citadels_env.bot_api import MAX_LEGAL, CompiledBot, State, Stream, entry, jit, write_view
from citadels_env.compiled_bots import compiled_bot
from citadels_env.compiling import Record, array_of, call_at, field
from citadels_env.compiling.scratch import on_stack
from citadels_env.compiling.vectors import floats_at
from citadels_env.observations import encoder_for


class Source(Record):
    """Where compiled code finds a policy."""

    bot: int = field(np.int64)  # the address of a compiled bot, or 0 for a network
    address: int = field(np.int64)  # of the bot's parameters or the packed network; 0 if Python has to answer
    floats: int = field(np.int64)  # the size of those, in float32s
    temperature: float = field(np.float64)
    pick_temperature: float = field(np.float64)


Sources = Annotated[Any, array_of(Source)]
Games = Annotated[Any, array_of(State)]
Answers = Annotated[Any, array_of(Verdict)]

_new_view, _new_stream = on_stack(State), on_stack(Stream)


@jit
def ask(source: Source, g: State, seed: int, answer: Verdict) -> None:
    """A bot's answer has one action: its choice, for this seed."""
    data = floats_at(source.address, source.floats)
    if source.bot:
        view, rng = _new_view(), _new_stream()
        write_view(g, g.actor, view)
        rng.counter, answer.count, answer.logits[0] = seed, 1, 0
        answer.legal[0] = call_at(source.bot, (view, data.view(np.float64), rng))
    else:
        consult(data, g, answer)


@entry
def _ask_about_each(source: Source, games: Games, answers: Answers) -> None:
    for index in range(len(games)):
        ask(source, games[index], games[index].seed, answers[index])


class PolicyModel:
    """A compiled bot, a model, or any bot that offers `policy(view)`.

    `temperature` divides its logits, and `looseness` divides those of its picks again.
    """

    def __init__(self, player: Any, temperature: float = 1.0, looseness: float = 1.0) -> None:
        self.player, self._temperature, self._looseness = player, temperature, looseness
        self.source = source = Source()
        source.temperature, source.pick_temperature = temperature, temperature * looseness
        if isinstance(player, CompiledBot):
            self._numbers = np.append(player.numbers, 0)  # never empty, so that it has an address
            source.bot, source.address, source.floats = (
                player.choose.address,
                self._numbers.ctypes.data,
                2 * len(player.numbers),
            )
        elif isinstance(player, FittedModel) and player.packed:
            source.address, source.floats = player.packed.floats.ctypes.data, player.packed.floats.size

    @classmethod
    def of_bot(cls, bot: Any) -> "PolicyModel":
        if type(bot) in (PPOAgent, RecurrentAgent):
            return cls(bot.fitted, bot.temperature)
        if not (compiled_bot(bot) or hasattr(bot, "policy")):
            raise ValueError("a search can only model a bot that is compiled or offers `policy(view)`")
        return cls(compiled_bot(bot) or bot)

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyModel, (self.player, self._temperature, self._looseness)  # Each copy has its own addresses.

    def __deepcopy__(self, memo: dict[int, Any]) -> "PolicyModel":
        return self  # Each game's champion is a copy, and all of them can share the weights.

    def answers(self, games: np.ndarray, options: GameOptions) -> np.ndarray:
        """An `Verdict` for the actor of each of these records of games."""
        answers = np.zeros(len(games), Verdict.dtype)
        if self.source.address:
            _ask_about_each.unchecked(self.source, games, answers)
            return answers
        records = [State(games[index : index + 1].view(np.uint8)) for index in range(len(games))]
        answers["count"] = games["legal_count"]
        answers["legal"] = legal = games["legal"] * (np.arange(MAX_LEGAL) < games["legal_count"][:, None])
        if isinstance(self.player, FittedModel):
            encoder = encoder_for(self.player.spaces.encoding, options)
            logits, answers["value"] = self.player.evaluate(
                np.stack([encoder.observation(g, g.actor) for g in records])
            )
            answers["logits"] = np.take_along_axis(logits, legal, axis=1)
        else:
            for answer, record in zip(answers, records, strict=True):
                view = Game.from_record(record, options).view(record.actor)
                chances = self.player.policy(view)
                listed = [chances.get(str(action), 0) for action in view.legal_actions()]
                answer["logits"][: len(listed)] = np.log(np.maximum(listed, 1e-30))
        return answers


def sources_of(policies: Sequence[PolicyModel]) -> np.ndarray:
    return np.array([policy.source.scalar for policy in policies], Source.dtype)


def load_model(checkpoint: str | PathLike[str] | None, network: str | type[nn.Module] | None = None) -> FittedModel:
    """A built-in network is loaded once for all who use it: a tournament may seat hundreds of champions at a time."""
    path = model_path(checkpoint)
    if network is not None or not path.is_file():
        return FittedModel(path, network)
    status = path.stat()
    return _load_built_in(path.resolve(), (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _load_built_in(path: PathLike[str], revision: tuple[int, int, int]) -> FittedModel:
    """`revision` is only a part of the key, so that a file is read again once it is replaced."""
    return FittedModel(path, None)
