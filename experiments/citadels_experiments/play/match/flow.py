"""Whose move it is, the bots' moves, taking back a move that has only begun, and saving."""

import copy
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from citadels_agents.driving.seated_game import SeatedGame
from citadels_agents.seats import BotError
from citadels_env import Action, Game, Replay
from citadels_env.replays import rewound
from citadels_experiments.errors import UserError
from citadels_experiments.play.display.words import seat_names
from citadels_experiments.play.match.player import Player
from citadels_experiments.play.match.save_file import SaveFile
from citadels_experiments.play.match.saved_game import MatchSeats
from citadels_experiments.play.replay_files import SEATING_KEY

_SECONDS_BETWEEN_SAVES = 0.1  # Bots' moves are saved together, and always before anybody sees them.
_UNDONE = ("game", "names", "seating", "players", "unsaved", "_moves", "_begun")


class SaveError(UserError):
    """A change could not be saved, so it was not made."""


class Match(SeatedGame):
    """What a person does is saved, or else refused. Bots' moves that cannot be saved leave the reason in `unsaved`."""

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        seating: MatchSeats,
        players: Mapping[int, Player],
        file: SaveFile,
        notes: Mapping[int, Any] | None = None,
    ) -> None:
        super().__init__(rewound(game), {})
        self.names, self.seating, self.file = seat_names(names), seating, file
        self.players = dict(players)
        self.notes: dict[int, Any] = {}
        self.unsaved: str | None = None
        self._pause_at = 0.0
        self._moves = [0] * game.players
        self._begun: list[Game] = []  # the game before each choice of a move that has had no effect yet
        for step, action in enumerate(game.history):
            self._play(action)
            self.notes[step] = (notes or {}).get(step)

    @property
    def people(self) -> list[int]:
        return [seat for seat in range(self.game.players) if seat not in self.players]

    @property
    def tickets(self) -> list[int]:
        """For each seat, a number that changes whenever it moves or goes back, and never recurs."""
        return [moves + 2 * back for moves, back in zip(self._moves, self.seating.taken_back, strict=True)]

    @property
    def waits_for_bot(self) -> bool:
        return self.game.actor in self.players

    @property
    def can_go_back(self) -> bool:
        return bool(self._begun)

    def move(self, action: Action) -> None:
        """Play for the person who is to decide. The quick bots that follow move too, which spares a save."""
        with self.saving():
            self._play(action)
            with suppress(BotError):  # `play_bots` will meet it again.
                self._let_bots_play(seconds=0)

    def go_back(self) -> None:
        if not self._begun:
            raise UserError("There is no move under way. A finished move stands.")
        with self.saving():
            seat, self.game = self.actor, self._begun.pop()
            self._moves[seat] -= 1
            self.seating = self.seating.with_seat(seat, taken_back=self.seating.taken_back[seat] + 1)

    def play_bots(self) -> None:
        """Play the bots' moves for a moment. Call it for as long as the match `waits_for_bot`."""
        try:
            self._let_bots_play(_SECONDS_BETWEEN_SAVES)
        finally:
            self.save()

    def choose(self, seat: int) -> Action:
        action, note = self.players[seat].choose(self.game)
        self.notes[len(self.game.history)], self._begun = note or None, []
        self._moves[seat] += 1
        return action

    def is_paused(self) -> bool:
        player = self.players.get(self.actor)
        return not (player and player.is_quick) and time.monotonic() >= self._pause_at

    def replay(self) -> Replay:
        return Replay.from_game(self.game, self.names, self.notes)

    def save(self) -> None:
        try:
            self.file.recording.save(self.game, self.names, self.notes, {SEATING_KEY: self.seating.model_dump()})
            self.unsaved = None
        except OSError as error:
            self.unsaved = error.strerror or str(error)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Save what the block does to the game or the seats. If that fails, undo it and raise a `SaveError`."""
        before = {name: copy.copy(getattr(self, name)) for name in _UNDONE}
        yield
        self.save()
        if cause := self.unsaved:
            vars(self).update(before)
            raise SaveError(f"The game cannot be saved ({cause}), so that was not done.")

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

    def _let_bots_play(self, seconds: float) -> None:
        """Quick bots play on even when the time is up."""
        self.waited_for, self._pause_at = set(self.people), time.monotonic() + seconds
        self.play_on()

    def _play(self, action: Action) -> None:
        """A move can be taken back as far as its first real choice, for as long as nothing has come of it."""
        before, seat = self.game.clone(), self.actor
        self.game.step(action)
        self.notes.pop(len(before.history), None)
        self._moves[seat] += 1
        if self.game.actor != seat or self.game.record.event_count:
            self._begun = []
        elif self._begun or len(before.legal_actions()) > 1:
            self._begun.append(before)
