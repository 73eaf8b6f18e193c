"""The file of a game in play, and the lock that keeps a second program from it."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from citadels_env.replays import Recording
from citadels_experiments.errors import UserError
from citadels_experiments.runs.output_folder import exclusive

PRIVATE_FOLDER = 0o700


class SaveFile:
    """A file that this process alone may save a game to, until `close`."""

    def __init__(self, path: Path, is_new: bool) -> None:
        self.path, self.target = path, Path(os.path.realpath(path))
        self.recording, self._held = Recording(self.target), ExitStack()
        lock = lock_of(self.target)
        try:
            lock.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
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
