"""A user's bot in a referee's process, behind an object that is played like any other bot."""

import copy
import functools
import itertools
import threading
import weakref
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from citadels_agents.base import CompiledAgent
from citadels_agents.driving.naming import BUILT_IN
from citadels_agents.seats import BotError, Seat, loop_bot
from citadels_agents.specs import BotSpec
from citadels_env import Action, CompiledBot, GameOptions, View
from citadels_experiments.referee.building import Traits, build, build_here, cannot_be_made, traits_of, warm_up
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.chance import seed_globals
from citadels_experiments.referee.child import Child, Died
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Limits
from citadels_experiments.runs.inputs import Inputs

_MOVE = Call(Stage.MOVE)
_ORIGINAL = 0  # the key of the instance that the others are copied from


def open_bot(spec: BotSpec, limits: Limits, inputs: Inputs | None = None, for_loop: bool = False) -> Any:
    """A bot to give to a `Seat`, or a UserError. A user's is a `HostedBot`, and a built-in one is made here.

    What the bot reads is added to `inputs`, now and while it plays. With `for_loop`, a user's bot that the compiled
    loop can play is made here too, once a referee has made it within the limit.
    """
    inputs = inputs or Inputs()
    inputs.add(spec.fingerprints())
    if spec.is_users:
        host = _Host(spec, limits, inputs)
        traits: Traits = host.ask(_Guest.inspect)
        if spec.type not in BUILT_IN and not (for_loop and traits.in_loop):
            return (_BatchedHostedBot if traits.batched else HostedBot)(host, traits)
        host.close()
    bot = build_here(spec)
    inputs.add(spec.fingerprints())
    if spec.type not in BUILT_IN and (compiled := loop_bot(bot)):
        return WatchedBot(compiled, spec.name, limits.move_seconds)
    return bot


class HostedBot:
    """One instance of a user's bot. A call that raises, overruns or crashes there is a `BotError` here.

    A copy lives in the same process. That process, and any that the bot starts, ends with `close`, with the last copy,
    or with the program. Any thread may call.
    """

    def __init__(self, host: "_Host", traits: Traits, key: int = _ORIGINAL) -> None:
        self._host, self._traits, self._key = host, traits, key
        self.bot_name = f"the bot {host.spec.name!r}"

    def __deepcopy__(self, memo: dict[int, Any]) -> "HostedBot":
        free = self._host.free_keys
        twin = type(self)(self._host, self._traits, free.pop() if free else next(self._host.new_keys))
        weakref.finalize(twin, free.append, twin._key)
        return twin

    @property
    def policy(self) -> Callable[[View], dict[str, float]]:
        if not self._traits.gives_notes:
            raise AttributeError("policy")
        return functools.partial(self._host.ask, _Guest.policy, self._key)

    def reset(self, seat: int, options: GameOptions) -> None:
        self._host.ask(_Guest.reset, self._key, seat, options)

    def act(self, view: View, rng: np.random.Generator) -> Action:
        return self.act_together([self], [view], [rng])[0]

    @staticmethod
    def act_together(
        bots: Sequence["HostedBot"], views: Sequence[View], rngs: Sequence[np.random.Generator]
    ) -> list[Action]:
        """The moves of copies of one bot, for the price of one message. The generators advance as they did there."""
        states = [rng.bit_generator.state for rng in rngs]
        actions, states = bots[0]._host.ask(_Guest.act, [bot._key for bot in bots], views, states)
        for rng, state in zip(rngs, states, strict=True):
            rng.bit_generator.state = state
        return list(actions)

    def close(self) -> None:
        """End the process of this bot and of its copies. A later call starts it again."""
        self._host.close()


