"""What the notebooks share: their size, a scratch folder, intervals and tables of results."""

import itertools
import os
import tempfile
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import norm

from citadels_experiments.stats.ratios import RatioSums
from citadels_experiments.tournament import Results, run_tournament

T = TypeVar("T")

_scratch = tempfile.TemporaryDirectory(prefix="citadels-notebook-")
_numbers = itertools.count()
plt.rcParams.update({"figure.dpi": 80, "figure.constrained_layout.use": True, "axes.spines.top": False})
plt.rcParams.update({"axes.spines.right": False})
pd.set_option("display.width", 160, "display.max_colwidth", 80)


def size(full: T, small: T) -> T:
    """`small` if CITADELS_SMALL_NOTEBOOKS is set, as it is in the tests. Results at that size mean nothing."""
    return small if os.environ.get("CITADELS_SMALL_NOTEBOOKS") else full


def new_folder() -> Path:
    """A new path in a temporary folder."""
    return Path(_scratch.name) / str(next(_numbers))


def tournament(**config: Any) -> Results:
    return run_tournament(config | {"replays": 0}, new_folder())


def ratio(y: Any, x: Any = 1) -> pd.Series:
    """sum(y) / sum(x) with its 95% interval. Each entry must be an independent unit, such as a deal."""
    interval = RatioSums(y, x).totals().mean()
    return pd.Series(interval, index=["value", "low", "high"], dtype=float)


def judged(effects: pd.DataFrame) -> pd.DataFrame:
    """Add `clear`: whether a row of `ratio`s still differs from 0 after Bonferroni's correction for all the rows."""
    error = (effects.high - effects.low) / 2 / norm.isf(0.025)
    return effects.assign(clear=effects.value.abs() > error * norm.isf(0.025 / effects.value.count()))


def worded(effects: pd.DataFrame, digits: int = 1, sign: str = "+") -> pd.Series:
    """Each row as "value ± reach of the 95% interval", with a star if it is `clear`."""

    def words(row: pd.Series) -> str:
        star = " *" if row.get("clear") else ""
        return f"{row.value:{sign}.{digits}f} ± {row.high - row.value:.{digits}f}{star}"

    return effects.apply(words, axis=1)


def spread(words: pd.Series, level: str) -> pd.DataFrame:
    """A table with one column for each value of this level of the index, with everything kept in its order."""
    rows, columns = words.index.droplevel(level).unique(), words.index.unique(level)
    return words.unstack(level).reindex(index=rows, columns=columns).fillna("")


def error_bars(axes: Axes, x: Any, effects: pd.DataFrame, **style: Any) -> None:
    axes.errorbar(x, effects.value, effects.high - effects.value, **{"marker": "o", "capsize": 2} | style)
