"""What is printed on the cards."""

from collections.abc import Iterable

import numpy as np

from citadels_env.compiling import Code


def mask_of(members: Iterable[int]) -> int:
    """The set of some cards, seats or ranks, as bits."""
    return sum({1 << int(member) for member in members})


class DistrictType(Code):
    NOBLE = 0
    RELIGIOUS = 1
    TRADE = 2
    MILITARY = 3
    UNIQUE = 4


class District(Code):
    """Basic districts come first. The Secret Vault, which never stands in a city, comes last."""

    MANOR = 0
    CASTLE = 1
    PALACE = 2
    TEMPLE = 3
    CHURCH = 4
    MONASTERY = 5
    CATHEDRAL = 6
    TAVERN = 7
    MARKET = 8
    TRADING_POST = 9
    DOCKS = 10
    HARBOR = 11
    TOWN_HALL = 12
    WATCHTOWER = 13
    PRISON = 14
    BARRACKS = 15
    FORTRESS = 16
    ARMORY = 17
    BASILICA = 18
    CAPITOL = 19
    DRAGON_GATE = 20
    FACTORY = 21
    FRAMEWORK = 22
    GOLD_MINE = 23
    GREAT_WALL = 24
    HAUNTED_QUARTER = 25
    IMPERIAL_TREASURY = 26
    IVORY_TOWER = 27
    KEEP = 28
    LABORATORY = 29
    LIBRARY = 30
    MAP_ROOM = 31
    MONUMENT = 32
    MUSEUM = 33
    NECROPOLIS = 34
    OBSERVATORY = 35
    PARK = 36
    POOR_HOUSE = 37
    QUARRY = 38
    SCHOOL_OF_MAGIC = 39
    SMITHY = 40
    STABLES = 41
    STATUE = 42
    THEATER = 43
    THIEVES_DEN = 44
    WISHING_WELL = 45
    SECRET_VAULT = 46


class Character(Code):
    ASSASSIN = 0
    WITCH = 1
    MAGISTRATE = 2
    THIEF = 3
    SPY = 4
    BLACKMAILER = 5
    MAGICIAN = 6
    WIZARD = 7
    SEER = 8
    KING = 9
    EMPEROR = 10
    PATRICIAN = 11
    BISHOP = 12
    ABBOT = 13
    CARDINAL = 14
    MERCHANT = 15
    ALCHEMIST = 16
    TRADER = 17
    ARCHITECT = 18
    NAVIGATOR = 19
    SCHOLAR = 20
    WARLORD = 21
    DIPLOMAT = 22
    MARSHAL = 23
    QUEEN = 24
    ARTIST = 25
    TAX_COLLECTOR = 26


TYPES = len(DistrictType)
DISTRICTS = len(District)
CHARACTERS = len(Character)

# "None" is a number past the end, never -1, which would pass a bounds check.
NO_TYPE = TYPES
NO_DISTRICT = DISTRICTS
NO_CHARACTER = CHARACTERS

NO_RANK = 0
FIRST_RANK = 1
CROWN_RANK = 4
MILITARY_RANK = 8
LAST_RANK = 9
RANKS = LAST_RANK + 1  # the length of an array indexed by rank

