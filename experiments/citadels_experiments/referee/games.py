"""Play games move by move, asking each seat's bot through the guard."""

import hashlib
import random
import reprlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from citadels_agents.base import acts_in_batches
from citadels_env import Game, GameOptions
from citadels_env.compiled_bots import compiled_bot
from citadels_experiments.referee.compiled_seats import CompiledSeats
from citadels_experiments.referee.guard import BotError, Call, Guard
from citadels_experiments.referee.jobs import Fault, Job, Played, Seating

GAMES_AT_ONCE = 256  # when a bot acts in batches


def seat_rng(seed: int, seat: int, purpose: str = "bot") -> np.random.Generator:
    """A seat's random stream. The seed is hashed, as a generator shows its seed and the game's seed tells the deck."""
    return np.random.default_rng(int.from_bytes(hashlib.sha256(f"{purpose} {seed} {seat}".encode()).digest()[:16]))


def play(job: Job, guard: Guard) -> Iterator[Played]:
    """Play the job's games, several at once if that lets a network evaluate them together."""
    # Bots that draw on the global generators still repeat themselves.
    random.seed(job.games[0].seed)
    np.random.seed(job.games[0].seed % 2**32)
    warm_up(job.options)
    referee = _Referee(job, guard)
    width = GAMES_AT_ONCE if job.batching and referee.batched else 1
    for start in range(0, len(job.games), width):
        guard.rest()
        tables = [referee.seat(lane, seating) for lane, seating in enumerate(job.games[start : start + width])]
        for table in referee.play(tables):
            guard.rest()
            outcome = np.array(table.game.outcome()) if table.game.is_over else None
            yield Played(table.seating.number, outcome, [int(a) for a in table.game.history], table.faults)
            if table.faults and not job.forfeit:
                return


def warm_up(options: GameOptions) -> None:
    """Load the engine's compiled code now, so that the time is not charged to a bot."""
    game = Game(seed=0, **options.as_dict())
    view = game.view(game.crown)
    game.step(game.legal_actions()[0])
    view.legal_actions(), view.observation(), view.action_mask(), view.events(), view.sample_world(0), str(view)


class _Table:
    """A game in progress."""

    def __init__(self, seating: Seating, options: GameOptions, agents: list[Any], compiled: CompiledSeats) -> None:
        self.seating = seating
        self.agents = agents  # None in a forfeited seat
        self.rngs = [seat_rng(seating.seed, seat) for seat in range(len(agents))]
        self.game = Game(seed=seating.seed, **options.as_dict())
        self.compiled_seating = compiled.seat(self.game, seating.bots)
        self.faults: list[Fault] = []

    @property
    def steps(self) -> int:
        return len(self.game.history)

    def step(self, seat: int, action: Any) -> None:
        try:
            self.game.step(action)
        except (ValueError, TypeError, OverflowError):
            legal = ", ".join(map(str, self.game.legal_actions()))
            shown = repr(str(action)) if isinstance(action, int | str) else reprlib.repr(action)
            self.forfeit(seat, BotError("illegal", f"played {shown}, which is illegal (legal: {legal})"))

    def forfeit(self, seat: int, error: BotError) -> None:
        self.faults.append(Fault(seat, self.steps, error))
        self.agents[seat] = None
        self.rngs[seat] = seat_rng(self.seating.seed, seat, "stand-in")


