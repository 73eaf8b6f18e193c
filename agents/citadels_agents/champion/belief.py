"""Learning in the course of a game which model fits each rival, from the characters that it turns out to hold."""

from collections.abc import Sequence

import numpy as np

from citadels_agents.champion.policies import PolicyModel
from citadels_agents.champion.worlds import likelihoods, rivals_picks, sample_drafts
from citadels_env import View
from citadels_env.bot_api import FIRST_RANK, LAST_RANK, MAX_SEATS, State

_DRAFTS = 64  # for judging a round's picks
_ALIKE = 0.9  # at a table of one kind of player, the share of the seats that is sure to be of that kind
_LEAST = 0.003  # a model's evidence, against the best one's: no game rules a model out


class Belief:
    """Rivals tend to be alike, so a table is taken to be mostly of one model, or else mixed."""

    def __init__(self, models: Sequence[PolicyModel], prior: Sequence[float]) -> None:
        self._models = models
        self._tables = np.vstack(
            [_ALIKE * np.eye(len(models)) + (1 - _ALIKE) * np.array(prior), prior]
        )  # [table, model]
        self._table_prior = np.append(prior, 1 / 3)
        self.evidence = np.ones((MAX_SEATS, len(models)))
        self._at_pick: View | None = None
        self._since = 0  # the events before that pick

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """[count, seat] the number of a model."""
        joint = self._tables[:, None] * self.evidence  # [table, seat, model]
        weights = self._table_prior * joint.sum(axis=2).prod(axis=1)
        cumulative = joint.cumsum(axis=2)[rng.choice(len(weights), count, p=weights / weights.sum())]
        return (cumulative > rng.random((count, MAX_SEATS, 1)) * cumulative[:, :, -1:]).argmax(axis=2)

    def see(self, view: View, rng: np.random.Generator) -> None:
        """Call at each decision. A round's picks are judged at the next round's first."""
        earlier = self._at_pick
        if earlier is not None and view.round != earlier.round:
            self._at_pick = None
            if view.round < earlier.round or (view.seat, view.options) != (earlier.seat, earlier.options):
                self.evidence[:], self._since = 1, 0
            elif (ended := self._with_reveals(earlier, view)) is not None:
                drafts, slots = sample_drafts(earlier, ended, _DRAFTS, rng), rivals_picks(earlier, ended.now.slots)
                self.evidence[: view.players] *= likelihoods(earlier, drafts, slots, self._models, rng).mean(axis=0)
                self.evidence = np.maximum(self.evidence / self.evidence.max(axis=1, keepdims=True), _LEAST)
        if view.decision == "pick" and len(self._models) > 1:
            self._at_pick = view
            self._since += len(view.events(self._since))

    def _with_reveals(self, earlier: View, view: View) -> State | None:
        """The earlier view's record, with what the rest of its round showed. None if that does not give the picks."""
        ended = earlier.record.copy()
        ended.now.slot, ended.now.called = ended.now.slots, LAST_RANK
        for event in view.events(self._since):
            if event.kind == "theater":
                break
            if event.kind == "round":
                return ended if event.amount == earlier.round + 1 else None
            if event.kind == "reveal" and event.seat is not None:
                ended.now.revealed[event.seat] |= 1 << FIRST_RANK + view.cast.index(str(event.subject))
            elif event.kind == "kill":
                ended.now.killed = FIRST_RANK + view.cast.index(str(event.subject))
        return None
