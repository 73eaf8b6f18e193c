"""The win rate of a policy in one seat against copies of one opponent in the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import binomtest

from citadels_env.common.names import whole_number
from citadels_experiments.training.config import MAX_GAMES
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.seating import SeatedGames, Seating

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
) -> Evaluation:
    """Play `games` games, shared among the tables and seats. The policy samples its actions, as in training."""
    rng, games = np.random.default_rng(seed), whole_number(games, "games", 1, MAX_GAMES)
    rows = min(games, _ROWS)
    seated = SeatedGames(Seating.against(opponent, tables, rows), int(rng.integers(2**62)), encoding, reward="win")
    seats = seated.learns.argmax(axis=1)
    # Each row owes a fixed number of games. Stopping at a total would favour the games that end soonest.
    owed = games // rows + (np.arange(rows) < games % rows)
    par = float(owed @ (1 / seated.players)) / games
    wins = 0
    while owed.any():
        deciding = seated.learner_rows()
        seated.step(deciding, seated.ask(policy, deciding, rng) if len(deciding) else deciding, rng)
        counted = np.flatnonzero(seated.out.terminated & (owed > 0))
        wins += int(np.count_nonzero(seated.out.rewards[counted, seats[counted]] > 0))
        owed[counted] -= 1
    low, high = binomtest(wins, games).proportion_ci(method="wilson")
    return Evaluation(games, wins / games, float(low), float(high), par)
