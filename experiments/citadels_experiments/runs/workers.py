"""Where a run's tasks are done. Local workers and a Dask cluster are both a `concurrent.futures` executor."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from typing import Any, NamedTuple

from citadels_env.common.memory import check_memory
from citadels_experiments.errors import RunError, UserError, users_mistake
from citadels_experiments.runs.site import close_site

MAX_WORKERS = max(64, 2 * (os.cpu_count() or 1))
_CONNECT_SECONDS = 10
_PROCESS_BYTES, _TORCH_PROCESS_BYTES = 100 * 2**20, 250 * 2**20  # the least that one takes


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster may grow or shrink
    ask_all: Callable[..., dict[str, Any]]  # calls a function on each worker of a cluster; answers by address


def open_workers(count: int, scheduler: str | None, run: str) -> contextlib.AbstractContextManager[Workers]:
    """`count` threads here, or the cluster of a Dask `scheduler`, for the run with this id."""
    if not 1 <= count <= MAX_WORKERS:
        raise UserError(
            f"workers: should be from 1 to {MAX_WORKERS} on this machine's {os.cpu_count()} cores, but is {count}"
        )
    if scheduler and count > 1:
        raise UserError("give either --workers or --scheduler: a cluster brings its own workers")
    return _cluster_workers(scheduler, run) if scheduler else _local_workers(count, run)


def check_processes(count: int, with_torch: bool) -> None:
    """Refuse workers whose processes would not fit in memory."""
    with users_mistake():
        check_memory(count * (_TORCH_PROCESS_BYTES if with_torch else _PROCESS_BYTES), f"workers={count}")


@contextlib.contextmanager
def _local_workers(count: int, run: str) -> Iterator[Workers]:
    """Threads are enough: compiled games release the GIL, and the others are played in referee processes."""
    executor = ThreadPoolExecutor(count)
    try:
        yield Workers(executor, lambda: count, lambda *call: {})
    finally:
        close_site(run)
        executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _cluster_workers(address: str, run: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise UserError("a scheduler needs Dask, the `cluster` extra: pip install distributed") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        if not client.nthreads():
            print("The cluster has no workers yet; waiting for some.", file=sys.stderr)
        yield Workers(client.get_executor(pure=False), lambda: max(sum(client.nthreads().values()), 1), client.run)
    except distributed.KilledWorker as error:
        raise RunError(f"one task keeps killing the cluster's workers: {error}") from None
    except ImportError as error:
        raise RunError(f"install citadels-env on every machine of the cluster: {error}") from None
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running":
            raise RunError("the cluster dropped the run; its scheduler may have stopped") from None
        raise
    finally:
        close_site(run)
        with contextlib.suppress(Exception):  # the cluster may be gone
            if client.status == "running":
                client.run(close_site, run, on_error="ignore")
        client.close(timeout=_CONNECT_SECONDS)
