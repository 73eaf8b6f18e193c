"""The errors that the `citadels` command reports as a plain message."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from citadels_env.common.files import readable_version


class UserError(ValueError):
    """A mistake in what the user typed or supplied. The command exits with status 2."""


class RunError(RuntimeError):
    """A run that began but could not finish, as on a full disk. The command exits with status 1."""


@contextmanager
def users_mistake(where: object = "") -> Iterator[None]:
    """Report a ValueError from this block as the user's, after the file, key or option that it is about."""
    try:
        yield
    except ValueError as error:
        raise UserError(f"{where}: {error}" if where else str(error)) from error.__cause__


def check_version(data: Mapping[str, Any], source: str, newest: int = 1) -> None:
    """Refuse stored data whose `version` is newer than this release reads. A missing version means 1."""
    with users_mistake(source):
        readable_version(data.get("version", 1), newest)
