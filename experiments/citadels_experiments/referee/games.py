"""Play a job's games move by move: which instance of a bot sits where, and which games are played side by side."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from citadels_agents.base import acts_in_batches
from citadels_agents.driving.seated_game import batch_answers, play_together
from citadels_agents.seats import BotError, Seat
from citadels_env.compiled_bots import compiled_bot
from citadels_experiments.referee.building import build, warm_up
from citadels_experiments.referee.calls import Call, Stage
from citadels_experiments.referee.chance import seed_globals, state_of_globals
from citadels_experiments.referee.compiled_seats import CompiledSeats
from citadels_experiments.referee.guard import Guard
from citadels_experiments.referee.jobs import Fixture, Job, Played
from citadels_experiments.referee.refereed_game import RefereedGame

GAMES_AT_ONCE = 256  # when a bot acts in batches


def play(guard: Guard, job: Job) -> Iterator[Played]:
    """Play the job's games, several at once if that lets a network evaluate them together."""
    warm_up(job.options)
    for table in Referee(job, guard).play():
        yield table.played()
        if table.is_paused():
            break
    for spec in job.bots:  # a bot may have read its model late
        guard.reads.watch(spec)


class _DrewOnGlobals(Exception):
    """Games cannot share the global generators and still repeat themselves."""


class Referee:
    def __init__(self, job: Job, guard: Guard) -> None:
        self.job, self.guard = job, guard
        present = sorted({bot for fixture in job.games for bot in fixture.bots})
        self.spare = {bot: self._build(bot) for bot in present}
        self.compiled = {bot for bot, agent in self.spare.items() if compiled_bot(agent)}
        batched = {bot for bot, agent in self.spare.items() if acts_in_batches(agent)} - self.compiled
        self.waited_for = batched if job.batching else set()
        # A user's bot sees every decision. Built-in ones are spared those with one legal action.
        self.spared = {bot for bot in present if not job.bots[bot].is_users}
        self.has_users = len(self.spared) < len(present)
        self.shared = batched | {bot for bot in self.compiled if not hasattr(self.spare[bot], "reset")}
        self._instances: dict[tuple[int, int, int], Any] = {}
        self._latest: CompiledSeats | None = None

    def play(self) -> Iterator[RefereedGame]:
        """Yield each game when it ends, or a fault stops it."""
        side_by_side = bool(self.waited_for)
        for start in range(0, len(self.job.games), GAMES_AT_ONCE):
            left = {fixture.number: fixture for fixture in self.job.games[start : start + GAMES_AT_ONCE]}
            with suppress(_DrewOnGlobals):
                for table in self._play_together(list(left.values())) if side_by_side else ():
                    del left[table.fixture.number]
                    yield table
            for fixture in left.values():
                side_by_side = False
                yield from self._play_together([fixture])

    def agents(self, lane: int, fixture: Fixture) -> list[Any]:
        """Each seat has an instance of its own. Games in progress share it only if it keeps no state per game."""
        keys = [(bot, seat, 0 if bot in self.shared else lane) for seat, bot in enumerate(fixture.bots)]
        for key in keys:
            if key not in self._instances:
                self._instances[key] = self.spare.pop(key[0]) if key[0] in self.spare else self._build(key[0])
        return [self._instances[key] for key in keys]

    def seat(self, fixture: Fixture, agents: list[Any]) -> RefereedGame:
        """A new game, with its bots reset."""
        table, compiled = RefereedGame(self.job, fixture, self.guard), {}
        for number, (bot, agent) in enumerate(zip(fixture.bots, agents, strict=True)):
            if not table.is_paused() and (seat := table.ask(number, Seat, agent, number, self.job.options)):
                table.seats[number] = seat
                if bot in self.compiled and (choice := table.ask(number, compiled_bot, agent)):
                    compiled[number] = choice
        table.compiled = self._latest = CompiledSeats(table.game, compiled, self._latest)
        table.waited_for = {number for number in table.seats if fixture.bots[number] in self.waited_for}
        table.spared = {number for number in table.seats if fixture.bots[number] in self.spared} - compiled.keys()
        return table

    def _play_together(self, fixtures: Sequence[Fixture]) -> Iterator[RefereedGame]:
        agents = [self.agents(lane, fixture) for lane, fixture in enumerate(fixtures)]
        seed_globals("game", fixtures[0].seed)
        untouched = state_of_globals() if self.has_users and len(fixtures) > 1 else None
        tables: list[RefereedGame] = []

        def require_no_draw() -> None:
            if untouched and state_of_globals() != untouched:
                raise _DrewOnGlobals

        def play_batch(batch: list[RefereedGame]) -> None:
            require_no_draw()
            if not any(table.is_paused() for table in tables):
                self._play_batch(batch)

        for fixture, seated in zip(fixtures, agents, strict=True):
            tables.append(self.seat(fixture, seated))
            if tables[-1].is_paused():
                break
        for table in play_together(tables, play_batch):
            require_no_draw()
            yield table

    def _build(self, bot: int) -> Any:
        return build(self.guard, self.job.bots[bot], self.job.limits, bot)

    def _play_batch(self, tables: list[RefereedGame]) -> None:
        first, seat = tables[0], tables[0].actor
        states = [table.rngs[table.actor].bit_generator.state for table in tables]
        where = Call(Stage.BATCH, first.fixture.number, seat, first.steps)
        try:
            actions = self.guard.call(where, self.job.limit(first.fixture.bots[seat]), batch_answers, tables)
        except BotError as error:
            is_explained = False
            for table, state in zip(tables, states, strict=True):  # find the game at fault, and spare the others
                table.rngs[table.actor].bit_generator.state = state
                if (action := table.choose(table.actor)) is not None:
                    table.game.step(action)
                elif table.is_paused():
                    return
                is_explained |= action is None
            # The limit is for one move, so a batch may be slow. It may not be broken.
            if error.kind != "timeout" and not is_explained:
                first.forfeit(seat, error)
        else:
            for table, action in zip(tables, actions, strict=True):
                table.game.step(action)
