"""Play games move by move, asking each seat's bot through the guard."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from citadels_agents.base import acts_in_batches
from citadels_agents.seats import BotError, Seat, seat_rng
from citadels_env import Game, GameOptions
from citadels_env.compiled_bots import compiled_bot
from citadels_experiments.referee.building import build, warm_up
from citadels_experiments.referee.chance import seed_globals, state_of_globals
from citadels_experiments.referee.compiled_seats import CompiledSeats
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Fault, Fixture, Job, Played
from citadels_experiments.referee.journal import Call, Stage

GAMES_AT_ONCE = 256  # when a bot acts in batches


def play(guard: Guard, job: Job) -> Iterator[Played]:
    """Play the job's games, several at once if that lets a network evaluate them together."""
    warm_up(job.options)
    referee = Referee(job, guard)
    for table in referee.play():
        yield table.played()
        if table.faults and not job.forfeit:
            break
    for spec in job.bots:  # a bot may have read its model late
        guard.reads.watch(spec)


class RefereedGame:
    """A game in progress."""

    compiled: CompiledSeats

    def __init__(self, seating: Fixture, options: GameOptions) -> None:
        self.seating = seating
        self.game = Game(seed=seating.seed, **options.as_dict())
        self.seats: dict[int, Seat] = {}  # all but the forfeited
        self.rngs = [seat_rng(seating.seed, seat) for seat in range(options.players)]
        self.steps = 0
        self.faults: list[Fault] = []

    def step(self, action: Any) -> None:
        self.game.step(action)
        self.steps += 1

    def forfeit(self, seat: int, error: BotError) -> None:
        self.faults.append(Fault(seat, self.steps, error))
        self.seats.pop(seat, None)
        self.rngs[seat] = seat_rng(self.seating.seed, seat, "stand-in")

    def played(self) -> Played:
        outcome = np.array(self.game.outcome()) if self.game.is_over else None
        return Played(self.seating.number, outcome, [int(action) for action in self.game.history], self.faults)


