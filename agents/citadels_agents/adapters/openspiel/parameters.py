"""Game options as OpenSpiel's parameters, and back.

A parameter is a number or a text, and must survive in a game string, which gives commas, brackets and `=` a meaning.
So a list is words with spaces between them, and a house rule is `path:number`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from citadels_env import GameOptions
from citadels_env.catalogue.presets import SWITCHES
from citadels_env.common.names import lookup

ANY = -1

DEFAULTS: dict[str, int | str | bool] = {
    "players": 4,
    "cast": "first_game",
    "uniques": "default",
    "rank9": "default",
    "crown": ANY,
    "rules": "official",
    "house_rules": "none",
    "max_rounds": 100,
    "encoding": "universal",
    "rng_seed": ANY,
    "explicit_chance": False,
}

_RANK9 = {"default": None, "with": True, "without": False}


def to_options(parameters: Mapping[str, Any]) -> GameOptions:
    cast, uniques, rules = (parameters[name].split() for name in ("cast", "uniques", "rules"))
    return GameOptions(
        players=parameters["players"],
        cast=cast[0] if len(cast) == 1 else cast,
        uniques=None if uniques == ["default"] else uniques[0] if len(uniques) == 1 else uniques,
        rank9=_RANK9[lookup(parameters["rank9"], _RANK9, "value of rank9")],
        crown=None if parameters["crown"] == ANY else parameters["crown"],
        rules=rules[0] if len(rules) == 1 and rules[0] not in SWITCHES else dict.fromkeys(rules, True),
        house_rules=_read_house_rules(parameters["house_rules"]),
        max_rounds=parameters["max_rounds"],
    )


def to_parameters(options: GameOptions) -> dict[str, Any]:
    def words(names: Any) -> str:
        return names if isinstance(names, str) else " ".join(names)

    return {
        "players": options.players,
        "cast": words(options.cast),
        "uniques": words(options.uniques or "default"),
        "rank9": next(word for word, value in _RANK9.items() if value is options.rank9),
        "crown": ANY if options.crown is None else options.crown,
        "rules": words(options.rules or "official"),
        "house_rules": words(_write_house_rules(options.as_dict().get("house_rules", {}))) or "none",
        "max_rounds": options.max_rounds,
    }


def _read_house_rules(text: str) -> dict[str, Any] | None:
    rules: dict[str, Any] = {}
    for word in [] if text == "none" else text.split():
        match = re.fullmatch(r"(?:districts\.(\w+)\.)?(?!districts:)(\w+):(-?\d+)", word)
        if not match:
            raise ValueError(f"a house rule is written like city_size:5 or districts.castle.cost:3, not {word!r}")
        district, name, number = match.groups()
        home = rules.setdefault("districts", {}).setdefault(district, {}) if district else rules
        if name in home:
            raise ValueError(f"the house rule {word.partition(':')[0]} is given twice")
        home[name] = int(number)
    return rules or None


def _write_house_rules(rules: Mapping[str, Any], path: str = "") -> Iterator[str]:
    for name, value in rules.items():
        if isinstance(value, Mapping):
            yield from _write_house_rules(value, f"{path}{name}.")
        else:
            yield f"{path}{name}:{value}"
