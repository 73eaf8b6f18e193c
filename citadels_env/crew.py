"""Threads that stay alive between steps, since starting or pooling them would cost as much as a step."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence


class _Worker:
    def __init__(self) -> None:
        self.job: Callable[[], object] | None = None
        self.error: BaseException | None = None
        self.go, self.done = threading.Lock(), threading.Lock()
        self.go.acquire()
        self.done.acquire()
        threading.Thread(target=self._serve, name="citadels-batch", daemon=True).start()

    def _serve(self) -> None:
        while self.go.acquire() and self.job is not None:
            try:
                self.job()
            except BaseException as error:
                self.error = error
            self.job = None
            self.done.release()


def _dismiss(workers: list[_Worker]) -> None:
    while workers:
        workers.pop().go.release()


class Crew:
    """Runs jobs side by side: the first in the calling thread, and each other in a thread of its own."""

    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._process = os.getpid()
        weakref.finalize(self, _dismiss, self._workers)

    def __reduce__(self) -> tuple[type["Crew"], tuple[()]]:
        return Crew, ()

    def run(self, jobs: Sequence[Callable[[], object]]) -> None:
        if self._process != os.getpid():  # Threads do not survive a fork.
            self._process = os.getpid()
            self._workers.clear()
        while len(self._workers) < len(jobs) - 1:
            self._workers.append(_Worker())
        busy = self._workers.copy()
        self._workers.clear()  # If Ctrl-C cuts the wait short, these are never handed another job.
        for worker, job in zip(busy, jobs[1:], strict=True):
            worker.job, worker.error = job, None
            worker.go.release()
        try:
            jobs[0]()
        finally:
            for worker in busy:
                worker.done.acquire()
            self._workers += busy
        for worker in busy:
            if worker.error is not None:
                raise worker.error

    def close(self) -> None:
        _dismiss(self._workers)