class Referee:
    def __init__(self, job: Job, guard: Guard) -> None:
        self.job, self.guard = job, guard
        present = sorted({bot for seating in job.games for bot in seating.bots})
        self.spare = {bot: self._build(bot) for bot in present}
        self.compiled = {bot for bot, agent in self.spare.items() if compiled_bot(agent)}
        self.batched = {bot for bot, agent in self.spare.items() if acts_in_batches(agent)} - self.compiled
        self.waited_for = self.batched if job.batching else set()  # the bots at which `_advance` stops
        # A user's bot sees every decision. Built-in ones are spared those with one legal action.
        self.built_in = {bot for bot in present if not job.bots[bot].is_users}
        self.has_users = len(self.built_in) < len(present)
        self.shared = self.batched | {bot for bot in self.compiled if not hasattr(self.spare[bot], "reset")}
        self.instances: dict[tuple[int, int, int], Any] = {}
        self.latest: CompiledSeats | None = None

    def play(self) -> Iterator[RefereedGame]:
        """Yield each table when its game ends, or a fault stops it."""
        width = GAMES_AT_ONCE if self.job.batching and self.batched else 1
        for start in range(0, len(self.job.games), GAMES_AT_ONCE):
            left = {seating.number: seating for seating in self.job.games[start : start + GAMES_AT_ONCE]}
            if width > 1:
                for table in self._play_together(list(left.values())):
                    del left[table.seating.number]
                    yield table
            for seating in left.values():
                width = 1
                yield from self._play_together([seating])

    def _play_together(self, seatings: Sequence[Fixture]) -> Iterator[RefereedGame]:
        """Games cannot share the global generators and still repeat themselves. At a draw, the rest are given up."""
        agents = [self._agents(lane, seating) for lane, seating in enumerate(seatings)]
        seed_globals("game", seatings[0].seed)
        untouched = state_of_globals() if self.has_users and len(seatings) > 1 else None
        tables = []
        for seating, seated in zip(seatings, agents, strict=True):
            tables.append(self._seat(seating, seated))
            if self._stopped(tables[-1]):
                tables = tables[-1:]
                break
        while tables:
            waiting, ended = defaultdict(list), []
            for table in tables:
                if (actor := self._advance(table)) is not None:
                    waiting[table.seating.bots[actor], actor].append(table)
                    continue
                ended.append(table)
                if self._stopped(table):
                    break
            if untouched and state_of_globals() != untouched:
                return
            yield from ended
            for (bot, seat), group in waiting.items():
                self._act_together(bot, seat, group)
                if stopped := next(filter(self._stopped, group), None):
                    waiting = defaultdict(list, {(bot, seat): [stopped]})
                    break
            tables = [table for group in waiting.values() for table in group]

    def _build(self, bot: int) -> Any:
        return build(self.guard, self.job.bots[bot], self.job.limits, bot)

    def _agents(self, lane: int, seating: Fixture) -> list[Any]:
        """Each seat has an instance of its own. Games in progress share it only if it keeps no state per game."""
        keys = [(bot, seat, 0 if bot in self.shared else lane) for seat, bot in enumerate(seating.bots)]
        for key in keys:
            if key not in self.instances:
                self.instances[key] = self.spare.pop(key[0]) if key[0] in self.spare else self._build(key[0])
        return [self.instances[key] for key in keys]

    def _seat(self, seating: Fixture, agents: list[Any]) -> RefereedGame:
        table, compiled = RefereedGame(seating, self.job.options), {}
        for number, (bot, agent) in enumerate(zip(seating.bots, agents, strict=True)):
            if not self._stopped(table) and (seat := self._ask(table, number, Seat, agent, number, self.job.options)):
                table.seats[number] = seat
                if bot in self.compiled and (choice := self._ask(table, number, compiled_bot, agent)):
                    compiled[number] = choice
        table.compiled = self.latest = CompiledSeats(table.game, compiled, self.latest)
        return table

    def _stopped(self, table: RefereedGame) -> bool:
        return bool(table.faults) and not self.job.forfeit

    def _advance(self, table: RefereedGame) -> int | None:
        """Play on until a bot that is waited for must decide, and return its seat."""
        while (seat := table.game.actor) is not None and not self._stopped(table):
            bot = table.seating.bots[seat]
            if seat not in table.seats:
                legal = table.game.legal_actions()
                table.step(legal[table.rngs[seat].integers(len(legal))])
            elif seat in table.compiled.seats:
                self._move(table, seat, table.compiled.choose)
            elif bot in self.built_in and len(legal := table.game.legal_actions()) == 1:
                table.step(legal[0])
            elif bot in self.waited_for:
                return seat
            else:
                self._act_alone(table, seat)
        return None

    def _act_alone(self, table: RefereedGame, seat: int) -> None:
        self._move(table, seat, table.seats[seat].act, table.game, table.rngs[seat])

    def _act_together(self, bot: int, seat: int, tables: list[RefereedGame]) -> None:
        first = tables[0]
        views, rngs = [table.game.view(seat) for table in tables], [table.rngs[seat] for table in tables]
        states = [rng.bit_generator.state for rng in rngs]
        where = Call(Stage.BATCH, first.seating.number, seat, first.steps)
        try:
            actions = self.guard.call(where, self.job.limit(bot), first.seats[seat].answer_all, views, rngs)
        except BotError as error:
            for table, state in zip(tables, states, strict=True):  # find the game at fault, and spare the others
                table.rngs[seat].bit_generator.state = state
                self._act_alone(table, seat)
                if self._stopped(table):
                    return
            # The limit is for one move, so a batch may be slow. It may not be broken.
            if error.kind != "timeout" and all(seat in table.seats for table in tables):
                first.forfeit(seat, error)
        else:
            for table, action in zip(tables, actions, strict=True):
                table.step(action)

    def _move(self, table: RefereedGame, seat: int, method: Any, *arguments: Any) -> None:
        if (action := self._ask(table, seat, method, *arguments)) is not None:
            table.step(action)

    def _ask(self, table: RefereedGame, seat: int, method: Any, *arguments: Any) -> Any:
        """Call the seat's bot. If that fails, forfeit the seat and return None."""
        number = table.seating.number
        fatal = self.job.fatal.get((number, seat))
        try:
            if fatal and table.steps >= fatal[0]:
                raise fatal[1]
            limit = self.job.limit(table.seating.bots[seat])
            return self.guard.call(Call(Stage.MOVE, number, seat, table.steps), limit, method, *arguments)
        except BotError as error:
            table.forfeit(seat, error)
            return None
