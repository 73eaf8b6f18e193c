"""The action table. Numbers are permanent: a new action goes at the end."""

from collections.abc import Iterable

import numpy as np

from citadels_env.engine.cards import CHARACTERS, LAST_RANK, RANK, Character, District, DistrictType

MAX_SEATS = 8

NAMES: list[str] = []
_arguments: list[int] = []


def _add(name: str, argument: int = 0) -> int:
    NAMES.append(name)
    _arguments.append(argument)
    return len(NAMES) - 1


def _add_run(verb: str, cards: Iterable[Character | District | DistrictType]) -> int:
    """One action per card, so that `first + card` is the card's action. Returns the first."""
    return min(_add(f"{verb} {card.name.lower()}", card) for card in cards)


def _add_some(verb: str, characters: Iterable[Character]) -> np.ndarray:
    """One action for each of these characters. Returns the action numbers by character."""
    numbers = np.zeros(CHARACTERS, np.int64)
    for character in characters:
        numbers[character] = _add(f"{verb} {character.name.lower()}", character)
    return numbers


_IN_CITIES = [district for district in District if district != District.SECRET_VAULT]
_AT_TWO_SEATS = [c for c in Character if RANK[c] != LAST_RANK and c != Character.EMPEROR]
_NAMERS = {Character.ASSASSIN, Character.WITCH, Character.MAGISTRATE, Character.THIEF, Character.BLACKMAILER}
_PASSIVE = {
    Character.KING,
    Character.PATRICIAN,
    Character.BISHOP,
    Character.CARDINAL,
    Character.ALCHEMIST,
    Character.TRADER,
}

PICK = _add_run("pick", Character)
DISCARD = _add_some("discard", _AT_TWO_SEATS)
GATHER_GOLD = _add("gather gold")
GATHER_CARDS = _add("gather cards")
TAKE_INCOME = _add("take income")
NAME = _add_run("name", Character)
USE = _add_some("use", (c for c in Character if c not in _NAMERS | _PASSIVE))
USE_ARMORY = _add("use armory")
USE_LABORATORY = _add("use laboratory")
USE_MUSEUM = _add("use museum")
USE_SMITHY = _add("use smithy")
BUILD = _add_run("build", _IN_CITIES)
END_TURN = _add("end turn")
SEAT = min(_add(f"seat +{offset}", offset) for offset in range(MAX_SEATS))
CHOOSE = _add_run("choose", District)
TARGET = _add_run("target", _IN_CITIES)
TARGET_BEAUTIFIED = _add_run("target beautified", _IN_CITIES)
NAME_TYPE = _add_run("type", DistrictType)
TAKE_GOLD = _add("take gold")
TAKE_CARDS = _add("take cards")
PAY_GOLD = _add("pay gold")
PAY_FRAMEWORK = _add("pay framework")
PAY_DISTRICT = _add("pay district")
PAY_CARDS = _add("pay cards")
BORROW = _add("borrow")
BRIBE = _add("bribe")
REFUSE = _add("refuse")
REVEAL_THREAT = _add("reveal threat")
CONFISCATE = _add("confiscate")
DONE = _add("done")
PASS = _add("pass")

ACTION_COUNT = len(NAMES)

ARGUMENT = np.array(_arguments, np.int64)
"""[action] the character, district, type or seat offset that the action names."""
