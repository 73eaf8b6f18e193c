"""What a study shows while it goes."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from citadels_agents.model_files import MODEL_FILE
from citadels_agents.networks.model import MODEL_FORMAT
from citadels_experiments.reports.numbers import counted, percent
from citadels_experiments.runs.progress import Progress
from citadels_experiments.study.plan import Trial


class StudyProgress:
    """The bar counts samples. Those of a run under way are read from its latest saved model."""

    def __init__(self, bar: Progress, runs: Sequence[Trial], waiting: Iterable[Trial]) -> None:
        self._bar, self._runs = bar, len(runs)
        self._left = {run.folder: run.config.samples for run in waiting}
        self._total = sum(run.config.samples for run in runs)
        self._saved_at: dict[Path, int] = {}
        bar.start("Samples", self._total, self._total - sum(self._left.values()))
        self._say(f"{counted(len(runs), 'run')}, of which {len(runs) - len(self._left):,} finished earlier.")

    def look_at(self, running: Iterable[Trial]) -> None:
        for run in running:
            with suppress(OSError, ValueError):  # nothing is saved yet
                saved_at = (run.folder / MODEL_FILE).stat().st_mtime_ns
                if saved_at != self._saved_at.get(run.folder):
                    samples = MODEL_FORMAT.read(run.folder / MODEL_FILE)[0]["origin"]["samples"]
                    self._saved_at[run.folder], self._left[run.folder] = saved_at, max(run.config.samples - samples, 0)
        self._draw()

    def finished(self, run: Trial, win_rates: Mapping[str, float], nash_conv: float | None) -> None:
        wins = "wins " + ", ".join(f"{percent(rate)} against {name}" for name, rate in win_rates.items())
        self._end(run, wins if nash_conv is None else f"NashConv {nash_conv:.3f}; {wins}")

    def failed(self, run: Trial, cause: str) -> None:
        self._end(run, f"failed: {cause.splitlines()[0]}", "yellow")

    def _end(self, run: Trial, words: str, style: str = "") -> None:
        del self._left[run.folder]
        self._say(f"[{self._runs - len(self._left)}/{self._runs}] {run}: {words}", style)

    def _say(self, words: str, style: str = "") -> None:
        self._bar.say(words, style)
        self._draw()

    def _draw(self) -> None:
        runs = f"{self._runs - len(self._left)}/{self._runs} runs"
        self._bar.update(self._total - sum(self._left.values()), runs)
