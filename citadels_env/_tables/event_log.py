"""The engine's log, which is bytes, as events."""

from collections.abc import Mapping

import numpy as np

from citadels_env.common.piles import unpack_pile
from citadels_env.compiling import bits
from citadels_env.engine import state
from citadels_env.engine.codes import Happening
from citadels_env.events import SUBJECT_NAMES, Event

EVENT_SIZE = state.EventRecord.dtype.itemsize
_KINDS = tuple(kind.name.lower() for kind in Happening)


class SeatLog:
    """The events that a seat has seen. It never changes: a longer one links to it, so that a view copies no history."""

    __slots__ = ("_earlier", "_latest", "size")

    def __init__(self, latest: bytes = b"", earlier: "SeatLog | None" = None) -> None:
        self._latest, self._earlier = latest, earlier
        self.size: int = len(latest) + (earlier.size if earlier else 0)

    def __reduce__(self) -> tuple[type["SeatLog"], tuple[bytes]]:
        return SeatLog, (self.since(0),)

    def since(self, event: int) -> bytes:
        """The log from this event on."""
        start = range(0, self.size, EVENT_SIZE)[event:].start
        parts: list[bytes] = []
        log: SeatLog | None = self
        while log and log.size > start:
            parts.append(log._latest[start - log.size :])
            log = log._earlier
        return b"".join(reversed(parts))


def censor(log: bytes | bytearray, seat: int) -> bytes:
    """The engine's events without the secrets that this seat did not see."""
    copy = bytearray(log)
    events = np.frombuffer(copy, state.EventRecord.dtype)
    events["audience"] &= 1 << seat
    hidden = events["audience"] == 0
    np.frombuffer(copy, np.uint8).reshape(-1, EVENT_SIZE)[hidden, state.EventRecord.offset("secret_ranks") :] = 0
    return bytes(copy)


def decode(log: bytes | bytearray, cast: Mapping[int, str], since: int = 0) -> list[Event]:
    """The engine's events from number `since` on."""

    def characters(ranks: int) -> tuple[str, ...]:
        return tuple(cast[rank] for rank in bits(ranks))

    events = []
    for row in np.frombuffer(log[since * EVENT_SIZE :], state.EventRecord.dtype).tolist():
        number, seat, other, subject, amount, ranks, audience, secret_ranks, (kinds, spares, _) = row
        kind = _KINDS[number]
        events.append(
            Event(
                kind,
                None if seat == state.NOBODY else seat,
                None if other == state.NOBODY else other,
                SUBJECT_NAMES[kind][subject] if kind in SUBJECT_NAMES else None,
                amount,
                characters(ranks),
                (*characters(secret_ranks), *unpack_pile(kinds, spares)),
                tuple(bits(audience & state.EVERYONE)),
            )
        )
    return events
