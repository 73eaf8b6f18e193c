"""The comparisons, each of which gives rows."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from citadels_env import BatchEnv, Game, citadels_v0
from citadels_env.bot_api import State
from citadels_experiments.benchmarks import loops, serving
from citadels_experiments.benchmarks.peers import ConnectFour, Hearts
from citadels_experiments.benchmarks.rows import Row, make_row
from citadels_experiments.benchmarks.timing import QUICK, Effort, Work, median_rates
from citadels_experiments.benchmarks.tournaments import CASES, bare_speed, command_cost

BATCH, LARGE_BATCH = 1024, 10_240
SIMULATIONS = 1000
_STEPS_IN_A_ROW = 100  # about one repeat, so that a batch starts with a cold cache no more often than other work does
_CONTROL = "Control: hashing"
TABLES: dict[str, dict[str, Any]] = {"first_game": {}, "random casts": {"cast": "random", "uniques": "random"}}


def _compact(options: dict[str, Any]) -> Work:
    """`compact` refuses a random cast, so here each of several batches has a cast of its own, drawn once."""
    if not options:
        return loops.batch_steps(BATCH, encoding="compact")
    games = [Game(seed, **options) for seed in range(4)]
    batches = [loops.batch_steps(BATCH, encoding="compact", cast=game.cast, uniques=game.uniques) for game in games]
    return lambda: sum(batch() for batch in batches for _ in range(_STEPS_IN_A_ROW))


def environments(effort: Effort) -> Iterator[Row]:
    """One core, against other libraries."""
    hearts, four = (kind() if kind.installed else None for kind in (Hearts, ConnectFour))
    comparisons: list[tuple[str, Callable[[dict[str, Any]], Work], str, Any, str, float]] = [
        ("Whole games, compiled", loops.whole_games, "hearts, C++ evaluate_bots", hearts, "whole_games", 5),
        ("BatchEnv, universal", lambda o: loops.batch_steps(BATCH, **o), "hearts, tensor", hearts, "observed_steps", 5),
        ("BatchEnv, compact", _compact, "hearts, tensor", hearts, "observed_steps", 10),
        ("AEC loop", lambda o: loops.aec_steps(citadels_v0.env(**o)), "connect_four", four, "aec_steps", 5),
        ("Game from Python", loops.python_steps, "hearts from Python", hearts, "python_steps", 0.5),
    ]
    shapes = {table: loops.game_shape(options) for table, options in TABLES.items()}
    peer_shapes = {peer: peer.shape() for peer in (hearts, four) if peer}
    works = {f"{name}, {table}": make(options) for name, make, *_ in comparisons for table, options in TABLES.items()}
    works |= {against: getattr(peer, method)() for _, _, against, peer, method, _ in comparisons if peer}
    rates = median_rates(works, effort)
    for name, _, against, peer, _, target in comparisons:
        for table in TABLES:
            both = {"our_games": shapes[table], "peer_games": peer_shapes.get(peer)}
            yield make_row(f"{name}, {table}", rates[f"{name}, {table}"], against, rates.get(against), target, **both)


def search(effort: Effort) -> Iterator[Row]:
    """One core, against OpenSpiel's information-set MCTS."""
    works = {"ours": loops.simulations(SIMULATIONS)}
    rates = median_rates(works | ({"peer": Hearts().simulations(SIMULATIONS)} if Hearts.installed else {}), effort)
    yield make_row(
        "mcts, greedy rollouts", rates["ours"], "hearts, C++ ISMCTS", rates.get("peer"), 1, unit="simulations/s"
    )


def threads(effort: Effort) -> Iterator[Row]:
    """Two threads against one, by the wall clock. That is noisier than CPU time, so it takes more repeats."""
    makers: dict[str, Callable[..., Work]] = {
        "Whole games": partial(loops.whole_games, {}),
        f"BatchEnv of {BATCH:,}": partial(loops.batch_steps, BATCH),
        f"BatchEnv of {LARGE_BATCH:,}": partial(loops.batch_steps, LARGE_BATCH),
        _CONTROL: loops.hashing,
    }
    works = {f"{name} {count}": make(threads=count) for name, make in makers.items() for count in (1, 2)}
    rates = median_rates(works, effort._replace(repeats=3 * effort.repeats), time.perf_counter)
    for name in makers:
        target, unit = (None, "bytes/s") if name == _CONTROL else (1.7, "steps/s")
        yield make_row(f"{name}, two threads", rates[f"{name} 2"], "one thread", rates[f"{name} 1"], target, unit=unit)


