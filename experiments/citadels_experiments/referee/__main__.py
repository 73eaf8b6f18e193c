"""The referee's process: it takes requests from its parent on standard input, and answers on standard output."""

import contextlib
import os
import pickle
import sys
import traceback
from collections.abc import Generator
from typing import Any

from citadels_agents.seats import BotError
from citadels_experiments.errors import RunError, UserError
from citadels_experiments.referee.guard import Guard


def serve(call_file: str) -> None:
    """A request is a function that takes the guard, with its other arguments. It may yield many answers."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a bot prints or reads must stay clear of the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.dont_write_bytecode = True  # Python would take it for current after a quick edit that keeps a file's size
    guard, printed = Guard(call_file), sys.stdout

    def send(is_last: bool, item: Any) -> None:
        with contextlib.suppress(OSError, ValueError):
            printed.flush()
        answers.write(pickle.dumps((is_last, item, guard.reads.news())))
        answers.flush()

    while requests.peek(1):
        content = pickle.load(requests)
        try:
            function, arguments = pickle.loads(content)
            result = function(guard, *arguments)
            if isinstance(result, Generator):
                for item in result:
                    send(False, item)
                result = None
        except (BotError, RunError, UserError) as error:
            result = error
        except Exception:
            result = RunError(f"the referee failed:\n{traceback.format_exc()}")
        send(True, result)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        serve(sys.argv[1])
    os._exit(0)  # a bot's threads must not hold the process
