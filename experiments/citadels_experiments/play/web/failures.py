"""Failures whose cause only the server's terminal may be told."""

import contextlib
import logging
from collections.abc import Iterator

from starlette.exceptions import HTTPException

from citadels_experiments._support.text import printable

_log = logging.getLogger(__name__)


def tell_terminal(subject: object, error: Exception) -> None:
    _log.warning("%s: %s", subject, printable(str(error)))


@contextlib.contextmanager
def kept_private(failure: str) -> Iterator[None]:
    """An error from a file or a bot may quote cards or paths."""
    try:
        yield
    except ValueError as error:
        tell_terminal(failure, error)
        raise HTTPException(423, f"{failure}. The server's terminal says why.") from None
