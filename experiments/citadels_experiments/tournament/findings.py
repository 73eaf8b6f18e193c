"""What a running tournament has found so far."""

import itertools
from collections import defaultdict
from typing import Any

import numpy as np

from citadels_experiments.stats.ratios import Floats
from citadels_experiments.stats.sequential import SequentialTest
from citadels_experiments.tournament.comparisons import Pair, Side
from citadels_experiments.tournament.config import Sequential
from citadels_experiments.tournament.plan import TournamentPlan
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.shards import MAX_FAULTS_KEPT, ShardResult
from citadels_experiments.tournament.tally import MatchupSums


class Duel:
    """The sequential test of one pair. It takes in a deal once both sides have played it."""

    def __init__(self, pair: Pair, wanted: Sequential) -> None:
        self.pair, self.test = pair, SequentialTest(wanted.margin, wanted.alpha, wanted.beta)
        self._waiting: dict[Side, Floats] = {side: np.zeros(0) for side in pair}  # win rates by deal

    @property
    def is_settled(self) -> bool:
        return self.test.verdict != "undecided"

    def add(self, matchup: Matchup, tally: MatchupSums) -> None:
        for side in self.pair:
            if side.matchup == matchup.index:
                self._waiting[side] = np.append(self._waiting[side], tally.win_rates[:, matchup.bots.index(side.bot)])
        a, b = self._waiting.values()
        deals = min(len(a), len(b))
        self.test.add(a[:deals] - b[:deals])
        self._waiting = {side: rates[deals:] for side, rates in self._waiting.items()}


class Findings:
    """All that is kept in memory of the shards so far."""

    def __init__(self, plan: TournamentPlan) -> None:
        self.plan = plan
        self.tallies: dict[int, MatchupSums] = {}  # by matchup, as are the duels
        self.duels: defaultdict[int, list[Duel]] = defaultdict(list)
        self.faults: list[dict[str, Any]] = []
        self.provenances: list[dict[str, Any]] = []
        if wanted := plan.config.sequential:
            for pair in plan.duels:
                duel = Duel(pair, wanted)
                for matchup in {pair.a.matchup, pair.b.matchup}:
                    self.duels[matchup].append(duel)

    def add(self, matchup: Matchup, result: ShardResult) -> None:
        if matchup.index in self.tallies:
            self.tallies[matchup.index] += result.tally
        else:
            self.tallies[matchup.index] = result.tally
        for duel in self.duels[matchup.index]:
            if not duel.is_settled:
                duel.add(matchup, result.tally)
        self.faults = [*self.faults, *result.metadata["faults"]][:MAX_FAULTS_KEPT]
        if result.metadata["provenance"] not in self.provenances:
            self.provenances.append(result.metadata["provenance"])

    def is_settled(self, matchup: Matchup) -> bool:
        return matchup.duel and all(duel.is_settled for duel in self.duels[matchup.index])

    def notable_games(self) -> dict[int, str]:
        """As many games as the config wants replays of, with why each was chosen."""
        wanted, records = self.plan.config.replays, [tally.records for tally in self.tallies.values()]
        games = {-max(record[name] for record in records)[1]: name for name in records[0]}
        played = (range(m.first_game, m.first_game + self.tallies[m.index].sums["games"]) for m in self.plan.matchups)
        for game in itertools.islice(itertools.chain(*played), wanted):
            games.setdefault(game, "An ordinary game")
        return dict(list(games.items())[:wanted])
