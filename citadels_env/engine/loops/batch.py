"""Stepping the rows of a batch. Rows share nothing, so any thread can take any block of them."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Code, Ints, Record, array_of, assign, clear, entry, field, jit
from citadels_env.compiling.hardware import CACHE_LINE, prefetch, wipe
from citadels_env.compiling.scratch import on_stack
from citadels_env.engine.actions import MAX_SEATS
from citadels_env.engine.chance import Purpose, Stream, derive
from citadels_env.engine.encoding import Encoding, Vector, write_mask, write_observation, write_secrets
from citadels_env.engine.loops.bots import NO_BOT, Bots, Parameters, SeatedBots, bot_choice, seed_bots
from citadels_env.engine.loops.menus import Menus, write_menu
from citadels_env.engine.loops.sharing import BLOCK, Shares, next_block
from citadels_env.engine.payoffs import payoff, was_cut_short
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.play import advance, is_over, new_game
from citadels_env.engine.sparse import write_sparse
from citadels_env.engine.sparse.v2 import write_sparse_v2
from citadels_env.engine.state import RARELY_READ_BYTES, EventRecord, State, States


class Row(Record):
    """What a row keeps between games."""

    setup: Setup = field(Setup)
    seed: int = field(np.int64)  # the seeds of the row's games derive from it
    games: int = field(np.int64)  # started so far
    seating: SeatedBots = field(SeatedBots)
    next_bot: list[int] = field(np.int16, MAX_SEATS)  # the seating from the next game on


class Order(Code):
    """What `run_rows` does to each game before it writes the outputs."""

    STEP = 0
    RESTART = 1
    OBSERVE = 2


class BatchSettings(Record):
    order: int = field(np.int8)
    encoding: Encoding = field(Encoding)
    reward: int = field(np.int8)
    skip_forced: bool = field(np.bool_)
    sparse: int = field(np.int8)  # its version, or 0. Sparse observations are int16s, passed as half as many floats


_BUSY_BYTES = State.offset("deck")
_new_state = on_stack(State)

Rows = Annotated[Any, array_of(Row)]
Matrix = Annotated[Any, array_of(np.float32, 2)]
Masks = Annotated[Any, array_of(np.int8, 2)]
Scores = Annotated[Any, array_of(np.int64, 2)]
Flags = Annotated[Any, array_of(np.bool_)]
Logs = Annotated[Any, array_of(EventRecord, 2)]  # [row, event] rings of the latest events; no rows if none are kept


@jit
def _fetch(g: State, row: Row) -> None:
    """Start loading what most steps read."""
    prefetch(g, RARELY_READ_BYTES, _BUSY_BYTES)
    prefetch(g.tally, 0, 2 * CACHE_LINE)
    prefetch(row.seating, 0, 1)


@jit
def observe(g: State, seat: int, settings: BatchSettings, out: Vector) -> None:
    if settings.sparse == 1:
        write_sparse(g, seat, out.view(np.int16))
    elif settings.sparse == 2:
        write_sparse_v2(g, seat, out.view(np.int16))
    else:
        write_observation(g, seat, settings.encoding, out)


@jit
def _keep_events(g: State, logs: Logs, logged: Ints, index: int) -> None:
    for event in range(g.event_count):
        assign(logs[index, logged[index] % logs.shape[1]], g.events[event])
        logged[index] += 1


@jit
def _run_to_caller(
    g: State,
    view: State,
    row: Row,
    settings: BatchSettings,
    bots: Bots,
    parameters: Parameters,
    logs: Logs,
    logged: Ints,
    index: int,
) -> None:
    """Play bots' moves and skipped ones, until the caller has to decide or the game is over."""
    while True:
        if len(logs):
            _keep_events(g, logs, logged, index)
        if is_over(g) or not (row.seating.bot[g.actor] != NO_BOT or (settings.skip_forced and g.legal_count == 1)):
            return
        advance(g, bot_choice(g, view, row.seating, bots, parameters))


@jit
def _restart(g: State, row: Row) -> None:
    new_game(g, row.setup, derive(row.seed, Purpose.EPISODE, row.games))
    row.games += 1
    for seat in range(MAX_SEATS):
        row.seating.bot[seat] = row.next_bot[seat]
    seed_bots(row.seating, g.seed)


@entry
def seed_rows(rows: Rows, rng: Stream) -> None:
    """`rng` comes with the batch's seed, and leaves ready for `pick_at_random`."""
    seed = rng.counter
    rng.counter = derive(seed, Purpose.BOT)
    for index in range(len(rows)):
        rows[index].seed = derive(seed, Purpose.EPISODE, index)
        rows[index].games = 0


@entry
def run_rows(
    settings: BatchSettings,
    bots: Bots,
    parameters: Parameters,
    games: States,
    rows: Rows,
    menus: Menus,
    actions: Ints,
    logs: Logs,
    logged: Ints,
    observations: Matrix,
    masks: Masks,
    actors: Ints,
    rewards: Matrix,
    scores: Scores,
    terminated: Flags,
    truncated: Flags,
    secrets: Matrix,
    final_observations: Matrix,
    shares: Shares,
    thread: int,
) -> None:
    """A crew's job. `secrets` and `final_observations` are skipped if they have no rows.

    A block is stepped and then observed, while its games and that code are in the nearest cache. Meanwhile the
    next block is fetched.
    """
    view = _new_state()
    clear(view)
    while True:
        first, last = next_block(shares, thread)
        if first == last:
            return
        order = settings.order
        wipe(rewards[first:last])
        wipe(scores[first:last])
        for index in range(first, last):
            g, row = games[index], rows[index]
            seat, menus[index].count = g.actor, 0
            if order == Order.STEP:
                advance(g, actions[index])
                _run_to_caller(g, view, row, settings, bots, parameters, logs, logged, index)
            over = order == Order.STEP and is_over(g)
            terminated[index], truncated[index] = over, over and was_cut_short(g)
            if over:
                for other in range(g.players):
                    rewards[index, other], scores[index, other] = payoff(g, other, settings.reward), g.score[other]
                if len(final_observations):
                    observe(g, seat, settings, final_observations[index])
            if over or order == Order.RESTART:
                _restart(g, row)
                logged[index] = 0
                _run_to_caller(g, view, row, settings, bots, parameters, logs, logged, index)
            actors[index] = g.actor
            prefetch(g.known[g.actor], 0, g.known[g.actor].nbytes)
        for index in range(first, last):
            g = games[index]
            observe(g, g.actor, settings, observations[index])
            write_mask(g, g.actor, masks[index])
            write_menu(g, menus[index])
            if index + BLOCK < len(games):
                _fetch(games[index + BLOCK], rows[index + BLOCK])
            if len(secrets):
                write_secrets(g, g.actor, settings.encoding, secrets[index])
