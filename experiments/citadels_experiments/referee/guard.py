"""Calls into a bot under a time limit.

Two things enforce the limit. An alarm interrupts Python code. If that fails, because the bot is stuck in native code,
swallows the interruption or runs on Windows, a watchdog ends the whole process, and a journal tells who was acting.
"""

import faulthandler
import mmap
import os
import signal
import struct
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

_GRACE_SECONDS = 2.0
_REARM_SECONDS = 0.5  # arming the watchdog starts a thread, which would cost more than a quick bot's move
_ENTRY = struct.Struct("=qqq?d")
JOURNAL_BYTES = _ENTRY.size


class Call(NamedTuple):
    """Where a bot is being asked."""

    game: int
    seat: int
    step: int
    batch: bool = False


class BotError(Exception):
    """A bot's fault: `kind` is raised, timeout, illegal or crashed."""

    def __init__(self, kind: str, message: str, details: str = "") -> None:
        super().__init__(kind, message, details)
        self.kind, self.message, self.details = kind, message, details


def timed_out(seconds: float, details: str = "") -> BotError:
    return BotError("timeout", f"took longer than the time limit of {seconds:g} s", details)


def read_journal(content: bytes) -> tuple[Call | None, float]:
    """The call that was in progress, if any, and for how many seconds it has been."""
    game, seat, step, batch, started = _ENTRY.unpack(content)
    return (Call(game, seat, step, batch), time.time() - started) if started else (None, 0.0)


class _Alarm(BaseException):
    """Not an Exception, so that a bot's `except Exception` lets it through."""


class Guard:
    """Lives in the main thread of the referee's process."""

    def __init__(self, journal: str) -> None:
        with open(journal, "r+b") as file:
            self._journal = mmap.mmap(file.fileno(), JOURNAL_BYTES)
        self._parent = os.getppid()
        self._silence = os.open(os.devnull, os.O_WRONLY)
        self._armed_at = 0.0
        self._armed_for: float | None = None
        self._in_call = False
        self._has_alarm = hasattr(signal, "setitimer")
        if self._has_alarm:
            signal.signal(signal.SIGALRM, self._ring)

    def call(self, where: Call, seconds: float | None, method: Callable[..., Any], *arguments: Any) -> Any:
        """Return `method(*arguments)`, or raise a BotError."""
        started = time.monotonic()
        if seconds != self._armed_for or started - self._armed_at > _REARM_SECONDS:
            self._arm(seconds)
        _ENTRY.pack_into(self._journal, 0, *where, time.time())
        try:
            try:
                self._set_alarm(seconds, True)
                result = method(*arguments)
            finally:
                self._set_alarm(seconds, False)
        except _Alarm as alarm:
            raise timed_out(seconds or 0, "".join(traceback.format_tb(alarm.__traceback__)[1:-1])) from None
        except BaseException as error:
            frames = "".join(traceback.format_tb(error.__traceback__)[1:])
            raise BotError("raised", f"raised {traceback.format_exception_only(error)[-1].strip()}", frames) from None
        finally:
            _ENTRY.pack_into(self._journal, 0, *where, 0.0)
        if seconds and time.monotonic() - started > seconds:
            raise timed_out(seconds)
        return result

    def rest(self) -> None:
        """Call off the watchdog, before work that is not a bot's move."""
        self._arm(None)

    def _arm(self, seconds: float | None) -> None:
        if os.getppid() != self._parent:  # the run was killed, and nobody waits for these games
            raise SystemExit(1)
        self._armed_at, self._armed_for = time.monotonic(), seconds
        if seconds:
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=self._silence)
        else:
            faulthandler.cancel_dump_traceback_later()

    def _set_alarm(self, seconds: float | None, on: bool) -> None:
        self._in_call = on
        if seconds and self._has_alarm:
            signal.setitimer(signal.ITIMER_REAL, seconds if on else 0)

    def _ring(self, number: int, frame: FrameType | None) -> None:
        if self._in_call:
            self._in_call = False
            raise _Alarm
