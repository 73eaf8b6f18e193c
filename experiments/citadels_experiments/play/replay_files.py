"""Opening a replay that a user has named."""

from pathlib import Path
from typing import Any

from citadels_env import GameOptions, Replay, ReplayError
from citadels_experiments.errors import UserError
from citadels_experiments.runs.files import check_file

SEATING_KEY = "play"


def open_replay(path: Path) -> Replay:
    try:
        check_file(path)
        return Replay.load(path)
    except OSError as error:
        raise UserError(f"{path}: cannot read it: {error.strerror}") from None
    except ReplayError as error:
        raise UserError(str(error)) from None


def options_of(replay: Replay) -> GameOptions:
    """Its options or, if this release does not know them, the printed rules for its table."""
    try:
        return GameOptions.of(replay.options)
    except (ValueError, TypeError):
        return GameOptions(players=len(replay.names))


def seating_note(replay: Replay) -> dict[str, Any] | None:
    """Who sits where, if `citadels play` or `citadels serve` saved this replay."""
    note = replay.frames[0].note
    return note[SEATING_KEY] if isinstance(note, dict) and isinstance(note.get(SEATING_KEY), dict) else None
