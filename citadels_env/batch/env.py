"""Many games stepped by one compiled call."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from citadels_env.actions import IllegalActionError, integer_actions, refusal
from citadels_env.batch.memory import BatchMemory, BatchOutput
from citadels_env.batch.recent_events import MAX_EVENTS, RecentEvents, recent_events
from citadels_env.batch.thread_pool import ThreadPool, check_threads
from citadels_env.common.names import whole_number
from citadels_env.common.rewards import reward_code
from citadels_env.compiled_bots import Roster
from citadels_env.engine.actions import ACTION_COUNT, MAX_SEATS
from citadels_env.engine.chance import Stream
from citadels_env.engine.loops import batch as loop
from citadels_env.engine.loops import menus
from citadels_env.engine.loops.bots import NO_BOT
from citadels_env.engine.state import State
from citadels_env.game import Game
from citadels_env.observations import encoder_for
from citadels_env.options import GameOptions, check_seed


class BatchEnv:
    """`num_envs` games that restart as they finish. Other keywords are those of `GameOptions`.

    `skip_forced` plays moves with one legal action by itself. `bots` maps seats to compiled bots that play inside
    the step. `tables` is a list of option mappings, each with its own "bots" if need be: row i plays table
    i % len(tables). `events` is how many of each game's latest events `recent_events` gives. Results never depend
    on `threads`.
    """

    num_actions = ACTION_COUNT

    def __init__(
        self,
        num_envs: int,
        seed: int | None = 0,
        threads: int = 1,
        *,
        encoding: str = "universal",
        reward: str = "win",
        skip_forced: bool = False,
        privileged: bool = False,
        keep_final: bool = False,
        events: int = 0,
        bots: Mapping[int, Any] | None = None,
        tables: Sequence[Mapping[str, Any]] | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        self.threads = check_threads(threads, self.num_envs)
        if tables is not None and not 0 < len(tables) <= self.num_envs:
            raise ValueError(f"tables must have from 1 to num_envs ({self.num_envs}) entries, not {len(tables)}")
        merged = [{"bots": bots, **options, **table} for table in tables or [{}]]
        table_bots = [table.pop("bots") or {} for table in merged]
        self.tables = tuple(map(GameOptions.of, merged))
        encoders = [encoder_for(encoding, table) for table in self.tables]
        if encoders[0].record.universal is False and len({_cards(table) for table in self.tables}) > 1:
            raise ValueError("tables that differ in size, cast or uniques need encoding='universal'")
        self.observation_layout, self.state_layout = encoders[0].layout, encoders[0].secret_layout
        self._settings = loop.BatchSettings()
        self._settings.encoding = encoders[0].record.scalar
        self._settings.reward, self._settings.skip_forced = reward_code(reward), bool(skip_forced)
        self._settings.sparse = encoders[0].sparse_version
        seats = max(table.players for table in self.tables)
        events = whole_number(events, "events", 0, MAX_EVENTS)
        self._memory = memory = BatchMemory(self.num_envs, seats, encoders[0], privileged, keep_final, events)
        self._roster, self._started = Roster(), False
        self._pool: ThreadPool | None = None
        for first, (table, seated) in enumerate(zip(self.tables, table_bots, strict=True)):
            rows = slice(first, None, len(self.tables))
            memory.rows["setup"][rows], memory.out.players[rows] = table.setup.scalar, table.players
            self.set_bots(range(self.num_envs)[rows], seated)
        self._rng = Stream()
        self._seed(seed)

    def _seed(self, seed: int | None) -> None:
        self._rng.counter = check_seed(seed)
        loop.seed_rows(self._memory.rows, self._rng)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pool": None}

    def _run(self, order: loop.Order, start: int = 0, stop: int | None = None) -> BatchOutput:
        memory = self._memory
        if self._pool is None:
            out = memory.out._replace(
                observation=memory.out.observation.view(np.float32),
                final_observation=memory.out.final_observation.view(np.float32),
            )
            arrays = memory.games, memory.rows, memory.menus, memory.actions, memory.logs, memory.logged, *out[:-1]
            job = partial(loop.run_rows.unchecked, self._settings, self._roster.bots, self._roster.parameters, *arrays)
            self._pool = ThreadPool(job, self.threads)
        self._settings.order = order
        self._pool.run(start, stop or self.num_envs)
        return memory.out

    def _require_started(self) -> None:
        if not self._started:
            raise RuntimeError("call reset() first")

    def reset(self, seed: int | None = None) -> BatchOutput:
        """Start a new game in every row. With a seed, the rows start their sequences of games afresh."""
        if seed is not None:
            self._seed(seed)
        self._started = True
        return self._run(loop.Order.RESTART)

    def step(self, actions: Any) -> BatchOutput:
        """Play one action in each row. If any is illegal, no game moves."""
        self._require_started()
        given, memory = integer_actions(actions, self.num_envs), self._memory
        np.copyto(memory.actions, given, casting="unsafe")
        row = menus.first_illegal.unchecked(memory.games, memory.menus, memory.actions)
        if row < self.num_envs:
            game = self.game(row)
            raise IllegalActionError(f"row {row}: {refusal(int(given[row]), game.actor, game.legal_actions())}")
        return self._run(loop.Order.STEP)

    def observe(self) -> BatchOutput:
        """Write the outputs again without stepping. Rewards and end flags are cleared."""
        self._require_started()
        return self._run(loop.Order.OBSERVE)

    def recent_events(self, seats: Any = None) -> RecentEvents:
        """The latest events of each row's game as its actor saw them, or as these `seats` did. The arrays are new."""
        self._require_started()
        memory, players = self._memory, self._memory.out.players
        if not len(memory.logs):
            raise ValueError("this batch keeps no events; make it with, say, BatchEnv(..., events=32)")
        seats = np.asarray(memory.out.actor if seats is None else seats)
        if (
            seats.dtype.kind not in "iu"
            or seats.shape not in ((), players.shape)
            or ((seats < 0) | (seats >= players)).any()
        ):
            raise ValueError("seats must be one seat, or one for each row, at that row's table")
        return recent_events(memory.logs, memory.logged, np.broadcast_to(seats, players.shape).astype(int), players)

    def random_actions(self) -> np.ndarray:
        """A uniformly random legal action for each row, in a reused buffer. The games' own chance is untouched."""
        self._require_started()
        memory = self._memory
        menus.pick_at_random.unchecked(memory.games, memory.menus, self._rng, memory.random)
        return memory.random

    def restart(self, rows: Iterable[int]) -> BatchOutput:
        """Abandon the games in these rows, unpaid, and start their next ones."""
        self._require_started()
        for row in list(map(self._row, rows)):
            self._run(loop.Order.RESTART, row, row + 1)
        return self._memory.out

    def set_bots(self, rows: Iterable[int], bots: Mapping[int, Any]) -> None:
        """Seat these compiled bots, and no others, in these rows from each row's next game on.

        Games restart inside the step, so a bot's `reset` is called now, and not before each of them.
        """
        chosen = np.fromiter(map(self._row, rows), np.int64)
        seats = int(self._memory.out.players[chosen].min(initial=MAX_SEATS))
        seating = np.full(MAX_SEATS, NO_BOT)
        for seat, agent in bots.items():
            seat, known = whole_number(seat, "a bot's seat", 0, seats - 1), self._roster.bots
            if hasattr(agent, "reset") and len(chosen):
                agent.reset(seat, self.tables[chosen[0] % len(self.tables)])
            seating[seat] = self._roster.number(agent)
            if self._roster.bots is not known:
                self.close()  # The pool's job holds the roster's old arrays.
        if (seating[:seats] != NO_BOT).all():
            raise ValueError("bots cannot take every seat of a batch; use play_games for that")
        self._memory.rows["next_bot"][chosen] = seating

    def _row(self, row: int) -> int:
        return whole_number(row, "row", 0, self.num_envs - 1)

    @property
    def seeds(self) -> np.ndarray:
        """The seed of each row's current game: `Game(seed, **options)` deals the same."""
        return self._memory.games["seed"].copy()

    def game(self, row: int) -> Game:
        """A copy of one row's game, without its past events."""
        self._require_started()
        row = self._row(row)
        return Game.from_record(
            State(self._memory.games[row : row + 1].view(np.uint8)), self.tables[row % len(self.tables)]
        )

    def snapshot(self) -> dict[str, np.ndarray]:
        """The state of every row as plain arrays. They fit a batch made in the same way, by this release."""
        self._require_started()
        return self._memory.snapshot()

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> BatchOutput:
        """Go back to a snapshot."""
        self._memory.restore(snapshot, len(self._roster.members))
        self._started = True
        return self.observe()

    def close(self) -> None:
        """Stop the threads. They stop by themselves when the batch is collected."""
        if self._pool is not None:
            self._pool.close()
        self._pool = None


def _cards(table: GameOptions) -> tuple[Any, ...]:
    return table.players, table.characters, frozenset(table.fixed_uniques)
