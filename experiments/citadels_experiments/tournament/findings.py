"""What a running tournament has found so far."""

from dataclasses import dataclass, field
from typing import Any

from citadels_experiments.stats.sequential import SequentialTest
from citadels_experiments.tournament.plan import TournamentPlan
from citadels_experiments.tournament.schedule import Matchup
from citadels_experiments.tournament.shards import MAX_FAULTS_KEPT, ShardResult
from citadels_experiments.tournament.tally import MatchupSums


@dataclass
class Findings:
    """All that is kept in memory of the shards so far."""

    plan: TournamentPlan
    tallies: dict[int, MatchupSums] = field(default_factory=dict)  # by matchup, as are the tests
    tests: dict[int, SequentialTest] = field(default_factory=dict)
    faults: list[dict[str, Any]] = field(default_factory=list)
    provenances: list[dict[str, Any]] = field(default_factory=list)

    def add(self, matchup: Matchup, result: ShardResult) -> None:
        if matchup.index in self.tallies:
            self.tallies[matchup.index] += result.tally
        else:
            self.tallies[matchup.index] = result.tally
        if matchup.duel and (wanted := self.plan.config.sequential):
            test = self.tests.setdefault(matchup.index, SequentialTest(wanted.margin, wanted.alpha, wanted.beta))
            test.add(result.tally.differences)
        self.faults = [*self.faults, *result.metadata["faults"]][:MAX_FAULTS_KEPT]
        if result.metadata["provenance"] not in self.provenances:
            self.provenances.append(result.metadata["provenance"])

    def is_settled(self, matchup: Matchup) -> bool:
        return matchup.index in self.tests and self.tests[matchup.index].verdict != "undecided"

    def notable_games(self) -> dict[int, str]:
        records = [tally.records for tally in self.tallies.values()]
        games = {-max(record[name] for record in records)[1]: name for name in records[0]}
        for game in range(min(self.plan.config.replays, self.tallies[0].sums["games"])):
            games.setdefault(game, "An ordinary game")
        return dict(list(games.items())[: self.plan.config.replays])
