"""A record's fields as plain Python values. Reading them through NumPy takes ten times as long."""

import math
import struct
from typing import Any

import numpy as np

from citadels_env.common.piles import unpack_pile
from citadels_env.engine.state import State


class _Fields:
    """A window on a record's bytes. An array is a flat sequence, and a nested record another window."""

    __slots__ = ("data", "start")

    def __init__(self, data: bytearray, start: int = 0) -> None:
        self.data, self.start = data, start


def _fields_of(dtype: np.dtype) -> Any:
    readers = {name: _reader(kind, offset) for name, (kind, offset, *_) in (dtype.fields or {}).items()}
    return type("Fields", (_Fields,), {"__slots__": (), **readers})


def _reader(kind: np.dtype, offset: int) -> property:
    if not kind.base.names:
        unpack = struct.Struct(f"{math.prod(kind.shape)}{kind.base.char}").unpack_from
        if kind.shape:
            return property(lambda fields: unpack(fields.data, fields.start + offset))
        return property(lambda fields: unpack(fields.data, fields.start + offset)[0])
    nested, offsets = _fields_of(kind.base), range(offset, offset + kind.itemsize, kind.base.itemsize)
    if kind.shape:
        return property(lambda fields: [nested(fields.data, fields.start + each) for each in offsets])
    return property(lambda fields: nested(fields.data, fields.start + offset))


StateFields = _fields_of(State.dtype)
"""Takes a state's `data`, and has the attributes of a `State`."""


def cards_in(pile: Any) -> list[str]:
    return unpack_pile(pile.kinds, pile.spares)
