"""One referee, as the process that started it sees it."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from citadels_agents.seats import BotError
from citadels_experiments.errors import UserError
from citadels_experiments.referee.calls import DISMISSED, ENTRY, Call, read_call
from citadels_experiments.referee.guard import timed_out
from citadels_experiments.runs.inputs import Inputs


class Died(Exception):
    """The referee ended during `call`, perhaps at its keeper's hand."""

    def __init__(self, status: int, call: Call, deadline: float) -> None:
        self.status, self.call, self.overran = status, call, time.monotonic() > deadline > 0

    def fault(self, seconds: float | None) -> BotError:
        """As the fault of a bot that had this long."""
        crashed = BotError("crashed", f"crashed its process (exit status {self.status})")
        return timed_out(seconds) if self.overran and seconds else crashed


class Child:
    """`inputs` is what its bots have read so far."""

    def __init__(self) -> None:
        with tempfile.NamedTemporaryFile(prefix="citadels-referee-", delete=False) as call_file:
            call_file.write(bytes(ENTRY.size + len(DISMISSED)))
        self._call_file, self.inputs = Path(call_file.name), Inputs()
        # One thread and fixed hashing, so that a bot computes the same whoever starts it, and with any workers.
        fixed = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        # Dask's workers set this, so that the C library gives freed memory back at once. That slows training.
        inherited = {name: value for name, value in os.environ.items() if name != "MALLOC_TRIM_THRESHOLD_"}
        self._keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", "citadels_experiments.referee.keeper", call_file.name, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OMP_NUM_THREADS": "1", **inherited, **fixed},
            # Ctrl-C is for the parent, and must not look like a bot's fault. The second line says so to Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def request(self, function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
        """What `function(guard, *arguments)` yields there, or the one value that it returns."""
        assert self._keeper.stdin and self._keeper.stdout
        try:
            content = pickle.dumps((function, arguments))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise UserError(f"a bot's parameters must be data that can be sent to another process: {error}") from None
        try:
            pickle.dump(content, self._keeper.stdin)
            self._keeper.stdin.flush()
            is_last = False
            while not is_last:
                is_last, item, news = pickle.load(self._keeper.stdout)
                self.inputs = news or self.inputs
                if not is_last:
                    yield item
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            status = self._keeper.wait()
            entry = self._call_file.read_bytes() if self._call_file.exists() else bytes(ENTRY.size)
            raise Died(status, *read_call(entry)) from None
        if isinstance(item, Exception):
            raise item
        if item is not None:
            yield item

    def ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return next(self.request(function, *arguments), None)

    def stop(self) -> None:
        """Have the keeper end the referee and all its processes. Any thread may call this."""
        with contextlib.suppress(FileNotFoundError), self._call_file.open("r+b") as file:
            file.seek(ENTRY.size)
            file.write(DISMISSED)

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError), self._keeper:
            self.stop()
        self._call_file.unlink(missing_ok=True)
