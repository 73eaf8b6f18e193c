"""The layout of observation vectors. `engine/encoding/` and `engine/sparse/` write them."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from citadels_env.common.names import DISTRICT_NAMES, lookup
from citadels_env.engine import encoding as engine
from citadels_env.engine.actions import ACTION_COUNT, MAX_SEATS
from citadels_env.engine.cards import BASICS, CHARACTERS, DISTRICTS, LAST_RANK, TYPES
from citadels_env.engine.codes import Decision, Switch
from citadels_env.engine.sparse import layout as sparse
from citadels_env.engine.sparse import write_sparse
from citadels_env.engine.sparse.v2 import layout as sparse_v2
from citadels_env.engine.sparse.v2 import write_sparse_v2
from citadels_env.engine.state import State
from citadels_env.options import RANDOM, GameOptions

SPARSE_ENCODINGS = ("sparse", "sparse_v2")
"""Each has all the parts of the one before."""
ENCODINGS = ("universal", "compact", *SPARSE_ENCODINGS)

# Name: (shape, meaning). "seats" counts leftwards from the observer, and "ranks" starts at rank 1.
SLICES: dict[str, tuple[tuple[int | str, ...], str]] = {
    "decision": ((len(Decision),), "The kind of decision pending, whoever must make it."),
    "table": (
        (7,),
        "Players / 8; soft round; 1 / (1 + rounds left to the cap); a city is completed; deck size / 68; "
        "soft tax pot; soft count of cards under the Museum.",
    ),
    "switches": ((len(Switch),), "The rule switches that are on."),
    "cast": (("characters",), "The characters in the cast. Empty in `compact`."),
    "uniques": (("uniques",), "The unique districts in the game. Empty in `compact`."),
    "turn": (
        (10,),
        "In the turn under way: gathered; took income; soft ability uses; soft builds against the limit; "
        "paid for a build; soft gold spent on builds; taken over by the Witch; used Laboratory, Museum, Smithy.",
    ),
    "pending": (
        (6,),
        "In the move under way, all soft but the last: price to pay; choices left; the Abbot's declared gold, "
        "and cards; cards drawn or set aside; the Diplomat's target is beautified.",
    ),
    "called": (("ranks",), "The rank called last. Zero during the draft."),
    "characters": (("ranks",), "The observer's characters."),
    "face_up": (("ranks",), "The face-up discards."),
    "packs": ((2, "ranks"), "The packs that the observer saw at its first and second pick of this round."),
    "given_up": ((2, "ranks"), "What the observer discarded face down, and what it lost in a Theater swap."),
    "named": ((3, "ranks"), "The killed, the bewitched and the robbed."),
    "markers": (
        (4, "ranks"),
        "Warrants; those that may be signed, for all that the observer knows; unsettled threats; those that may "
        "be real. Includes the observer's own choices so far while it places them.",
    ),
    "hand": (("districts",), "The observer's hand, as levels."),
    "in_play": (("districts",), "Cards drawn or set aside in the move under way, as far as the observer knows them."),
    "subject": (("districts",), "The district being paid for, or the one that the Diplomat wants."),
    "known_held": (("districts",), "Cards known to be in the other hands, all together, as levels."),
    "known_out": (("districts",), "Cards known to be in the deck or under the Museum, as levels."),
    "seats": (
        ("seats", engine.SEAT_FACTS),
        "Present; soft gold; soft hand size; city size / 10; city cost / 50; completed (first 1, later 0.5); "
        "crown; picked first; Bishop's immunity; has the turn; must decide; involved in the move under way "
        "(0.5 if the Seer owes it a card later); took part in the Theater's swap.",
    ),
    "city_types": (("seats", TYPES), "Districts of each printed type in the city / 4."),
    "known_types": (("seats", TYPES), "Cards of each type known to be in the hand / 4."),
    "revealed": (("seats", "ranks"), "The characters shown this round."),
    "cities": (("seats", "districts"), "The city, as levels, plus 1 / 64 for each beautified copy."),
}
SECRET_SLICES: dict[str, tuple[tuple[int | str, ...], str]] = {
    "hands": (("seats", "districts"), "Every hand, as levels."),
    "characters": (("seats", "ranks"), "Every seat's characters."),
    "markers": ((2, "ranks"), "The signed warrant and the real threat."),
    "next_cards": ((engine.NEXT_CARDS, "districts"), "The top cards of the deck."),
}


@dataclass(frozen=True)
class Layout:
    """Where each named part lies in a vector: `vector[slices[name]].reshape(shapes[name])`.

    A soft count n is n / (n + h) for a small constant h. A level is 0 for no copy of a card, 0.5 for one, and
    0.1 more for each further copy. Ratios stop at 1.

    A sparse observation is a list of `size` numbers, padded with 0. Its slices are the ranges of those numbers.
    """

    size: int
    slices: dict[str, slice]
    shapes: dict[str, tuple[int, ...]]
    districts: tuple[str, ...]
    """The district in each column of a slice of districts."""


def _lay_out(parts: dict[str, Any], sizes: dict[Any, int], districts: tuple[str, ...]) -> Layout:
    shapes = {name: tuple(sizes.get(size, size) for size in shape) for name, (shape, _) in parts.items()}
    slices, start = {}, 0
    for name, shape in shapes.items():
        slices[name] = slice(start, start + math.prod(shape))
        start = slices[name].stop
    return Layout(start, slices, shapes, districts)


class Encoder:
    """Writes one encoding."""

    dtype: Any = np.float32
    highest = 1  # of an observation's values
    sparse_version = 0

    def __init__(self, universal: bool, seats: int, ranks: int, districts: tuple[str, ...]) -> None:
        sizes = {"seats": seats, "ranks": ranks, "districts": len(districts)}
        sizes |= {"characters": CHARACTERS * universal, "uniques": (DISTRICTS - BASICS) * universal}
        self.layout = _lay_out(SLICES, sizes, districts)
        self.secret_layout = _lay_out(SECRET_SLICES, sizes, districts)
        self.record = record = engine.Encoding()
        record.universal, record.ranks, record.districts = universal, ranks, len(districts)
        record.start = [self.layout.slices[part.name.lower()].start for part in engine.Slice]
        record.secret_start = [self.secret_layout.slices[part.name.lower()].start for part in engine.SecretSlice]
        for column, district in enumerate(districts):
            record.column[DISTRICT_NAMES.index(district)] = column

    def observation(self, state: State, seat: int) -> np.ndarray:
        out = np.empty(self.layout.size, np.float32)
        engine.write_observation.unchecked(state, seat, self.record, out)
        return out

    def secrets(self, state: State, seat: int) -> np.ndarray:
        out = np.empty(self.secret_layout.size, np.float32)
        engine.write_secrets.unchecked(state, seat, self.record, out)
        return out


class SparseEncoder(Encoder):
    """Its secrets are those of `universal`."""

    dtype = np.int16

    def __init__(self, version: int, described: sparse.Parts, write: Any) -> None:
        super().__init__(True, MAX_SEATS, LAST_RANK, DISTRICT_NAMES)
        self.sparse_version, self.highest, self._write = version, sparse.count_of(described) - 1, write
        parts = {name: part for name, (part, _) in described.items()}
        slices = {name: slice(first, first + rows * columns) for name, (first, rows, columns) in parts.items()}
        self.layout = Layout(sparse.LENGTH, slices, {name: part[1:] for name, part in parts.items()}, DISTRICT_NAMES)

    def observation(self, state: State, seat: int) -> np.ndarray:
        out = np.empty(sparse.LENGTH, np.int16)
        self._write.unchecked(state, seat, out)
        return out


_FOR_ANY_TABLE = {
    "universal": Encoder(True, MAX_SEATS, LAST_RANK, DISTRICT_NAMES),
    "sparse": SparseEncoder(1, sparse.PARTS, write_sparse),
    "sparse_v2": SparseEncoder(2, sparse_v2.PARTS, write_sparse_v2),
}


@lru_cache(maxsize=256)
def encoder_for(encoding: str, options: GameOptions) -> Encoder:
    if (encoding := lookup(encoding, ENCODINGS, "encoding")) in _FOR_ANY_TABLE:
        return _FOR_ANY_TABLE[encoding]
    if RANDOM in (options.cast, options.uniques):
        raise ValueError("the compact encoding needs a fixed cast and fixed uniques; use encoding='universal'")
    uniques = sorted(options.fixed_uniques, key=DISTRICT_NAMES.index)
    ranks = LAST_RANK if options.uses_rank9 else LAST_RANK - 1
    return Encoder(False, options.players, ranks, (*DISTRICT_NAMES[:BASICS], *uniques))


def observation_layout(encoding: str = "universal", **options: Any) -> Layout:
    """The layout of an encoding. Only `compact` depends on the game options."""
    return encoder_for(encoding, GameOptions.of(options)).layout


def action_mask(state: State, seat: int) -> np.ndarray:
    mask = np.empty(ACTION_COUNT, np.int8)
    engine.write_mask.unchecked(state, seat, mask)
    return mask
