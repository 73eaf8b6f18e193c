"""A saved game: an ordinary replay, whose first step notes who sits where."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from citadels_agents.model_files import DEFAULT_MODEL, FIRST_MODEL
from citadels_agents.specs import BotSpec
from citadels_env import Game, ReplayError
from citadels_experiments._support.replay_files import open_replay, seating_note
from citadels_experiments.config_files import Settings, check_config
from citadels_experiments.errors import UserError
from citadels_experiments.runs.output_folder import exclusive


class MatchSeats(Settings):
    """Who sits where. Each list goes by seat."""

    version: int = 2
    bots: list[str | None]
    """None for a person."""
    tickets: list[int]
    """How many moves each person has made or taken back."""
    link_hashes: list[str | None]
    """The SHA-256 of each person's link, at a table of `citadels serve`. A shared replay so gives no link away."""
    default_model: str = FIRST_MODEL
    """The shipped network of the bots that name none, so that a later default does not change the opponents."""
    networks: list[dict[str, str] | None] = Field(default_factory=list)
    """For the record: each bot's network, by name and hash."""

    @classmethod
    def of(cls, specs: Sequence[BotSpec | None], link_hashes: list[str | None] | None = None) -> Self:
        return cls(
            bots=[None if spec is None else str(spec) for spec in specs],
            tickets=[0] * len(specs),
            link_hashes=link_hashes or [None] * len(specs),
            default_model=next((spec.default_model for spec in specs if spec), DEFAULT_MODEL),
            networks=[None if spec is None else spec.network for spec in specs],
        )


class _SeatingV1(Settings):
    seat: int
    bots: list[str]
    """One for all the other seats, or one for each."""


@dataclass(frozen=True)
class SavedGame:
    game: Game
    names: tuple[str, ...]
    seating: MatchSeats
    notes: dict[int, Any]

    @classmethod
    def load(cls, path: Path) -> Self:
        replay = open_replay(path)
        if (note := seating_note(replay)) is None:
            raise UserError(f"{path} is a replay, but not a saved game; `citadels replay` shows it")
        seating = _read_seating(note, len(replay.names), str(path))
        try:
            game = replay.rerun()
        except ReplayError as error:
            raise UserError(f"{path} cannot be resumed: {error}") from None
        return cls(game, replay.names, seating, {step: frame.note for step, frame in enumerate(replay.frames[1:])})


def _read_seating(note: dict[str, Any], players: int, source: str) -> MatchSeats:
    if note.get("version", 1) == 1:
        old = check_config(note, _SeatingV1, source)
        bots = old.bots * (players - 1) if len(old.bots) == 1 else old.bots
        seats = [*bots[: old.seat], None, *bots[old.seat :]] if 0 <= old.seat < players else []
        seating = MatchSeats(bots=seats, tickets=[0] * players, link_hashes=[None] * players)
    else:
        seating = check_config(note, MatchSeats, source)
    if None not in seating.bots or any(
        len(part) != players for part in (seating.bots, seating.tickets, seating.link_hashes)
    ):
        raise UserError(f"{source}: its note of who sits where does not fit its {players} players")
    return seating


class SaveFile:
    """A file that this process alone may save a game to, until `close`."""

    def __init__(self, path: Path, is_new: bool) -> None:
        self.path, self.target = path, Path(os.path.realpath(path))
        self._held = ExitStack()
        lock = lock_of(self.target)
        try:
            lock.parent.mkdir(parents=True, exist_ok=True)
            self._held.enter_context(exclusive(lock, f"{path} is being played in another terminal or by a server"))
        except OSError as error:
            raise UserError(f"cannot save to {path}: {error.strerror}; choose another file") from None
        self._held.callback(_tidy_away, lock)
        if is_new and self.target.exists():
            self.close()
            raise UserError(f"{path} already exists; choose another name")

    def close(self) -> None:
        self._held.close()


def lock_of(path: Path) -> Path:
    return path.parent / f".{path.name}.lock"


def _tidy_away(lock: Path) -> None:
    with suppress(OSError):
        lock.unlink()
