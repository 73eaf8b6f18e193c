"""Where a run's tasks are done. Local workers and a Dask cluster are both a `concurrent.futures` executor."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from typing import NamedTuple

from citadels_experiments.errors import RunError, UserError
from citadels_experiments.runs.site import close_site

MAX_WORKERS = max(64, 2 * (os.cpu_count() or 1))
_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster may grow or shrink


def open_workers(count: int, scheduler: str | None, run: str) -> contextlib.AbstractContextManager[Workers]:
    """`count` threads here, or the cluster of a Dask `scheduler`, for the run with this id."""
    if not 1 <= count <= MAX_WORKERS:
        raise UserError(
            f"workers: should be from 1 to {MAX_WORKERS} on this machine's {os.cpu_count()} cores, but is {count}"
        )
    if scheduler and count > 1:
        raise UserError("give either --workers or --scheduler: a cluster brings its own workers")
    return _cluster_workers(scheduler, run) if scheduler else _local_workers(count, run)


@contextlib.contextmanager
def _local_workers(count: int, run: str) -> Iterator[Workers]:
    """Threads are enough: compiled games release the GIL, and the others are played in referee processes."""
    executor = ThreadPoolExecutor(count)
    try:
        yield Workers(executor, lambda: count)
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
        yield Workers(client.get_executor(pure=False), lambda: max(sum(client.nthreads().values()), 1))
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
