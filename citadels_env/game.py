"""One game, stepped from Python."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from citadels_env import positions
from citadels_env._tables import event_log
from citadels_env._tables.table import PublicFacts
from citadels_env.actions import Action, IllegalActionError, refusal, to_action
from citadels_env.common.names import DISTRICT_NAMES, TYPE_NAMES, whole_number
from citadels_env.engine import knowledge, payoffs, play
from citadels_env.engine.cards import DISTRICTS
from citadels_env.engine.rules import scoring
from citadels_env.engine.state import State
from citadels_env.events import Event
from citadels_env.options import GameOptions, check_seed
from citadels_env.render import text
from citadels_env.view import View

OUTCOME = payoffs.Outcome.dtype
"""The NumPy record of one finished game."""

SCORE_PARTS = tuple(part.name.lower() for part in scoring.Part)

_EVENTS = slice(State.offset("events"), None)


class Game(PublicFacts):
    """A game with all its secrets. Hand a bot `view(seat)`, never the game.

    The keywords are those of `GameOptions`. Without a seed, a fresh one is drawn.
    """

    start: dict[str, Any] | None
    """The position that the game was loaded from, if any."""

    replayable: bool
    """Whether seed, options, start and history reproduce it. A sampled world or a batch's copy has no such past."""

    def __init__(self, seed: int | None = None, **options: Any) -> None:
        checked, state = GameOptions.of(options), State()
        state.logging = True
        play.new_game(state, checked.setup, check_seed(seed))
        self._begin(state, checked)

    @classmethod
    def from_position(cls, position: Mapping[str, Any], seed: int | None = 0, **options: Any) -> Self:
        """The game at the position's moment. The seed decides what the position leaves open, unless it has `chance`."""
        return cls._loaded(positions.Loader(position, check_seed(seed), options).start())

    @classmethod
    def from_final_position(cls, position: Mapping[str, Any], **options: Any) -> Self:
        """A finished game, to be scored as it stands. `characters` are those of the last round, for the tie-break."""
        game = cls._loaded(positions.Loader(position, 0, options).finish())
        game.replayable = False
        return game

    @classmethod
    def from_record(cls, state: State, options: GameOptions, log: bytes = b"") -> Self:
        """A game that continues from the engine's record, which it takes over."""
        game = cls.__new__(cls)
        state.logging, state.event_count = True, 0
        game._begin(state, options)
        game._log += log
        game.replayable = False
        return game

    @classmethod
    def _loaded(cls, loader: positions.Loader) -> Self:
        game = cls.__new__(cls)
        game._begin(loader.state, loader.options)
        game.start, game._names = loader.position, loader.names
        return game

    def _begin(self, state: State, options: GameOptions) -> None:
        self._attach(state)
        self.options, self.start, self.replayable = options, None, True
        self._names: list[str | None] = [None] * options.players
        self._history: list[Action] = []
        self._log = bytearray(self._new_events[: state.event_count * event_log.EVENT_SIZE])
        self._seat_logs: dict[int, event_log.SeatLog] = {}

    def _attach(self, state: State) -> None:
        super()._attach(state)
        self._new_events = memoryview(state.data)[_EVENTS]

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_bytes", "_legal", "_new_events")}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _history=saved["_history"].copy(), _log=saved["_log"].copy(), _seat_logs={})
        self._attach(saved["_state"].copy())

    def __str__(self) -> str:
        return text.describe_table(self)

    def clone(self) -> Self:
        """An independent copy, which given the same actions goes the same way."""
        game = type(self).__new__(type(self))
        game.__setstate__(vars(self))
        return game

    def followed_by(self, state: State) -> Self:
        """The game one step on, where the engine has already played that step into a record."""
        events = memoryview(state.data)[_EVENTS][: state.event_count * event_log.EVENT_SIZE]
        return self.from_record(state, self.options, bytes(self._log) + events)

    def step(self, action: Any) -> None:
        """Play an action, given by number or name. An illegal one raises `IllegalActionError` and changes nothing."""
        known = action if type(action) is Action else to_action(action)
        count = play.ILLEGAL if known is None else play.try_action.unchecked(self._state, known)
        if count < 0:
            raise IllegalActionError(refusal(action, self.actor, self.legal_actions()))
        self._history.append(known)  # type: ignore[arg-type]
        if count:
            self._log += self._new_events[: count * event_log.EVENT_SIZE]

    def view(self, seat: int) -> "View[Game]":
        """A snapshot of what this seat may know."""
        seat = whole_number(seat, "seat", 0, self.players - 1)
        state = State()
        knowledge.write_view.unchecked(self._state, seat, state)
        return View(state, seat, self.options, self._seat_log(seat), Game.from_record)

    def _seat_log(self, seat: int) -> event_log.SeatLog:
        log = self._seat_logs.get(seat) or event_log.SeatLog()
        if log.size < len(self._log):
            log = self._seat_logs[seat] = event_log.SeatLog(event_log.censor(self._log[log.size :], seat), log)
        return log

    def events(self, seat: int | None = None, since: int = 0) -> list[Event]:
        """What has happened, from event number `since` on: with all secrets, or as one seat saw it."""
        return event_log.decode(self._log, self.cast_by_rank, since) if seat is None else self.view(seat).events(since)

    def position(self) -> dict[str, Any]:
        """The game as plain data, secrets and seed included. `from_position` gives the same game, with an empty log."""
        return positions.describe(self, self._state, self._names)

    @property
    def record(self) -> State:
        """The game as the engine holds it, secrets included."""
        return self._state

    @property
    def seed(self) -> int:
        return self._state.seed

    @property
    def history(self) -> list[Action]:
        """The actions played so far."""
        return self._history.copy()

    @property
    def scores(self) -> list[int]:
        """The final scores; before the end, the scores if the game stopped now."""
        return self.final_scores or [sum(lines.values()) for lines in self.score_lines()]

    def score_lines(self) -> list[dict[str, int]]:
        """For each seat, its points line by line. Each unique that adds points has a line of its own."""
        return [self._explain(seat)[0] for seat in range(self.players)]

    def haunted_quarter_type(self) -> str | None:
        """The type that the Haunted Quarter is scored as, if it is built."""
        owners = [seat for seat, city in enumerate(self.cities) if "haunted_quarter" in city]
        return self._explain(owners[0])[1] if owners else None

    def _explain(self, seat: int) -> tuple[dict[str, int], str]:
        parts, bonuses = np.zeros(scoring.PARTS, np.int64), np.zeros(DISTRICTS, np.int64)
        haunted = scoring.explain(self._state, seat, parts, bonuses)
        lines = {name: int(points) for name, points in zip(SCORE_PARTS, parts, strict=True) if name != "uniques"}
        return lines | {DISTRICT_NAMES[d]: int(bonuses[d]) for d in np.flatnonzero(bonuses)}, TYPE_NAMES[haunted]

    def outcome(self) -> np.void:
        """The finished game as one `OUTCOME` record."""
        if not self.is_over:
            raise ValueError("the game has no outcome yet: it is not over")
        record = payoffs.Outcome()
        payoffs.write_outcome(self._state, record)
        outcome: np.void = np.frombuffer(record.data, OUTCOME)[0]
        return outcome
