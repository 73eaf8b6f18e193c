"""The progress bar of every long command."""

from typing import Self

from rich import progress
from rich.console import Console
from rich.text import Text

from citadels_experiments._support.text import printable

_COUNT = "{task.completed:,.0f}/{task.total:,.0f}"


class Progress:
    """A context manager. It shows nothing before `start`, or at all unless it is `shown`."""

    def __init__(self, shown: bool = True) -> None:
        self.shown = shown
        self._console = Console(stderr=True, quiet=not shown)
        self._bar: progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar and self.shown:
            self._bar.stop()

    def start(self, label: str, total: int, done: int = 0, stdout: bool = False, transient: bool = False) -> None:
        """Count from `done` to `total`, in place of any earlier bar. A `transient` one vanishes at its end."""
        self.__exit__()
        self._console = Console(stderr=not stdout, quiet=not self.shown)
        times = progress.TimeElapsedColumn(), progress.TimeRemainingColumn()
        self._bar = progress.Progress(
            *(label, progress.BarColumn(), _COUNT, *times, "{task.fields[note]}"),
            console=self._console,
            disable=not self.shown,
            transient=transient,
            refresh_per_second=2,
            speed_estimate_period=3600,
        )
        self._task = self._bar.add_task("", total=total, completed=done, note="")
        self._bar.start()

    def advance(self, count: int = 1) -> None:
        if self._bar:
            self._bar.advance(self._task, count)

    def update(self, done: int, note: str = "") -> None:
        if self._bar:
            self._bar.update(self._task, completed=done, note=note)

    def say(self, words: str, style: str = "") -> None:
        """Print a line above the bar."""
        self._console.print(Text(printable(words), style), soft_wrap=True)
