"""Whose move it is, the bots' moves, taking back a move that has only begun, and saving."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from citadels_env import Action, Game, Replay
from citadels_env.replays import Recording
from citadels_experiments._support.replay_files import SEATING_KEY
from citadels_experiments.errors import UserError
from citadels_experiments.play.display.words import seat_names
from citadels_experiments.play.match.player import Player
from citadels_experiments.play.match.saving import MatchSeats, SaveFile

_SECONDS_BETWEEN_SAVES = 0.1  # Quick bots' moves are saved together, and always before anybody sees them.


class Match:
    """Every method that moves also saves. One that cannot save leaves the reason in `unsaved`, and plays on."""

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        seating: MatchSeats,
        players: Mapping[int, Player],
        file: SaveFile,
        notes: Mapping[int, Any] | None = None,
    ) -> None:
        self.game, self.names, self.seating, self.file = game, seat_names(names), seating, file
        self.players = dict(players)
        self.people = [seat for seat in range(game.players) if seat not in players]
        self.tickets = list(seating.tickets)
        self.notes = dict(notes or {})
        self.unsaved: str | None = None
        self._recording = Recording(game, self.names)
        self._begun: list[Game] = []  # the game before each choice of a move that has had no effect yet

    @property
    def waits_for_bot(self) -> bool:
        return self.game.actor in self.players

    @property
    def can_go_back(self) -> bool:
        return bool(self._begun)

    def move(self, action: Action, chosen: bool = True) -> None:
        """Play for the person who is to decide. A move that was not `chosen` cannot be taken back."""
        before, seat = self.game.clone(), self._person()
        self.game.step(action)
        nothing_happened = self.game.actor == seat and not self.game.record.event_count
        self._begun = [*self._begun, before] if chosen and nothing_happened else []
        self.tickets[seat] += 1
        self.save()

    def go_back(self) -> None:
        if not self._begun:
            raise UserError("There is no move under way. A finished move stands.")
        self.tickets[self._person()] += 1
        self.game = self._begun.pop()
        self.save()

    def play_bots(self) -> None:
        """Play the bots' moves for a moment. Call it for as long as the match `waits_for_bot`."""
        until = time.monotonic() + _SECONDS_BETWEEN_SAVES
        try:
            while (seat := self.game.actor) is not None and seat in self.players and time.monotonic() < until:
                action, note = self.players[seat].choose(self.game)
                self.notes[len(self.game.history)] = note or None
                self.game.step(action)
        finally:
            self.save()

    def replay(self) -> Replay:
        return Replay.from_game(self.game, self.names, self.notes)

    def save(self) -> None:
        seating = self.seating.model_dump() | {"tickets": self.tickets}
        try:
            self._recording.save(self.file.target, self.game, self.notes, {SEATING_KEY: seating})
            self.unsaved = None
        except OSError as error:
            self.unsaved = error.strerror or str(error)

    def save_as(self, path: Path) -> None:
        """Save to this file now and from now on, or raise a UserError and keep the old one."""
        old = self.file
        self.file = old if os.path.realpath(path) == str(old.target) else SaveFile(path, is_new=True)
        self.save()
        kept, dropped = (old, self.file) if self.unsaved else (self.file, old)
        self.file = kept
        if dropped is not kept:
            dropped.close()
        if self.unsaved:
            raise UserError(f"cannot save to {path}: {self.unsaved}; choose another file")

    def _person(self) -> int:
        seat = self.game.actor
        assert seat is not None and seat in self.people
        return seat
