"""A study's folder."""

import os
from typing import Any

import pandas as pd

from citadels_env.common.files import user_path
from citadels_experiments.config_files.sweeps import axes
from citadels_experiments.errors import UserError
from citadels_experiments.runs import RunFolder
from citadels_experiments.runs.files import SUMMARY
from citadels_experiments.study.records import RECORD_FILE, RunRecord

SUMMARY_VERSION = 1


class StudyResults:
    """Opens the folder of a finished study. `summary` is the content of its summary.json."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = user_path(folder)
        if not (self.folder / SUMMARY).is_file():
            raise UserError(f"the study in {folder} has no {SUMMARY}; if it is unfinished, run it again to resume")
        keys = {"settings", "comparisons", "failures"}
        self.summary = RunFolder(folder).read_json(SUMMARY, SUMMARY_VERSION, keys)

    def __repr__(self) -> str:
        return f"StudyResults({str(self.folder)!r})"

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The `label`, `seed` and `cause` of each run that failed."""
        return list(self.summary["failures"])

    def settings(self) -> pd.DataFrame:
        """One row per setting and opponent, with a column for each key that the settings change."""
        return pd.DataFrame(
            {**_columns(setting), "opponent": opponent, **rate, "runs": len(rate["runs"]), **_nash_conv(setting)}
            for setting in self.summary["settings"]
            for opponent, rate in setting["win_rate"].items()
        )

    def runs(self) -> pd.DataFrame:
        """One row per run and opponent. `folder` is a bot. The CPU took `cpu_seconds` to train it."""
        rows, bots, games = [], self.summary["config"]["opponents"], self.summary["games"]
        for setting in self.summary["settings"]:
            for index, (seed, name) in enumerate(zip(setting["seeds"], setting["folders"], strict=True)):
                record = RunRecord.load(self.folder / name) if (self.folder / name / RECORD_FILE).exists() else None
                run = {"seed": seed, "folder": str(self.folder / name), "cpu_seconds": record and record.cpu_seconds}
                run |= {"nash_conv": setting["nash_conv"]["runs"][index]} if "nash_conv" in setting else {}
                for opponent, rate in setting["win_rate"].items():
                    test = record and record.test(bots[opponent], games)
                    figures = {"win_rate": rate["runs"][index], "test_seconds": test and test.cpu_seconds}
                    rows.append({**_columns(setting), **run, "opponent": opponent, **figures})
        return pd.DataFrame(rows)

    def curves(self) -> pd.DataFrame:
        """One row per setting, opponent and evaluation during training."""
        keys = ("samples", "mean", "ci_low", "ci_high")
        return pd.DataFrame(
            {"setting": setting["label"], "opponent": opponent, **dict(zip(keys, point, strict=True))}
            for setting in self.summary["settings"]
            for opponent, curve in setting["curves"].items()
            for point in zip(*(curve[key] for key in keys), strict=True)
        )

    def comparisons(self) -> pd.DataFrame:
        """One row per opponent and ordered pair of settings: the chance that a run of `a` beats one of `b`."""
        frame = pd.json_normalize(self.summary["comparisons"], sep="_")
        return frame.rename(columns=lambda name: name.removesuffix("_value").replace("_ci_", "_"))


def _nash_conv(setting: dict[str, Any]) -> dict[str, Any]:
    columns = {"nash_conv": "mean", "nash_conv_low": "ci_low", "nash_conv_high": "ci_high"}
    return {column: setting["nash_conv"][key] for column, key in columns.items() if "nash_conv" in setting}


def _columns(setting: dict[str, Any]) -> dict[str, Any]:
    return {"setting": setting["label"], **{".".join(path): value for path, value in axes(setting["set"])}}
