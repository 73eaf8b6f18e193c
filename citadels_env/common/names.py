"""Names and numbers as people type them, turned into the engine's, and back."""

import difflib
import operator
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from citadels_env.engine.cards import Character, District, DistrictType

CHARACTER_NAMES = tuple(character.name.lower() for character in Character)
DISTRICT_NAMES = tuple(district.name.lower() for district in District)
TYPE_NAMES = tuple(kind.name.lower() for kind in DistrictType)

_LONGEST_SLIP = 200  # Comparing long texts takes quadratic time.
_THOUSANDS = re.compile(r"\s*[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*")
_BRITISH = {"harbour": "harbor", "theatre": "theater", "armoury": "armory"}


def title(card: str) -> str:
    """A card's name as it is written in a sentence."""
    return card.replace("_", " ").title().replace(" Of ", " of ").replace("Thieves", "Thieves'")


def letters(text: str) -> str:
    """A name without its case, spacing and punctuation. A point between digits stays, as `1.5` is not `15`."""
    plain = re.sub(r"(?!(?<=\d)\.\d)[\W_]", "", unicodedata.normalize("NFKC", text).casefold())
    return _BRITISH.get(plain, plain)


def find_name(word: str, names: Iterable[str]) -> str | None:
    """Among names that users chose, and that may be alike: this very one, or else the only one with its letters."""
    names = list(names)
    if word in names:
        return word
    matches = [name for name in names if letters(name) == letters(word) != ""]
    return matches[0] if len(matches) == 1 else None


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` may be a slip for."""
    by_letters = {letters(name): name for name in choices}
    return next(map(by_letters.get, difflib.get_close_matches(letters(word[:_LONGEST_SLIP]), by_letters, n=1)), None)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """That question and a space, or nothing."""
    return f"Did you mean {guess!r}? " if (guess := nearest(word, choices)) else ""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence or two that give the nearest valid spelling of `word`, and all the choices."""
    names = list(choices)
    return f"{did_you_mean(word, names)}The choices are: {', '.join(names) or 'none'}."


def lookup(text: object, valid: Iterable[str], what: str) -> str:
    """The valid name that `text` spells, whatever its case, spacing and punctuation."""
    valid = tuple(valid)
    if type(text) is str and text in valid:
        return text
    by_letters, word = {letters(name): name for name in valid}, text if isinstance(text, str) else ""
    if letters(word) in by_letters:
        return by_letters[letters(word)]
    raise ValueError(f"unknown {what} {text!r}. {suggest(word, by_letters.values())}")


def known_keys(mapping: object, valid: Iterable[str], what: str) -> dict[str, Any]:
    """A mapping with its keys looked up. An unknown or repeated key is an error."""
    if not isinstance(mapping, Mapping):
        raise ValueError(f"expected a mapping of each {what} to its value, not {mapping!r}")
    valid, result = tuple(valid), {}
    for key, value in mapping.items():
        name = lookup(key, valid, what)
        if name in result:
            raise ValueError(f"the {what} {name!r} is given twice")
        result[name] = value
    return result


def name_list(names: object, valid: Iterable[str], what: str) -> list[str]:
    """A list of names, each looked up."""
    if isinstance(names, str | bytes | Mapping) or not isinstance(names, Iterable):
        raise ValueError(f"expected a list of {what} names, not {names!r}")
    valid = tuple(valid)
    return [name if isinstance(name, str) and name in valid else lookup(name, valid, what) for name in names]


class PointedNumber(float):
    """A fraction that prints as it was typed, since in much of the world `10.000` is ten thousand."""

    def __repr__(self) -> str:
        return f"{self:.3f}"


def typed_fraction(text: str) -> float:
    return PointedNumber(text) if _THOUSANDS.fullmatch(text) else float(text)


def two_readings(value: object) -> str | None:
    """Why this value, if it is like `10.000`, cannot stand where a whole number is wanted."""
    if not isinstance(value, PointedNumber | str) or not _THOUSANDS.fullmatch(text := str(value).strip()):
        return None
    small, large = float(text.replace(",", ".")), re.sub("[.,]", "", text)
    return f"{text} can be read as {small:g} or as {large}; write a whole number with digits alone"


def whole_number(value: Any, what: str, least: int, most: int | None = None) -> int:
    """An integer within bounds. `True` is not one, and `3.0` is."""
    if type(value) is not int and (problem := two_readings(value)):
        raise ValueError(f"{what}: {problem}")
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or number < least or (most is not None and number > most):
        allowed = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{what} must be a whole number {allowed}, not {value!r}")
    return number
