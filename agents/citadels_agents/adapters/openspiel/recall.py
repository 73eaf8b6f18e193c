"""A game together with all that each seat has seen and chosen in it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from citadels_env import ACTIONS, Action, Game, View


class _Log(NamedTuple):
    events: int
    text: str


class Play:
    """All luck after the deal is in the game's seed, so chance has no further move."""

    outcomes = ()

    def __init__(self, game: Game) -> None:
        self.game = game
        # By seat. A forced move is left out: it says nothing, and a tournament need not ask a bot for it.
        self.choices: list[tuple[int, ...]] = [()] * game.players
        self._logs: dict[int | None, _Log] = {}

    @classmethod
    def sampled(cls, view: View, choices: Sequence[int], seed: int) -> Self:
        """An invented game with this seat's information state. The others recall only the public events."""
        play = cls(view.sample_world(seed))
        play.choices[view.seat] = tuple(choices)
        return play

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """OpenSpiel clones a state by a deep copy of its attributes."""
        play = type(self)(self.game.clone())
        play.choices, play._logs = self.choices.copy(), self._logs.copy()
        return play

    def resampled(self, seat: int, seed: int) -> Self:
        """As `sampled`. A search samples one root many times, so its logs are put in words once and handed on."""
        view = self.game.view(seat)
        own, public = self._log(view, seat), self._log(view, None)
        play = self.sampled(view, self.choices[seat], seed)
        play._logs = {reader: own if reader == seat else public for reader in range(view.players)}
        return play

    @property
    def actor(self) -> int | None:
        return self.game.actor

    @property
    def legal(self) -> Sequence[Action]:
        return self.game.legal_actions()

    @property
    def winner(self) -> int | None:
        return self.game.winner

    def after(self, action: int) -> Self:
        """This same play, one action on."""
        seat, is_choice = self.game.actor, len(self.game.legal_actions()) > 1
        self.game.step(action)
        if is_choice and seat is not None:
            self.choices[seat] += (action,)
        return self

    def information_state(self, seat: int) -> str:
        """The log alone would not do: some choices make no event, and others lose their order."""
        view = self.game.view(seat)
        choices = ", ".join([str(ACTIONS[action]) for action in self.choices[seat]])
        return f"{self._log(view, seat).text}Your choices so far: {choices}\n{view}"

    def _log(self, view: View, reader: int | None) -> _Log:
        """The view's events in words, as its own seat saw them or, for None, as a spectator did."""
        log = self._logs.get(reader, _Log(0, ""))
        if news := view.events(log.events):
            text = "".join([f"{event.seen_by(None) if reader is None else event}\n" for event in news])
            log = self._logs[reader] = _Log(log.events + len(news), log.text + text)
        return log