_DISTRICTS = {  # type, cost, copies
    District.MANOR: (DistrictType.NOBLE, 3, 5),
    District.CASTLE: (DistrictType.NOBLE, 4, 4),
    District.PALACE: (DistrictType.NOBLE, 5, 3),
    District.TEMPLE: (DistrictType.RELIGIOUS, 1, 3),
    District.CHURCH: (DistrictType.RELIGIOUS, 2, 3),
    District.MONASTERY: (DistrictType.RELIGIOUS, 3, 3),
    District.CATHEDRAL: (DistrictType.RELIGIOUS, 5, 2),
    District.TAVERN: (DistrictType.TRADE, 1, 5),
    District.MARKET: (DistrictType.TRADE, 2, 4),
    District.TRADING_POST: (DistrictType.TRADE, 2, 3),
    District.DOCKS: (DistrictType.TRADE, 3, 3),
    District.HARBOR: (DistrictType.TRADE, 4, 3),
    District.TOWN_HALL: (DistrictType.TRADE, 5, 2),
    District.WATCHTOWER: (DistrictType.MILITARY, 1, 3),
    District.PRISON: (DistrictType.MILITARY, 2, 3),
    District.BARRACKS: (DistrictType.MILITARY, 3, 3),
    District.FORTRESS: (DistrictType.MILITARY, 5, 2),
    District.ARMORY: (DistrictType.UNIQUE, 3, 1),
    District.BASILICA: (DistrictType.UNIQUE, 4, 1),
    District.CAPITOL: (DistrictType.UNIQUE, 5, 1),
    District.DRAGON_GATE: (DistrictType.UNIQUE, 6, 1),
    District.FACTORY: (DistrictType.UNIQUE, 5, 1),
    District.FRAMEWORK: (DistrictType.UNIQUE, 3, 1),
    District.GOLD_MINE: (DistrictType.UNIQUE, 6, 1),
    District.GREAT_WALL: (DistrictType.UNIQUE, 6, 1),
    District.HAUNTED_QUARTER: (DistrictType.UNIQUE, 2, 1),
    District.IMPERIAL_TREASURY: (DistrictType.UNIQUE, 5, 1),
    District.IVORY_TOWER: (DistrictType.UNIQUE, 5, 1),
    District.KEEP: (DistrictType.UNIQUE, 3, 1),
    District.LABORATORY: (DistrictType.UNIQUE, 5, 1),
    District.LIBRARY: (DistrictType.UNIQUE, 6, 1),
    District.MAP_ROOM: (DistrictType.UNIQUE, 5, 1),
    District.MONUMENT: (DistrictType.UNIQUE, 4, 1),
    District.MUSEUM: (DistrictType.UNIQUE, 4, 1),
    District.NECROPOLIS: (DistrictType.UNIQUE, 5, 1),
    District.OBSERVATORY: (DistrictType.UNIQUE, 4, 1),
    District.PARK: (DistrictType.UNIQUE, 6, 1),
    District.POOR_HOUSE: (DistrictType.UNIQUE, 4, 1),
    District.QUARRY: (DistrictType.UNIQUE, 5, 1),
    District.SCHOOL_OF_MAGIC: (DistrictType.UNIQUE, 6, 1),
    District.SMITHY: (DistrictType.UNIQUE, 5, 1),
    District.STABLES: (DistrictType.UNIQUE, 2, 1),
    District.STATUE: (DistrictType.UNIQUE, 3, 1),
    District.THEATER: (DistrictType.UNIQUE, 6, 1),
    District.THIEVES_DEN: (DistrictType.UNIQUE, 6, 1),
    District.WISHING_WELL: (DistrictType.UNIQUE, 5, 1),
    District.SECRET_VAULT: (DistrictType.UNIQUE, 0, 1),
}

_CHARACTERS = {  # rank, income type, building limit
    Character.ASSASSIN: (1, NO_TYPE, 1),
    Character.WITCH: (1, NO_TYPE, 0),
    Character.MAGISTRATE: (1, NO_TYPE, 1),
    Character.THIEF: (2, NO_TYPE, 1),
    Character.SPY: (2, NO_TYPE, 1),
    Character.BLACKMAILER: (2, NO_TYPE, 1),
    Character.MAGICIAN: (3, NO_TYPE, 1),
    Character.WIZARD: (3, NO_TYPE, 1),
    Character.SEER: (3, NO_TYPE, 2),
    Character.KING: (4, DistrictType.NOBLE, 1),
    Character.EMPEROR: (4, DistrictType.NOBLE, 1),
    Character.PATRICIAN: (4, DistrictType.NOBLE, 1),
    Character.BISHOP: (5, DistrictType.RELIGIOUS, 1),
    Character.ABBOT: (5, DistrictType.RELIGIOUS, 1),
    Character.CARDINAL: (5, DistrictType.RELIGIOUS, 1),
    Character.MERCHANT: (6, DistrictType.TRADE, 1),
    Character.ALCHEMIST: (6, NO_TYPE, 1),
    Character.TRADER: (6, DistrictType.TRADE, 1),
    Character.ARCHITECT: (7, NO_TYPE, 3),
    Character.NAVIGATOR: (7, NO_TYPE, 0),
    Character.SCHOLAR: (7, NO_TYPE, 2),
    Character.WARLORD: (8, DistrictType.MILITARY, 1),
    Character.DIPLOMAT: (8, DistrictType.MILITARY, 1),
    Character.MARSHAL: (8, DistrictType.MILITARY, 1),
    Character.QUEEN: (9, NO_TYPE, 1),
    Character.ARTIST: (9, NO_TYPE, 1),
    Character.TAX_COLLECTOR: (9, NO_TYPE, 1),
}

TYPE, COST, COPIES = np.array([_DISTRICTS[district] for district in District], np.int64).T.copy()
RANK, INCOME_TYPE, BUILD_LIMIT = np.array([_CHARACTERS[character] for character in Character], np.int64).T.copy()

# Sets of cards, as bits.
OF_TYPE = np.array([mask_of(d for d in District if TYPE[d] == kind) for kind in range(TYPES + 1)], np.int64)
OF_RANK = np.array([mask_of(c for c in Character if RANK[c] == rank) for rank in range(RANKS)], np.int64)
ALL_UNIQUES = int(OF_TYPE[DistrictType.UNIQUE])
ALL_BASICS = mask_of(District) & ~ALL_UNIQUES

BASICS = ALL_BASICS.bit_count()
UNIQUES_IN_PLAY = 14
DECK_SIZE = int(COPIES[:BASICS].sum()) + UNIQUES_IN_PLAY
