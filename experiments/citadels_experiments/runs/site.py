"""What a run holds on one machine. A task carries the run's id, and finds the rest here, wherever it is sent."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from citadels_experiments.errors import RunError
from citadels_experiments.runs.inputs import Inputs

Held = TypeVar("Held")

_lock = threading.Lock()
_sites: dict[str, "Site"] = {}


class Site:
    def __init__(self) -> None:
        self.inputs = Inputs()  # what the run has read on this machine
        self._held: dict[Any, Any] = {}
        self._closed = False

    def held(self, kind: Callable[[Inputs], Held]) -> Held:
        """The run's one object of this kind, such as its referees. Its `close` is called when the run ends."""
        with _lock:
            self.require_open()
            if kind not in self._held:
                self._held[kind] = kind(self.inputs)
            return self._held[kind]

    def require_open(self) -> None:
        """A thread cannot be interrupted, so a long task calls this now and then."""
        if self._closed:
            raise RunError("the run was stopped")

    def close(self) -> None:
        with _lock:
            self._closed = True
        while self._held:
            self._held.popitem()[1].close()


def site_of(run: str) -> Site:
    with _lock:
        return _sites.setdefault(run, Site())


def close_site(run: str) -> None:
    """The closed site stays, so that a late task starts nothing."""
    site_of(run).close()
