"""Learning in the course of a game which model fits each rival, from the characters that it turns out to hold."""

from collections.abc import Sequence

import numpy as np

from citadels_agents.champion.past import PastRound, past_rounds
from citadels_agents.champion.policies import PolicyModel
from citadels_agents.champion.worlds import likelihoods, rivals_picks, sample_drafts
from citadels_env import GameOptions, View
from citadels_env.bot_api import MAX_SEATS

_DRAFTS = 64  # for judging a round's picks
_ALIKE = 0.9  # at a table of one kind of player, the share of the seats that is sure to be of that kind
_LEAST = 0.003  # a model's evidence, against the best one's: no game rules a model out


class Belief:
    """Rivals tend to be alike, so a table is taken to be mostly of one model, or else mixed."""

    evidence: np.ndarray
    """[seat, model] how well the model foretold the seat's picks, against the best one."""
    table: View | None
    """As it stood at this round's draft. A pick is judged on that, whatever has been built or gained since."""
    _viewer: tuple[int, GameOptions] | None  # of the last view that was read
    _log: bytes
    _round: int
    _since: int  # the events before that round

    def __init__(self, models: Sequence[PolicyModel]) -> None:
        self._models, prior = models, np.full(len(models), 1 / len(models))
        self._tables = np.vstack([_ALIKE * np.eye(len(models)) + (1 - _ALIKE) * prior, prior])  # [table, model]
        self._table_prior = np.append(prior, 1 / 3)
        self._start_over(None)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """[count, seat] the number of a model."""
        joint = self._tables[:, None] * self.evidence  # [table, seat, model]
        weights = self._table_prior * joint.sum(axis=2).prod(axis=1)
        cumulative = joint.cumsum(axis=2)[rng.choice(len(weights), count, p=weights / weights.sum())]
        return (cumulative > rng.random((count, MAX_SEATS, 1)) * cumulative[:, :, -1:]).argmax(axis=2)

    def see(self, view: View) -> None:
        """Weigh the picks of every finished round in the view's log. The result depends on that view alone."""
        if (view.seat, view.options) != self._viewer or not view.log.startswith(self._log):
            self._start_over((view.seat, view.options))
        if view.round == self._round or not view.record.now.drafted:
            return
        events = view.events(self._since)
        *finished, current = past_rounds(view, events)
        for past in finished if len(self._models) > 1 else ():
            self._weigh(past, self.table if self.table and past.start["round"] == self._round else past.table(view))
        self.table, self._log, self._round = current.table(view), view.log, view.round
        self._since += len(events) - len(current.events)

    def _weigh(self, past: PastRound, table: View) -> None:
        if (ended := past.shown(table)) is not None:
            rng = np.random.default_rng(table.round)
            drafts, slots = sample_drafts(table, ended, _DRAFTS, rng), rivals_picks(table, ended.now.slots)
            self.evidence[: table.players] *= likelihoods(table, drafts, slots, self._models, rng).mean(axis=0)
            self.evidence = np.maximum(self.evidence / self.evidence.max(axis=1, keepdims=True), _LEAST)

    def _start_over(self, viewer: tuple[int, GameOptions] | None) -> None:
        self.evidence = np.ones((MAX_SEATS, len(self._models)))
        self.table, self._viewer, self._log, self._round, self._since = None, viewer, b"", 0, 0
