"""Where each part of an observation goes. `citadels_env/observations.py` says what each slice means."""

from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Code, Record, array_of, field
from citadels_env.engine.cards import DISTRICTS

Vector = Annotated[Any, array_of(np.float32)]
Mask = Annotated[Any, array_of(np.int8)]


class Slice(Code):
    DECISION = 0
    TABLE = 1
    SWITCHES = 2
    CAST = 3
    UNIQUES = 4
    TURN = 5
    PENDING = 6
    CALLED = 7
    CHARACTERS = 8
    FACE_UP = 9
    PACKS = 10
    GIVEN_UP = 11
    NAMED = 12
    MARKERS = 13
    HAND = 14
    IN_PLAY = 15
    SUBJECT = 16
    KNOWN_HELD = 17
    KNOWN_OUT = 18
    SEATS = 19
    CITY_TYPES = 20
    KNOWN_TYPES = 21
    REVEALED = 22
    CITIES = 23


class SecretSlice(Code):
    HANDS = 0
    CHARACTERS = 1
    MARKERS = 2
    NEXT_CARDS = 3


class SeatFact(Code):
    """The columns of the `seats` slice."""

    PRESENT = 0
    GOLD = 1
    HAND_SIZE = 2
    CITY_SIZE = 3
    CITY_COST = 4
    COMPLETED = 5
    CROWN = 6
    PICKED_FIRST = 7
    PROTECTED = 8
    HAS_TURN = 9
    DECIDES = 10
    INVOLVED = 11
    SWAPPED = 12


SEAT_FACTS = len(SeatFact)
NEXT_CARDS = 2


class Encoding(Record):
    """Where things go in one encoding."""

    universal: bool = field(np.bool_)
    ranks: int = field(np.uint8)
    districts: int = field(np.uint8)
    start: list[int] = field(np.uint16, len(Slice))
    secret_start: list[int] = field(np.uint16, len(SecretSlice))
    column: list[int] = field(np.uint8, DISTRICTS)  # [district] its place among this encoding's districts
