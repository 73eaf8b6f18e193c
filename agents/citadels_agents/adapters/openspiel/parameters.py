"""Game options as OpenSpiel's parameters, and back.

A parameter is a number or a text, and must survive in a game string, which gives commas, brackets and `=` a meaning.
So a list is words with spaces between them, and a house rule is `path:number`. A game keeps its parameters in that
spelling, however they were typed.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from citadels_env import GameOptions
from citadels_env.catalogue.presets import SWITCHES
from citadels_env.common.names import lookup

UNSET = -1

# OpenSpiel fills in every parameter, so those that a variant may set have defaults which stand for "not given".
DEFAULTS: dict[str, int | str | bool] = {
    "variant": "none",
    "players": UNSET,
    "cast": "default",
    "uniques": "default",
    "rank9": "default",
    "crown": UNSET,
    "rules": "default",
    "house_rules": "none",
    "max_rounds": UNSET,
    "encoding": "universal",
    "rng_seed": UNSET,
    "explicit_chance": False,
}

_RANK9 = {"default": None, "with": True, "without": False}


def to_options(parameters: Mapping[str, Any]) -> GameOptions:
    readers: dict[str, Any] = {
        "variant": str,
        "players": int,
        "cast": _name_or_cards,
        "uniques": _name_or_cards,
        "rank9": lambda text: _RANK9[lookup(text, _RANK9, "value of rank9")],
        "crown": int,
        "rules": _read_rules,
        "house_rules": _read_house_rules,
        "max_rounds": int,
    }
    given = {name: read(parameters[name]) for name, read in readers.items() if parameters[name] != DEFAULTS[name]}
    return GameOptions(**given)


def to_parameters(options: GameOptions) -> dict[str, Any]:
    def words(names: Any) -> str:
        return names if isinstance(names, str) else " ".join(names)

    return {
        "variant": options.variant or "none",
        "players": options.players,
        "cast": words(options.cast),
        "uniques": words(options.uniques or "default"),
        "rank9": next(word for word, value in _RANK9.items() if value is options.rank9),
        "crown": UNSET if options.crown is None else options.crown,
        "rules": words(options.rules or "official"),
        "house_rules": words(_write_house_rules(options.as_dict().get("house_rules", {}))) or "none",
        "max_rounds": options.max_rounds,
    }


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _name_or_cards(text: str) -> str | list[str]:
    words = _words(text)
    return words[0] if len(words) == 1 else words


def _read_rules(text: str) -> str | dict[str, bool]:
    words = _words(text)
    return words[0] if len(words) == 1 and words[0] not in SWITCHES else dict.fromkeys(words, True)


def _read_house_rules(text: str) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    for word in _words(text):
        match = re.fullmatch(r"(districts\.\w+\.\w+|deck\.\w+|(?!districts:|deck:)\w+):(-?\d+)", word)
        if not match:
            raise ValueError(f"a house rule is written like city_size:5 or districts.castle.cost:3, not {word!r}")
        home, (*groups, name) = rules, match[1].split(".")
        for group in groups:
            home = home.setdefault(group, {})
        if name in home:
            raise ValueError(f"the house rule {match[1]} is given twice")
        home[name] = int(match[2])
    return rules


def _write_house_rules(rules: Mapping[str, Any], path: str = "") -> Iterator[str]:
    for name, value in rules.items():
        if isinstance(value, Mapping):
            yield from _write_house_rules(value, f"{path}{name}.")
        else:
            yield f"{path}{name}:{value}"
