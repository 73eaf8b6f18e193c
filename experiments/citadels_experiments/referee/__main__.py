"""The referee's process: it takes requests from its parent on standard input, and answers on standard output."""

import contextlib
import os
import pickle
import sys
import traceback
from typing import Any, BinaryIO

from citadels_experiments.errors import RunError, UserError
from citadels_experiments.referee.guard import Guard


def serve(journal: str) -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    # Whatever a bot prints or reads must stay clear of the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    guard = Guard(journal)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            function, job, arguments = pickle.load(requests)
            ending: Exception | None = None
            try:
                for item in function(job, guard, *arguments):
                    _send(answers, (True, item))
            except UserError as error:
                ending = error
            except Exception:
                ending = RunError(f"the referee failed:\n{traceback.format_exc()}")
            guard.rest()
            sys.stdout.flush()
            _send(answers, (False, ending))


def _send(answers: BinaryIO, message: Any) -> None:
    content = memoryview(pickle.dumps(message))
    while content:
        content = content[answers.write(content) :]


if __name__ == "__main__":
    try:
        serve(sys.argv[1])
    finally:
        with contextlib.suppress(OSError):  # a parent that was killed cannot tidy up
            os.unlink(sys.argv[1])
