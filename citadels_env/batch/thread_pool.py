"""Threads that stay alive between steps, since starting or pooling them would cost as much as a step."""

import os
import threading
import time
import weakref
from collections.abc import Callable

import numpy as np

from citadels_env.common.names import whole_number
from citadels_env.engine.loops import sharing

MAX_THREADS = 1024
_NAP_SECONDS = 1e-4

Job = Callable[[np.ndarray, int], object]
"""Compiled code that takes the shares and its thread's number, and works until `next_block` has no more."""


def check_threads(threads: int, games: int) -> int:
    """The number of threads to use for this many games."""
    return min(whole_number(threads, "threads", 1, MAX_THREADS), max(games, 1))


class _Helper(threading.Thread):
    def __init__(self, job: Job, shares: np.ndarray, number: int) -> None:
        super().__init__(name="citadels-pool", daemon=True)
        self._job, self._shares, self._number = job, shares, number
        self._asleep, self._dismissed = threading.Lock(), False
        self.error: BaseException | None = None
        self._asleep.acquire()
        self.start()

    def run(self) -> None:
        while self._asleep.acquire() and not self._dismissed:
            try:
                self._job(self._shares, self._number)
            except BaseException as error:
                self.error = error
                sharing.abandon(self._shares, self._number)

    def wake(self) -> None:
        """A helper that is still at work finds the lock open when it returns, so no call is missed."""
        if self._asleep.locked():
            self._asleep.release()

    def dismiss(self) -> None:
        self._dismissed = True
        self.wake()


def _dismiss(helpers: list[_Helper]) -> None:
    while helpers:
        helpers.pop().dismiss()


class ThreadPool:
    """Runs one job over ranges of games, in the calling thread and `threads - 1` helpers."""

    def __init__(self, job: Job, threads: int) -> None:
        self._job, self._threads = job, threads
        self._post, self._settles = sharing.post.unchecked, sharing.settles.unchecked
        self._helpers: list[_Helper] = []
        self._process: int | None = None  # the one that the helpers live in: they do not survive a fork
        weakref.finalize(self, _dismiss, self._helpers)

    def run(self, start: int, stop: int) -> None:
        """Returns, or raises, only when no thread is at work any more."""
        if self._process != os.getpid():
            self._hire()
        try:
            self._post(self._shares, start, stop)
            for helper in self._helpers[: stop - start - 1]:
                helper.wake()
            self._job(self._shares, 0)
            self._wait()
        except BaseException:
            sharing.abandon(self._shares, 0)
            self._wait()
            self.close()
            raise
        for helper in self._helpers:
            if helper.error is not None:
                self.close()
                raise helper.error

    def close(self) -> None:
        """Stop the helpers. The next `run` starts new ones."""
        self._process = None
        _dismiss(self._helpers)

    def _hire(self) -> None:
        self.close()
        self._shares = np.zeros((self._threads, sharing.SHARE_WORDS), np.int64)
        self._helpers += (_Helper(self._job, self._shares, number) for number in range(1, self._threads))
        self._process = os.getpid()

    def _wait(self) -> None:
        while self._helpers and not self._settles(self._shares):
            time.sleep(_NAP_SECONDS)
