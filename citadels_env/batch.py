"""Many games stepped by one compiled call."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import psutil

from citadels_env.actions import IllegalActionError, refusal
from citadels_env.arena import Roster
from citadels_env.crew import Crew
from citadels_env.engine.actions import ACTION_COUNT, MAX_SEATS
from citadels_env.engine.chance import Stream
from citadels_env.engine.loops import batch as loop
from citadels_env.engine.loops.bots import NO_BOT
from citadels_env.engine.state import State
from citadels_env.game import Game
from citadels_env.names import whole_number
from citadels_env.observations import encoder_for
from citadels_env.options import ENV_VERSION, GameOptions, check_seed
from citadels_env.rewards import reward_code

MAX_THREADS = 1024


class BatchOutput(NamedTuple):
    """The batch's own buffers, which the next step overwrites. Copy what you keep."""

    observation: np.ndarray
    """[row, feature] for the actor. In a row that has just finished, it is of the next game."""
    action_mask: np.ndarray
    actor: np.ndarray
    rewards: np.ndarray
    """[row, absolute seat]; zero unless the row has just finished."""
    scores: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    """The game was cut short by the round cap. It is terminated and paid too."""
    state: np.ndarray
    """With `privileged`: [row, feature], the secrets that the actor's observation lacks. Otherwise no rows."""
    final_observation: np.ndarray
    """With `keep_final`: in a row that has just finished, the end as its last actor sees it. Otherwise no rows."""
    players: np.ndarray


