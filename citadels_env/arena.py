"""Games among compiled bots, played inside the compiled loop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from citadels_env.actions import ACTIONS, Action
from citadels_env.compiling import Entry, Floats
from citadels_env.engine.chance import Stream
from citadels_env.engine.loops import games
from citadels_env.engine.loops.bots import Bot, Seating
from citadels_env.engine.state import State
from citadels_env.game import OUTCOME, Game
from citadels_env.options import SEED_LIMIT, GameOptions
from citadels_env.view import View


@dataclass(frozen=True)
class CompiledBot:
    """A bot that compiled loops can call. An agent offers one as its `compiled` attribute."""

    choose: Entry
    """`(view: State, parameters: Floats, rng: Stream) -> int`: the action for the seat `view.actor`."""
    parameters: tuple[float, ...] = field(default=())
    needs_view: bool = True
    """False only for a bot that reads nothing but the legal actions. Loops then skip making its view."""

    def __post_init__(self) -> None:
        declared = self.choose.declared if isinstance(self.choose, Entry) else None
        kinds = declared and [*(p.annotation for p in declared.parameters.values()), declared.return_annotation]
        if kinds != [State, Floats, Stream, int]:
            raise TypeError("a compiled bot is an @entry (view: State, parameters: Floats, rng: Stream) -> int")
        object.__setattr__(self, "parameters", tuple(map(float, self.parameters)))

    def act(self, view: View, rng: np.random.Generator) -> Action:
        """Run the same code from Python."""
        legal = view.legal_actions()
        if not legal:
            raise ValueError(f"seat {view.seat} has nothing to decide now")
        if len(legal) == 1:
            return legal[0]
        stream = Stream()
        stream.counter = int(rng.integers(SEED_LIMIT // 2))
        action: Action = ACTIONS[self.choose(view.record, np.array(self.parameters, np.float64), stream)]
        return action


class Roster:
    """Distinct compiled bots, numbered, in the arrays that the loops take."""

    def __init__(self, members: Sequence[CompiledBot] = ()) -> None:
        self.members = list(members)
        self.bots = np.zeros(len(members), Bot.dtype)
        self.parameters = np.zeros((len(members), max((len(bot.parameters) for bot in members), default=0)))
        for index, bot in enumerate(members):
            self.bots[index] = bot.choose.address, bot.needs_view
            self.parameters[index, : len(bot.parameters)] = bot.parameters

    def __reduce__(self) -> tuple[Any, ...]:
        return Roster, (self.members,)  # Addresses differ from one process to the next.

    def number(self, agent: Any) -> int:
        """The number of an agent's bot, which joins if it is new."""
        bot = agent if isinstance(agent, CompiledBot) else getattr(agent, "compiled", None)
        if not isinstance(bot, CompiledBot):
            raise ValueError(f"{agent!r} is not a compiled bot; pass one such as make_agent('greedy')")
        if bot not in self.members:
            vars(self).update(vars(Roster([*self.members, bot])))
        return self.members.index(bot)


def _seat(agents: Sequence[Any], options: GameOptions) -> tuple[Seating, np.ndarray, np.ndarray]:
    if len(agents) != options.players:
        raise ValueError(f"a game of {options.players} players needs {options.players} bots, not {len(agents)}")
    roster, seating = Roster(), Seating()
    seating.bot[: len(agents)] = [roster.number(agent) for agent in agents]
    return seating, roster.bots, roster.parameters


def play_games(agents: Sequence[Any], seeds: Any, options: GameOptions | Mapping[str, Any]) -> np.ndarray:
    """Play one game per seed with these bots, by seat, and return an `OUTCOME` for each. Releases the GIL."""
    options, seeds = GameOptions.of(options), np.asarray(seeds)
    if seeds.ndim != 1 or (seeds.size and (seeds.dtype.kind not in "iu" or (seeds.astype(np.int64) < 0).any())):
        raise ValueError("seeds must be a list of whole numbers from 0 to 2**63 - 1")
    outcomes = np.zeros(len(seeds), OUTCOME)
    games.play_many(options.setup, seeds.astype(np.int64), *_seat(agents, options), State(), State(), outcomes)
    return outcomes


def play_game(agents: Sequence[Any], seed: int, options: GameOptions | Mapping[str, Any]) -> Game:
    """The very game that `play_games` plays for this seed, with its history and events."""
    options = GameOptions.of(options)
    game, view, seated = Game(seed, **options.as_dict()), State(), _seat(agents, options)
    while not game.is_over:
        game.step(games.next_choice(game.record, view, *seated))
    return game
