"""Figures over several matchups at once, as the plain data of summary.json."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from citadels_experiments.stats.pairing import Share, by_group, pooled
from citadels_experiments.stats.ratios import Floats, Interval, Totals
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.tally import MatchupSums

Parts = Sequence[tuple[Matchup, MatchupSums]]


def totals(key: str, parts: Parts, bots: Sequence[str] = ()) -> Totals:
    """One of the tallies' ratios over these matchups. A ratio that runs over bots is put in the order of `bots`."""
    return pooled(*_shares(key, parts, bots))


def groups(key: str, parts: Parts, bots: Sequence[str] = ()) -> Floats:
    """Likewise, but as [y or x, group of deals, ...]."""
    return by_group(*_shares(key, parts, bots))


def sum_by_bot(key: str, parts: Parts, bots: Sequence[str]) -> np.ndarray:
    """One of the tallies' [bot, ...] sums."""
    total = np.zeros((len(bots), *parts[0][1].sums[key].shape[1:]))
    for matchup, tally in parts:
        total[_places(matchup, bots)] += tally.sums[key]
    return total


def counts(parts: Parts) -> dict[str, int]:
    deals: Counter[int] = Counter()  # by set of deals, the most that any matchup played
    for matchup, tally in parts:
        deals |= {matchup.deal_set: tally.sums["games"] // matchup.rotations}
    return {
        "games": sum(tally.sums["games"] for _, tally in parts),
        "deals": deals.total(),
        "truncated": sum(tally.sums["truncated"] for _, tally in parts),
        "forfeits": int(sum(tally.sums["forfeits"].sum() for _, tally in parts)),
    }


def entry(interval: Interval, index: Any = (), digits: int = 6) -> dict[str, float | None]:
    values = (float(bound[index]) for bound in interval)
    rounded = (round(value, digits) if math.isfinite(value) else None for value in values)
    return dict(zip(("value", "ci_low", "ci_high"), rounded, strict=True))


def histogram(counts: Counter[int]) -> dict[str, int]:
    return {str(value): counts[value] for value in sorted(counts)}


def nonzero(values: np.ndarray) -> list[int]:
    return np.flatnonzero(values).tolist()


def _shares(key: str, parts: Parts, bots: Sequence[str]) -> tuple[list[Share], tuple[int, ...]]:
    shape = parts[0][1].ratios[key].groups.shape[2:]
    shares = [
        Share(tally.ratios[key], matchup.deal_set, np.ix_(*[_places(matchup, bots)] * len(shape)) if bots else ())
        for matchup, tally in parts
    ]
    return shares, (len(bots),) * len(shape) if bots else shape


def _places(matchup: Matchup, bots: Sequence[str]) -> list[int]:
    return [bots.index(name) for name in matchup.bots]
