"""The folder of a server's saved games."""

import tempfile
from contextlib import suppress
from pathlib import Path

from citadels_experiments.errors import UserError
from citadels_experiments.play.match.save_file import PRIVATE_FOLDER

SAVED_GAMES = "game-*.json"


def prepare(folder: Path) -> None:
    """Make sure that games can be saved there, and that nobody else can read those of an earlier release."""
    try:
        folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"cannot save games in {folder}: {error.strerror}; choose another with --games") from None
    modes = dict.fromkeys(folder.glob(SAVED_GAMES), 0o600)
    if all(path in modes or path.name.startswith(".game-") for path in folder.iterdir()):
        modes[folder] = PRIVATE_FOLDER  # A folder that holds other things too may be meant for others.
    for path, mode in modes.items():
        with suppress(PermissionError):  # It is another user's, or its file system has no owners.
            path.chmod(mode)
