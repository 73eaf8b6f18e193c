"""Learning in the course of a game which model fits the rivals, from the characters that they turn out to hold."""

import numpy as np

from citadels_agents.champion.rollouts import Rival
from citadels_env import View
from citadels_env.engine.cards import FIRST_RANK, RANKS

_SURPRISE = 0.03  # added to each forecast, so that no one pick rules a model out
_DOUBT = 0.02  # nor does a whole game


class Reading:
    """One seat's belief in each `Rival`. Each round it takes a forecast of the draft, and later scores it."""

    def __init__(self) -> None:
        self.belief = np.full(len(Rival), 1 / len(Rival))
        self._forecast: np.ndarray | None = None  # [rival, seat, rank] the chance that the seat holds the rank
        self._since = 0  # the events before the forecast

    def expect(self, view: View, drafts: np.ndarray) -> None:
        """`drafts` [rival, world, seat] has the ranks held, as bits, in simulations of the draft under way."""
        self._forecast = (drafts[..., None] >> np.arange(RANKS) & 1).mean(axis=1)
        self._since += len(view.events(self._since))

    def review(self, view: View) -> None:
        """Score the forecast, once its round is over."""
        forecast, self._forecast = self._forecast, None
        if forecast is None:
            return
        for event in view.events(self._since):
            if event.kind == "round":
                break
            if event.kind == "reveal" and event.seat != view.seat and event.subject in view.cast:
                self.belief *= forecast[:, event.seat, FIRST_RANK + view.cast.index(event.subject)] + _SURPRISE
        self.belief = (1 - _DOUBT) * self.belief / self.belief.sum() + _DOUBT / len(Rival)

    def share_out(self, worlds: int, rng: np.random.Generator) -> list[tuple[Rival, int]]:
        """How many of the worlds each model gets, in proportion to the belief in it. Those with none are left out."""
        ends = np.floor(self.belief.cumsum()[:-1] * worlds + rng.random()).astype(int).tolist()
        counts = zip(Rival, [0, *ends], [*ends, worlds], strict=True)
        return [(rival, end - start) for rival, start, end in counts if end > start]