class _BatchedHostedBot(HostedBot):
    def act_batch(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        return self.act_together([self] * len(views), views, rngs)


class WatchedBot(CompiledAgent):
    """A user's compiled bot in this process, with a name and a time limit for its caller to enforce."""

    def __init__(self, compiled: CompiledBot, name: str, move_seconds: float) -> None:
        super().__init__(compiled)
        self.bot_name, self.move_seconds = f"the bot {name!r}", move_seconds


class _Host:
    def __init__(self, spec: BotSpec, limits: Limits, inputs: Inputs) -> None:
        self.spec, self._limits, self._inputs = spec, limits, inputs
        self.new_keys, self.free_keys = itertools.count(_ORIGINAL + 1), list[int]()
        self._lock = threading.Lock()
        self._child: Child | None = None

    def ask(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """Call a method of the `_Guest`."""
        with self._lock:
            try:
                child = self._child or self._start()
                seen = child.inputs
                answer = child.ask(_call_guest, method, *arguments)
            except Died as death:
                self.close()
                if death.call.stage == Stage.BUILD:
                    raise cannot_be_made(self.spec, death.fault(self._limits.start(self.spec))) from None
                raise self._named(death.fault(self._limits.move_seconds)) from None
            except BaseException as error:  # the process may be in the middle of an answer, or in any state
                self.close()
                raise self._named(error) if isinstance(error, BotError) else error from None
            if child.inputs is not seen:
                self._inputs.update(child.inputs)
            return answer

    def close(self) -> None:
        if self._child is not None:
            self._child = None
            self._finalizer()

    def _start(self) -> Child:
        self._child = child = Child()
        self._finalizer = weakref.finalize(self, child.close)
        child.ask(_begin, self.spec, self._limits)
        return child

    def _named(self, error: BotError) -> BotError:
        return BotError(error.kind, error.message, error.details, f"the bot {self.spec.name!r}")


class _Guest:
    """The other end, in the referee's process."""

    def __init__(self, guard: Guard, spec: BotSpec, limits: Limits) -> None:
        self._guard, self._spec, self._limits = guard, spec, limits
        self._seats: dict[int, Seat] = {}
        self._can_copy = True

    @functools.cached_property
    def _original(self) -> Any:
        return build(self._guard, self._spec, self._limits)

    def inspect(self) -> Traits:
        return traits_of(self._guard, self._spec, self._limits, self._original)

    def reset(self, key: int, number: int, options: GameOptions) -> None:
        if not self._seats:
            warm_up(options)
        self._seats[key] = self._call(("reset", number), Seat, self._instance(key), number, options)

    def policy(self, key: int, view: View) -> dict[str, float]:
        return dict(self._call("policy", self._seat(key, view).policy, view))

    def act(self, keys: Sequence[int], views: Sequence[View], states: Sequence[Any]) -> tuple[list[Action], list[Any]]:
        seats = [self._seat(key, view) for key, view in zip(keys, views, strict=True)]
        rngs = [_generator(index, state["bit_generator"]) for index, state in enumerate(states)]
        for rng, state in zip(rngs, states, strict=True):
            rng.bit_generator.state = state
        chances = [(state, zlib.crc32(view.record.data)) for state, view in zip(states, views, strict=True)]
        if seats[0].batched and len(set(keys)) == 1:
            actions = self._call(chances[0], seats[0].answer_all, views, rngs)
        else:
            actions = [self._call(c, s.answer, v, r) for c, s, v, r in zip(chances, seats, views, rngs, strict=True)]
        return actions, [rng.bit_generator.state for rng in rngs]

    def _instance(self, key: int) -> Any:
        """A copy begins each game afresh, unless it serves many at once or holds something like a pool of workers."""
        original, earlier = self._original, self._seats.get(key)
        if key == _ORIGINAL:
            return original
        if self._can_copy and not (earlier and earlier.batched):
            try:
                return self._guard.call(Call(Stage.BUILD), self._limits.start(self._spec), copy.deepcopy, original)
            except BotError:
                self._can_copy = False
        return earlier.bot if earlier else build(self._guard, self._spec, self._limits)

    def _seat(self, key: int, view: View) -> Seat:
        if key not in self._seats:
            self.reset(key, view.seat, view.options)
        return self._seats[key]

    def _call(self, chance: object, method: Callable[..., Any], *arguments: Any) -> Any:
        """Games take turns here, so the global generators are seeded for each call."""
        seed_globals(chance)
        return self._guard.call(_MOVE, self._limits.move_seconds, method, *arguments)


_guest: _Guest


def _begin(guard: Guard, spec: BotSpec, limits: Limits) -> None:
    global _guest
    _guest = _Guest(guard, spec, limits)


def _call_guest(guard: Guard, method: Callable[..., Any], *arguments: Any) -> Any:
    return method(_guest, *arguments)


@functools.cache
def _generator(index: int, kind: str) -> np.random.Generator:
    """Making a generator costs ten times as much as giving one a state."""
    return np.random.Generator(getattr(np.random, kind)(0))
