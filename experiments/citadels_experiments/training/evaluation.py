"""The win rate of a policy in one seat against copies of one opponent in the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import binomtest

from citadels_env.common.names import whole_number
from citadels_experiments.training.collector import Collector
from citadels_experiments.training.config import MAX_GAMES
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.seating import Seating

_ROWS = 256


@dataclass(frozen=True)
class Evaluation:
    """Every game has its own deal, so the games are independent and the 95% interval is Wilson's."""

    games: int
    win_rate: float
    ci_low: float
    ci_high: float
    par: float

    def __str__(self) -> str:
        interval = f"95% interval {self.ci_low:.1%} to {self.ci_high:.1%}"
        return f"{self.win_rate:.1%} of {self.games:,} games ({interval}; par {self.par:.1%})"


def evaluate(
    policy: Policy,
    opponent: Any,
    games: int,
    *,
    tables: Sequence[Mapping[str, Any]] = ({},),
    encoding: str = "universal",
    seed: int = 0,
    threads: int = 1,
) -> Evaluation:
    """Play `games` games, shared among the tables and seats. The policy samples its actions, as in training."""
    rng, games = np.random.default_rng(seed), whole_number(games, "games", 1, MAX_GAMES)
    collector = Collector(Seating.against(opponent, tables, min(games, _ROWS)), encoding=encoding, threads=threads)
    wins, shares = 0, 0.0
    for played in range(0, games, _ROWS):
        results = collector.results(policy, min(games - played, _ROWS), rng)
        wins += int(results["won"].sum())
        shares += float((1 / collector.plan.players[results["row"]]).sum())
    low, high = binomtest(wins, games).proportion_ci(method="wilson")
    return Evaluation(games, wins / games, float(low), float(high), shares / games)
