"""What each number of the sparse encoding stands for.

A part is a table of numbers, and a value past the end of an axis counts as its last. Models store the parts by name
and shape, so parts may be added or grow. The meaning of a number that exists must stay as it is.
"""

from functools import partial
from typing import Annotated, Any

import numpy as np

from citadels_env.compiling import Code, Ints, array_of, jit
from citadels_env.engine.actions import ACTION_COUNT, MAX_SEATS
from citadels_env.engine.cards import CHARACTERS, DISTRICTS, RANKS, TYPES
from citadels_env.engine.codes import Decision, Switch

LENGTH = 384  # of the list. Four players fill up to about 120 places, and eight about 200
STANDINGS = 6  # the observer, its four strongest rivals in order, and all the others
LEAD = 16  # added to a difference in points

Numbers = Annotated[Any, array_of(np.int16)]
Part = tuple[int, int, int]  # the first number, rows, columns
Parts = dict[str, tuple[Part, tuple[str, str]]]
"""By name, with the meanings of the row and of the column. `docs/observations.md` explains their terms."""

PARTS: Parts = {}


class Whereabouts(Code):
    """Where a character is, as far as the observer can tell."""

    OUT = 0
    MINE = 1
    MINE_SHOWN = 2
    SHOWN = 3
    ON_OFFER = 4
    GONE_BEFORE = 5  # it was missing from the observer's first pack
    PASSED_ON = 6
    UNKNOWN = 7


def count_of(parts: Parts) -> int:
    return 1 + sum(rows * columns for (_, rows, columns), _ in parts.values())  # 0 is padding


def add_part(parts: Parts, name: str, rows: int, columns: int, row: str, column: str) -> Part:
    parts[name] = (count_of(parts), rows, columns), (row, column)
    return parts[name][0]


_part = partial(add_part, PARTS)

DECISION = _part("decision", len(Decision), 2, "The decision pending", "1 if it is the observer's")
PLAYERS = _part("players", 1, MAX_SEATS + 1, "", "Players")
ROUND = _part("round", 1, 16, "", "The round")
ROUNDS_LEFT = _part("rounds_left", 1, 3, "", "Rounds left after this one, if under 3")
SWITCH = _part("switch", 1, len(Switch), "", "A rule switch that is on")
SUPPLY = _part("supply", 3, 8, "Tax pot; cards under the Museum; deck, if under 8", "Amount")
RACE = _part("race", 8, 8, "Districts the observer lacks", "The fewest a rival lacks")
MARGIN = _part("margin", 4, 2 * LEAD + 1, "The fewest districts anybody lacks", "The observer's lead + 16")
CHARACTER = _part("character", CHARACTERS, len(Whereabouts), "A character of the cast", "Whereabouts")
MARK = _part("mark", 7, RANKS, "Killed; bewitched; robbed; warrant; maybe signed; threat; maybe real", "Rank")
OWN_MARK = _part("own_mark", 1, 7, "", "Such a mark on the observer")
ACTING = _part("acting", CHARACTERS, 5, "The acting character", "Gathered + 2 x used its ability; 4 for a rival")
TURN = _part("turn", 7, 7, "Builds left; gold spent; ability uses; income; paid; resumed; districts used", "Amount")
PENDING = _part("pending", 5, 8, "Price; choices left; gold declared; cards declared; cards set aside", "Amount")
SUBJECT = _part("subject", TYPES, 8, "Type of the district being paid for or wanted", "Cost")

HAND_UNIQUE = _part("hand_unique", 1, DISTRICTS, "", "A unique district in hand")
HAND_CARD = _part("hand_card", 2 * TYPES, 8, "A usable card: 2 x type + new to the city", "Price")
HAND_SHORT = _part("hand_short", 8, 6, "A usable card's price", "Gold lacking")
HAND_USE = _part("hand_use", 2, 7, "Usable cards; other cards", "Count")
AFFORDS = _part("affords", 2, 9, "Now; after gathering gold", "Reach")
TYPES_IN_REACH = _part("types_in_reach", TYPES + 1, TYPES + 1, "Types in the city", "Types the hand adds")