class BatchEnv:
    """`num_envs` games that restart as they finish. Other keywords are those of `GameOptions`.

    `skip_forced` plays moves with one legal action by itself. `bots` maps seats to compiled bots that play inside
    the step. `tables` is a list of option mappings, each with its own "bots" if need be: row i plays table
    i % len(tables). Results never depend on `threads`.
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
        bots: Mapping[int, Any] | None = None,
        tables: Sequence[Mapping[str, Any]] | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        self.threads = min(whole_number(threads, "threads", 1, MAX_THREADS), self.num_envs)
        if tables is not None and not 0 < len(tables) <= self.num_envs:
            raise ValueError(f"tables must have from 1 to num_envs ({self.num_envs}) entries, not {len(tables)}")
        merged = [{"bots": bots, **options, **table} for table in tables or [{}]]
        table_bots = [table.pop("bots") or {} for table in merged]
        self.tables = tuple(map(GameOptions.of, merged))
        encoders = [encoder_for(encoding, table) for table in self.tables]
        if encoders[0].record.universal is False and len({_cards(table) for table in self.tables}) > 1:
            raise ValueError("tables that differ in size, cast or uniques need encoding='universal'")
        self.observation_layout, self.state_layout = encoders[0].layout, encoders[0].secret_layout
        self._settings = loop.Settings()
        self._settings.encoding = encoders[0].record.scalar
        self._settings.reward, self._settings.skip_forced = reward_code(reward), bool(skip_forced)
        self._allocate(privileged, keep_final)
        self._roster, self._crew, self._started = Roster(), Crew(), False
        for first, (table, seated) in enumerate(zip(self.tables, table_bots, strict=True)):
            rows = slice(first, None, len(self.tables))
            self._rows["setup"][rows], self._out.players[rows] = table.setup.scalar, table.players
            self.set_bots(range(self.num_envs)[rows], seated)
        self._rng = Stream()
        self._seed(seed)

    def _seed(self, seed: int | None) -> None:
        self._rng.counter = check_seed(seed)
        loop.seed_rows(self._rows, self._rng)

    def _allocate(self, privileged: bool, keep_final: bool) -> None:
        n, features, seats = self.num_envs, self.observation_layout.size, max(table.players for table in self.tables)
        buffers: list[tuple[tuple[int, ...], Any]] = [
            ((n,), State.dtype),
            ((n,), loop.Row.dtype),
            ((n,), np.int64),
            ((n,), np.int64),
            ((n, features), np.float32),
            ((n, ACTION_COUNT), np.int8),
            ((n,), np.int64),
            ((n, seats), np.float32),
            ((n, seats), np.int64),
            ((n,), np.bool_),
            ((n,), np.bool_),
            ((n if privileged else 0, self.state_layout.size), np.float32),
            ((n if keep_final else 0, features), np.float32),
            ((n,), np.int64),
        ]
        needed = sum(shape[0] * int(np.prod(shape[1:])) * np.dtype(kind).itemsize for shape, kind in buffers)
        if needed > (available := psutil.virtual_memory().available):
            raise BatchTooLargeError(
                f"num_envs={n:,} needs {needed / 2**30:,.1f} GiB of memory, but {available / 2**30:,.1f} GiB is free, "
                f"which holds at most {available * n // needed:,} games"
            )
        self._games, self._rows, self._actions, self._random, *outputs = (
            np.zeros(shape, kind) for shape, kind in buffers
        )
        self._out = BatchOutput(*outputs)
        self._views = [State() for _ in range(self.threads)]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_jobs": {}}

    def _job(self, order: int, start: int, stop: int, view: State) -> partial[Any]:
        shared = self._settings, self._roster.bots, self._roster.parameters, self._games, self._rows, self._actions
        return partial(loop.run_rows.unchecked, order, start, stop, view, *shared, *self._out[:-1])

    def _run(self, order: loop.Order) -> BatchOutput:
        if order not in self._jobs:
            edges = pairwise(self.num_envs * part // self.threads for part in range(self.threads + 1))
            self._jobs[order] = [self._job(order, *rows, view) for rows, view in zip(edges, self._views, strict=True)]
        self._crew.run(self._jobs[order])
        return self._out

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
        given = np.asarray(actions)
        if given.shape != self._actions.shape or given.dtype.kind not in "iu":
            raise ValueError(f"expected {self.num_envs} integer actions, not {given.dtype} of shape {given.shape}")
        np.copyto(self._actions, given, casting="unsafe")
        row = loop.first_illegal.unchecked(self._games, self._actions)
        if row < self.num_envs:
            game = self.game(row)
            raise IllegalActionError(f"row {row}: {refusal(int(given[row]), game.actor, game.legal_actions())}")
        return self._run(loop.Order.STEP)

    def observe(self) -> BatchOutput:
        """Write the outputs again without stepping. Rewards and end flags are cleared."""
        self._require_started()
        return self._run(loop.Order.OBSERVE)

    def random_actions(self) -> np.ndarray:
        """A uniformly random legal action for each row, in a reused buffer. The games' own chance is untouched."""
        self._require_started()
        loop.pick_at_random.unchecked(self._games, self._rng, self._random)
        return self._random

    def restart(self, rows: Iterable[int]) -> BatchOutput:
        """Abandon the games in these rows, unpaid, and start their next ones."""
        self._require_started()
        for row in list(map(self._row, rows)):
            self._job(loop.Order.RESTART, row, row + 1, self._views[0])()
        return self._out

    def set_bots(self, rows: Iterable[int], bots: Mapping[int, Any]) -> None:
        """Seat these compiled bots, and no others, in these rows from each row's next game on."""
        chosen = np.fromiter(map(self._row, rows), np.int64)
        seats = int(self._out.players[chosen].min(initial=MAX_SEATS))
        seating = np.full(MAX_SEATS, NO_BOT)
        for seat, agent in bots.items():
            seating[whole_number(seat, "a bot's seat", 0, seats - 1)] = self._roster.number(agent)
        self._jobs: dict[int, list[partial[Any]]] = {}  # They hold the roster's old arrays.
        if (seating[:seats] != NO_BOT).all():
            raise ValueError("bots cannot take every seat of a batch; use play_games for that")
        self._rows["next_bot"][chosen] = seating

    def _row(self, row: int) -> int:
        return whole_number(row, "row", 0, self.num_envs - 1)

    @property
    def seeds(self) -> np.ndarray:
        """The seed of each row's current game: `Game(seed, **options)` deals the same."""
        return self._games["seed"].copy()

    def game(self, row: int) -> Game:
        """A copy of one row's game, without its past events."""
        self._require_started()
        row = self._row(row)
        return Game.from_record(State(self._games[row : row + 1].view(np.uint8)), self.tables[row % len(self.tables)])

    def snapshot(self) -> dict[str, np.ndarray]:
        """The state of every row as plain arrays. They fit a batch made in the same way, by this release."""
        self._require_started()
        arrays = {"games": self._games.view(np.uint8).copy(), "rows": self._rows.view(np.uint8).copy()}
        return arrays | {"stamp": _stamp(arrays)}

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> BatchOutput:
        """Go back to a snapshot."""
        arrays = {name: np.ascontiguousarray(snapshot[name], np.uint8) for name in ("games", "rows")}
        if not np.array_equal(snapshot["stamp"], _stamp(arrays)):
            raise ValueError("the snapshot is damaged, or is from a release that lays out a game differently")
        rows = arrays["rows"].view(loop.Row.dtype)
        if len(rows) != self.num_envs or (rows["setup"] != self._rows["setup"]).any():
            raise ValueError("the snapshot is of a batch with another size or other game options")
        numbers = np.concatenate([rows["seating"]["bot"], rows["next_bot"]])
        if (numbers[numbers != NO_BOT] >= len(self._roster.members)).any():
            raise ValueError("the snapshot seats more bots than this batch has been given")
        self._games.view(np.uint8)[:], self._rows.view(np.uint8)[:] = arrays["games"], arrays["rows"]
        self._started = True
        return self.observe()

    def close(self) -> None:
        """Stop the threads. They stop by themselves when the batch is collected."""
        self._crew.close()


class BatchTooLargeError(MemoryError, ValueError):
    """The batch would not fit in memory."""


def _cards(table: GameOptions) -> tuple[Any, ...]:
    return table.players, table.characters, frozenset(table.fixed_uniques)


def _stamp(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    layout = zlib.crc32(repr((State.dtype.descr, loop.Row.dtype.descr)).encode())
    return np.array([ENV_VERSION, layout, *(zlib.crc32(array.data) for array in arrays.values())], np.int64)
