"""Ctrl-C and SIGTERM as requests, which interrupt a run only where it can still save."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from citadels_experiments._support.signals import handling


class CutShort(KeyboardInterrupt):
    """A request to stop has ended the work in progress."""


class StopRequest:
    """A second Ctrl-C stops at once, wherever it comes."""

    def __init__(self) -> None:
        self.requested = False
        self._deadline = 0.0
        self._grace: float | None = None
        self._alarm: threading.Timer | None = None

    @contextmanager
    def within(self, seconds: float | None) -> Iterator[None]:
        """Raise CutShort in this block once it has gone on for `seconds` after a request. With None, never."""
        self._grace = seconds
        try:
            if self.requested:
                self._count_down()
            yield
        finally:
            self._grace = None
            if self._alarm:
                self._alarm.cancel()
                self._alarm.join()

    def note(self, number: int, frame: object) -> None:
        """The signals' handler."""
        if not self.requested:
            self.requested = True
            self._count_down()
        elif self._grace is not None and (number == signal.SIGINT or time.monotonic() >= self._deadline):
            raise CutShort
        elif number == signal.SIGINT:
            raise KeyboardInterrupt

    def _count_down(self) -> None:
        if self._grace == 0:
            raise CutShort
        if self._grace is not None:
            self._deadline = time.monotonic() + self._grace
            self._alarm = threading.Timer(self._grace, _thread.interrupt_main, [signal.SIGTERM])
            self._alarm.start()


@contextmanager
def stop_requests() -> Iterator[StopRequest]:
    request = StopRequest()
    with handling("SIGINT", "SIGTERM", handler=request.note):
        yield request
