"""Calls into a bot under a time limit.

Two things enforce the limit. An alarm interrupts Python code. If that fails, because the bot is stuck in native code,
swallows the interruption or runs on Windows, the keeper ends the whole process, and the call file tells who was acting.
"""

import math
import mmap
import os
import signal
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from citadels_agents.seats import BotError
from citadels_experiments.referee.calls import ENTRY, Call, Stage
from citadels_experiments.referee.reads import Reads

_IDLE = ENTRY.pack(*Call(Stage.IDLE), 0.0)


def timed_out(seconds: float, details: str = "") -> BotError:
    return BotError("timeout", f"took longer than the time limit of {seconds:g} s", details)


class _Alarm(BaseException):
    """Not an Exception, so that a bot's `except Exception` lets it through."""


class Guard:
    """Lives in the main thread of the referee's process."""

    def __init__(self, call_file: str) -> None:
        with open(call_file, "r+b") as file:
            self._call_file = mmap.mmap(file.fileno(), ENTRY.size)
        self.reads = Reads()
        self._process = os.getpid()
        self._in_call = False
        self._has_alarm = hasattr(signal, "setitimer")
        if self._has_alarm:
            signal.signal(signal.SIGALRM, self._ring)

    def call(self, where: Call, seconds: float | None, method: Callable[..., Any], *arguments: Any) -> Any:
        """Return `method(*arguments)`, or raise a BotError."""
        deadline = time.monotonic() + (seconds or math.inf)
        self.enter(where, deadline)
        try:
            try:
                self._set_alarm(seconds, True)
                result = method(*arguments)
            finally:
                self._set_alarm(seconds, False)
        except _Alarm as alarm:
            raise timed_out(seconds or 0, "".join(traceback.format_tb(alarm.__traceback__)[1:-1])) from None
        except BotError:
            raise
        except BaseException as error:
            raise BotError.raised(error) from error
        finally:
            self.leave()
        if seconds and time.monotonic() > deadline:
            raise timed_out(seconds)
        return result

    def enter(self, where: Call, deadline: float = math.inf) -> None:
        self._call_file[:] = ENTRY.pack(*where, deadline)

    def leave(self) -> None:
        if os.getpid() != self._process:  # the bot forked, and this copy would answer every request a second time
            os._exit(0)
        self._call_file[:] = _IDLE

    def _set_alarm(self, seconds: float | None, on: bool) -> None:
        self._in_call = on
        if seconds and self._has_alarm:
            signal.setitimer(signal.ITIMER_REAL, seconds if on else 0)

    def _ring(self, number: int, frame: FrameType | None) -> None:
        if self._in_call:
            self._in_call = False
            raise _Alarm
