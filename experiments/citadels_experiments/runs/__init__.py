"""What every experiment shares: its folder, its inputs, its progress and its workers."""

from citadels_experiments.runs.files import DamagedError, RunFolder
from citadels_experiments.runs.run import Run

__all__ = ["DamagedError", "Run", "RunFolder"]
