"""What a referee is doing and until when it may, in a file that its keeper and its parent read."""

import enum
import struct
from typing import NamedTuple

ENTRY = struct.Struct("=qqqqd")  # a Call and its deadline on the monotonic clock
DISMISSED = b"!"  # after the entry, from the parent. A signal would not do: on Windows it ends the keeper outright.


class Stage(enum.IntEnum):
    IDLE = 0
    BUILD = 1  # `seat` is the bot's index in the job
    MOVE = 2
    BATCH = 3  # one call for many games
    LOOP = 4  # whole games in the compiled loop
    TASK = 5  # a function of ours, which gets time to save when it is stopped


class Call(NamedTuple):
    """Where a bot is being asked."""

    stage: int
    game: int = 0
    seat: int = 0
    step: int = 0


def read_call(content: bytes) -> tuple[Call, float]:
    """The call in progress, and its deadline."""
    *call, deadline = ENTRY.unpack_from(content)
    return Call(*call), deadline
