"""The process between a run and its referee. It runs no bot's code, so no bot can keep it from its two duties.

It ends a referee that overruns its deadline or whose run is gone, and then every process that the referee started.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

from citadels_experiments.referee.calls import DISMISSED, ENTRY, Stage, read_call

_GRACE_SECONDS = 2.0  # for the referee's own alarm, which can say where the bot was
_SAVING_SECONDS = 8.0
_POLL_SECONDS = 0.05
_PR_SET_CHILD_SUBREAPER = 36


class _Keeper:
    def __init__(self, call_file: Path, parent: int) -> None:
        # Not `os.getppid`: on Windows that never changes, and in a virtual environment it is a launcher's.
        self._call_file, self._parent, self._dismissed = call_file, psutil.Process(parent), False
        signal.signal(signal.SIGTERM, lambda number, frame: setattr(self, "_dismissed", True))
        if sys.platform == "linux":  # orphans become our children, even those that leave the process group
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        command = [sys.executable, "-P", "-m", "citadels_experiments.referee", str(call_file)]
        self._referee = subprocess.Popen(command, stdin=sys.stdin, stdout=sys.stdout, start_new_session=True)

    def run(self) -> int:
        """Returns the referee's exit status, as a shell gives it."""
        try:
            self._watch()
            if read_call(self._entry())[0].stage == Stage.TASK:
                self._let_it_save()
        finally:
            self._sweep()
        if not _is_running(self._parent):  # a parent that was killed cannot tidy up
            self._call_file.unlink(missing_ok=True)
        status = self._referee.returncode
        return status if status >= 0 else 128 - status

    def _entry(self) -> bytes:
        with contextlib.suppress(OSError):
            return self._call_file.read_bytes()
        return bytes(ENTRY.size)

    def _watch(self) -> None:
        before = b""
        while self._referee.poll() is None and not self._dismissed and _is_running(self._parent):
            call, deadline = read_call(entry := self._entry())
            if entry[ENTRY.size :] == DISMISSED:
                return
            # An entry may be read while it is half written, so it counts only when it is seen twice.
            if entry == before and call.stage != Stage.IDLE and time.monotonic() > deadline + _GRACE_SECONDS:
                return
            before = entry
            time.sleep(_POLL_SECONDS)

    def _let_it_save(self) -> None:
        self._referee.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._referee.wait(_SAVING_SECONDS)

    def _sweep(self) -> None:
        while family := [each for each in psutil.Process().children(recursive=True) if _is_running(each)]:
            if not sum(map(_kill, family)):
                break
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._referee.pid, signal.SIGKILL)
        self._referee.wait()
        psutil.wait_procs(psutil.Process().children(), timeout=1)


def _is_running(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _kill(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        process.kill()
        return True
    return False


if __name__ == "__main__":
    sys.exit(_Keeper(Path(sys.argv[1]), int(sys.argv[2])).run())
