"""The time limit of a user's compiled bot, which plays inside our loops, where no referee can stand in between."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from typing import Any, TypeVar

import numpy as np

from citadels_agents.seats import BotError
from citadels_experiments._support.background import in_background

Result = TypeVar("Result")


def has_time_limit(bot: Any) -> bool:
    return hasattr(bot, "move_seconds") and hasattr(bot, "bot_name")


def watched(bots: Sequence[Any], games: np.ndarray, work: Callable[[], Result]) -> Result:
    """`work()`, in which these bots play. If the `games` stand still for longer than their limit, that is a BotError.

    Compiled code cannot be stopped, so its thread then runs on until the program ends.
    """
    if not bots:
        return work()
    seconds, names = max(bot.move_seconds for bot in bots), " or ".join(sorted({bot.bot_name for bot in bots}))
    future = in_background(work)
    seen, moved = None, time.monotonic()
    while not wait([future], timeout=min(seconds, 1.0) / 2).done:
        if (now := (games["number"].tolist(), games["state"]["tally"]["steps"].tolist())) != seen:
            seen, moved = now, time.monotonic()
        elif time.monotonic() - moved > seconds:
            raise BotError("timeout", f"took longer than the time limit of {seconds:g} s", bot=names)
    if error := future.exception():
        raise BotError.raised(error, names)
    return future.result()