GOLD = _part("gold", STANDINGS, 14, "Standing", "Gold")
HAND_SIZE = _part("hand_size", STANDINGS, 9, "Standing", "Cards in hand")
MISSING = _part("missing", STANDINGS, 9, "Standing", "Districts lacking")
POINTS = _part("points", STANDINGS, 16, "Standing", "Points // 3")
AHEAD = _part("ahead", STANDINGS, 2 * LEAD + 1, "Standing", "Lead over the observer + 16")
TYPES_HELD = _part("types_held", STANDINGS, 2**TYPES, "Standing", "The city's types, as bits")
INCOME = _part("income", STANDINGS * 4, 4, "4 x standing + type", "Such districts beyond the first")
FINISH = _part("finish", STANDINGS * 6, 8, "6 x standing + 2 x (lacking - 1) + has a card", "Gold, if lacking 1 to 3")
PLACE = _part("place", STANDINGS, 2 * MAX_SEATS, "Standing", "Place in the draft, + 8 if before the observer")
OFFSET = _part("offset", STANDINGS, MAX_SEATS, "Standing", "Seats to the observer's left")
SHOWN = _part("shown", STANDINGS, RANKS, "Standing", "A rank shown; 0 while one is hidden")
ROLE = _part("role", STANDINGS, 8, "Standing", "Crown; immune; turn; involved; owed; first; swapped; partner")
CHEAPEST = _part("cheapest", STANDINGS, 5, "Standing", "Cost of the cheapest district")
CITY_UNIQUE = _part("city_unique", 3, DISTRICTS, "Standing, up to 2", "A unique district built")
KNOWN_CARD = _part("known_card", STANDINGS, 8, "Standing", "Cost of a card known to be held")

FEATURES = count_of(PARTS)
"""Smaller numbers describe the game. The others are tokens: an `action`, and after it facts about that action."""

ACTION = _part("action", 1, ACTION_COUNT, "", "The action")
PICK_INCOME = _part("pick_income", RANKS, 6, "A pick's rank", "Its income for the observer")
PICK_DENIES = _part("pick_denies", 2, 6, "The strongest rival; the best later picker", "Its income for them")
PICK_GOLD = _part("pick_gold", RANKS, 8, "A pick's rank", "The observer's gold")
PICK_REACH = _part("pick_reach", 4, 9, "A pick's building limit", "Reach after income")
NAME_WHERE = _part("name_where", len(Whereabouts), 4, "A named character's whereabouts", "Seats that may hold it")
NAME_HOLDER = _part("name_holder", 4, 6, "A possible holder's standing", "Its income for them")
NAME_GOLD = _part("name_gold", 2, 8, "The richest possible holder; their mean", "Gold")
CARD_PRICE = _part("card_price", 4, 8, "Use", "Price")
CARD_TYPE = _part("card_type", 4 * TYPES, 4, "5 x use + type", "The observer's districts of that type")
CARD_ADDS = _part("card_adds", 4, TYPES, "Use, if the type is new", "Types held")
CARD_SPARE = _part("card_spare", 4, 12, "Use", "Gold after paying + 5")
CARD_IDLE = _part("card_idle", 4, 2, "Use", "Not usable; the hand has another")
BUILD_END = _part("build_end", 3, 17, "Districts lacking after a build, if under 3", "The lead then + 8")
TARGET_HURTS = _part("target_hurts", 8, TYPES + 1, "A target's points", "The owner's types, if it would lose one")
SEAT_STANDING = _part("seat_standing", STANDINGS, 2, "A named seat's standing", "1 if it has a hidden character")
SEAT_FACT = _part("seat_fact", 5, 10, "Its gold; cards; districts lacking; cheapest cost; draft place", "Amount")
SEAT_AHEAD = _part("seat_ahead", 1, LEAD + 1, "", "Its lead over the observer // 2 + 8")
GAIN = _part("gain", 9, 9, "Reach before gathering gold or taking income", "Reach after")

SIZE = count_of(PARTS)
"""Every number is below this."""


@jit
def put(out: Ints, n: int, part: Part, row: int, column: int, holds: bool = True) -> int:
    """Append a fact to a list of `n`, if it holds, and return the new length. A branch would be mispredicted.

    The fact is noted as its column, the part's last column and the row's first number. `number_of` does the rest,
    which costs less for a whole list at once.
    """
    first, rows, columns = part
    out[n] = (column << 32) + ((columns - 1) << 16) + first + min(row, rows - 1) * columns
    return n + holds


@jit
def number_of(note: int) -> int:
    return (note & 0xFFFF) + max(0, min(note >> 32, note >> 16 & 0xFFFF))