class _Referee:
    def __init__(self, job: Job, guard: Guard) -> None:
        self.job, self.guard = job, guard
        present = sorted({bot for seating in job.games for bot in seating.bots})
        self.spare = {bot: job.bots[bot].build() for bot in present}
        self.batched = {bot for bot, agent in self.spare.items() if acts_in_batches(agent)}
        # A user's bot sees every decision, under the time limit. Built-in ones take the short cuts of `_advance`.
        self.built_in = {bot for bot in present if not job.bots[bot].is_users}
        self.compiled = CompiledSeats({bot: self.spare[bot] for bot in self.built_in if compiled_bot(self.spare[bot])})
        self.instances: dict[tuple[int, int, int], Any] = {}

    def seat(self, lane: int, seating: Seating) -> _Table:
        """Each seat has an instance of its own. Games in progress share it only if it keeps no state per game."""
        agents = []
        for seat, bot in enumerate(seating.bots):
            key = (bot, seat, 0 if bot in self.batched or bot in self.compiled.numbers else lane)
            if key not in self.instances:
                self.instances[key] = self.spare.pop(bot) if bot in self.spare else self.job.bots[bot].build()
            agents.append(self.instances[key])
        return _Table(seating, self.job.options, agents, self.compiled)

    def play(self, tables: list[_Table]) -> Iterator[_Table]:
        """Yield each table when its game ends, or a fault stops it."""
        for table in tables:
            for seat, agent in enumerate(table.agents):
                if hasattr(agent, "reset") and not self._stopped(table):
                    self._ask(table, seat, agent.reset, seat, self.job.options)
        while tables:
            waiting = defaultdict(list)
            for table in tables:
                actor = self._advance(table)
                if actor is None:
                    yield table
                else:
                    waiting[table.seating.bots[actor], actor].append(table)
            for (bot, seat), group in waiting.items():
                self._act_together(bot, seat, group)
            tables = [table for group in waiting.values() for table in group]

    def _stopped(self, table: _Table) -> bool:
        return bool(table.faults) and not self.job.forfeit

    def _advance(self, table: _Table) -> int | None:
        """Play on until a seat that acts in batches must decide, and return that seat."""
        while (seat := table.game.actor) is not None and not self._stopped(table):
            bot = table.seating.bots[seat]
            if table.agents[seat] is None:
                legal = table.game.legal_actions()
                table.step(seat, legal[table.rngs[seat].integers(len(legal))])
            elif bot in self.compiled.numbers:
                self._ask(table, seat, self.compiled.play, table.game, table.compiled_seating)
            elif bot in self.built_in and len(legal := table.game.legal_actions()) == 1:
                table.step(seat, legal[0])
            elif bot in self.batched and self.job.batching:
                return seat
            else:
                self._act_alone(table, seat)
        return None

    def _act_alone(self, table: _Table, seat: int) -> None:
        agent, view, rng = table.agents[seat], table.game.view(seat), table.rngs[seat]
        if table.seating.bots[seat] in self.batched:
            action = self._ask(table, seat, lambda: _act_batch(agent, [view], [rng])[0])
        else:
            action = self._ask(table, seat, agent.act, view, rng)
        if table.agents[seat] is not None:
            table.step(seat, action)

    def _act_together(self, bot: int, seat: int, tables: list[_Table]) -> None:
        first = tables[0]
        views, rngs = [table.game.view(seat) for table in tables], [table.rngs[seat] for table in tables]
        where = Call(first.seating.number, seat, first.steps, batch=True)
        try:
            actions = self.guard.call(where, self.job.limit(bot), _act_batch, first.agents[seat], views, rngs)
        except BotError as error:
            for table in tables:  # find the game at fault
                self._act_alone(table, seat)
                if self._stopped(table):
                    return
            # The limit is for one move, so a batch may be slow. It may not be broken.
            if error.kind != "timeout" and all(table.agents[seat] is not None for table in tables):
                first.forfeit(seat, error)
        else:
            for table, action in zip(tables, actions, strict=True):
                table.step(seat, action)

    def _ask(self, table: _Table, seat: int, method: Any, *arguments: Any) -> Any:
        """Call the seat's bot, and forfeit the seat if that fails."""
        number = table.seating.number
        fatal = self.job.fatal.get((number, seat))
        try:
            if fatal and table.steps >= fatal[0]:
                raise fatal[1]
            limit = self.job.limit(table.seating.bots[seat])
            return self.guard.call(Call(number, seat, table.steps), limit, method, *arguments)
        except BotError as error:
            table.forfeit(seat, error)
            return None


def _act_batch(agent: Any, views: list[Any], rngs: list[np.random.Generator]) -> list[Any]:
    actions = list(agent.act_batch(views, rngs))
    if len(actions) != len(views):
        raise ValueError(f"act_batch returned {len(actions)} actions for {len(views)} views")
    return actions
