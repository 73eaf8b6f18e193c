"""A build hook that puts the commit into the wheel and the source archive, for results to name."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDER = "citadels_experiments/runs"


class RecordCommit(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source = runpy.run_path(f"{self.root}/experiments/{FOLDER}/commit.py")
        if version == "editable" or source["RECORD"].exists() or not (commit := source["commit"]()):
            return
        self._scratch = tempfile.TemporaryDirectory()
        record = Path(self._scratch.name, source["RECORD"].name)
        record.write_text(commit, "ascii")
        folder = FOLDER if self.target_name == "wheel" else f"experiments/{FOLDER}"
        build_data["force_include"][str(record)] = f"{folder}/{record.name}"
