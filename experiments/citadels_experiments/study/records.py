"""What a study keeps of each run, in the run's folder: its learning curves and its final tests."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from citadels_agents.specs import BotSpec
from citadels_experiments.runs import DamagedError, RunFolder

RECORD_FILE = "study.json"
RECORD_VERSION = 1


class Test(BaseModel):
    opponent: str  # its description, so that its name in the study may change
    games: int
    win_rate: float
    par: float
    cpu_seconds: float | None = None
    inputs: dict[str, Any]  # what the opponent read


class RunRecord(BaseModel):
    version: int = RECORD_VERSION
    samples: int
    cpu_seconds: float | None  # of training; unknown if the run was resumed
    curves: dict[str, list[tuple[int, float]]]  # by opponent, the samples and win rate at each evaluation
    nash_conv: float | None = None  # of the finished model, if its table can be solved exactly
    nash_conv_curve: list[tuple[int, float]] = []
    tests: list[Test]
    inputs: dict[str, Any]  # what training read
    provenance: dict[str, Any]

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.model_validate(RunFolder(folder).read_json(RECORD_FILE, RECORD_VERSION))
        except ValidationError:
            raise DamagedError(folder / RECORD_FILE, "it is not a run's record") from None

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """None if it is missing or damaged, and so must be made from the run again."""
        try:
            return cls.load(folder)
        except DamagedError:
            return None

    def write(self, folder: Path) -> None:
        RunFolder(folder).write_json(RECORD_FILE, self.model_dump(mode="json"))

    def test(self, opponent: BotSpec | str, games: int) -> Test | None:
        return next((test for test in self.tests if (test.opponent, test.games) == (str(opponent), games)), None)