def _batch_bytes(size: int) -> int:
    tracemalloc.start()
    batch = BatchEnv(size)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    batch.close()
    return used


def _fill(size: int) -> Work:
    """Only zeroing the observations and masks of a batch: the least that writing them could cost."""
    out = BatchEnv(size).reset()
    buffers = out.observation.view(np.uint8), out.action_mask.view(np.uint8)

    def work() -> int:
        for buffer in buffers:
            buffer.fill(0)
        return size

    return work


def scaling(effort: Effort) -> Iterator[Row]:
    """Time and memory as a batch grows, and how close a step comes to plain memory-fill speed."""
    sizes = (BATCH, LARGE_BATCH)
    works = {f"{kind} {n}": make(n) for n in sizes for kind, make in (("step", loops.batch_steps), ("fill", _fill))}
    works |= {f"observe {n}": loops.batch_observations(n) for n in sizes}
    rates = median_rates(works, effort)
    for n in sizes:
        yield make_row(f"BatchEnv of {n:,}, stepping", rates[f"step {n}"], "memory fill", rates[f"fill {n}"], None)
        yield make_row(
            f"BatchEnv of {n:,}, observing only", rates[f"observe {n}"], "memory fill", rates[f"fill {n}"], None
        )
    small, large = map(_batch_bytes, sizes)
    yield make_row(f"Memory, batch of {LARGE_BATCH:,}", large, f"batch of {BATCH:,}", small, None, unit="bytes")
    yield make_row("Memory, one game", State.dtype.itemsize, "", None, None, unit="bytes")


def learning(effort: Effort) -> Iterator[Row]:
    """Our PPO against sb3-contrib's, sparse self-play against both, and the shipped network's play."""
    from citadels_experiments.benchmarks import learning  # Only this suite needs torch.

    yield from learning.compare(quick=effort == QUICK)
    yield learning.two_threads(effort)
    yield learning.two_threads(effort, overlap=True)
    yield learning.network_table(effort)


def tournaments(effort: Effort) -> Iterator[Row]:
    """The whole command against the bare engine, and its memory as it grows tenfold."""
    few, many = (1000, 10_000) if effort == QUICK else (100_000, 1_000_000)
    for name, case in CASES.items():
        command_cost(case, 100)  # compiles whatever is not in the cache
        bare = bare_speed(case, few)
        (_, small), (speed, large) = command_cost(case, few), command_cost(case, many)
        target = None if effort == QUICK else 0.5
        yield make_row(f"Tournament of {many:,}, {name}", speed, "bare engine", bare, target, unit="games/s")
        yield make_row(f"Memory, {many:,} games, {name}", large, f"{few:,} games", small, None, unit="bytes")


def datasets(effort: Effort) -> Iterator[Row]:
    from citadels_experiments.benchmarks.experiments import dataset_rows  # It loads torch, as does the next.

    yield from dataset_rows(games=100 if effort == QUICK else 1000)


def studies(effort: Effort) -> Iterator[Row]:
    from citadels_experiments.benchmarks.experiments import study_rows

    yield from study_rows(samples=100_000 if effort == QUICK else 8_000_000)


def serve(effort: Effort) -> Iterator[Row]:
    """A person's wait in the browser, at a brisk pace and with no pause at all."""
    seconds = 2 if effort == QUICK else 20
    with serving.server("ppo") as address:
        for pace, pause, target in (("a move every 0.5 s", 0.5, 1.0), ("no pauses", 0, None)):
            waits = np.array(serving.waits(address, "ppo", pause, seconds))
            name, prompt = f"{serving.TABLES} tables against ppo, {pace}", 100 * np.mean(waits <= serving.LIMIT_SECONDS)
            yield make_row(name, prompt, "the aim", 95, target, unit="% answered in 200 ms", moves=len(waits))
            yield make_row(f"{name}, moves", len(waits) / seconds, "", None, None, unit="moves/s")
            for label, share in (("median", 50), ("95th percentile", 95)):
                yield make_row(f"{name}, {label}", 1000 * np.percentile(waits, share), "", None, None, unit="ms")


DEFAULT_SUITES = {suite.__name__: suite for suite in (environments, search, threads, scaling, learning)}
SUITES = DEFAULT_SUITES | {"tournaments": tournaments, "datasets": datasets, "studies": studies, "serve": serve}
