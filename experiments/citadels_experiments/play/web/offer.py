"""What the form for a new table offers."""

from typing import Any

from citadels_env import GameOptions
from citadels_env.catalogue.cards import DISTRICTS
from citadels_env.catalogue.presets import PRESETS, RULE_SETS
from citadels_env.house_rules import DISTRICT_LIMITS, RULES
from citadels_env.options import MIN_SEATS
from citadels_experiments.play.display.guide import card_data, switch_words
from citadels_experiments.play.display.words import MAX_NAME
from citadels_experiments.play.web.bots import OfferedBots
from citadels_experiments.play.web.forms import MAX_SEATS


def offer(roster: OfferedBots) -> dict[str, Any]:
    sizes, printed = range(MIN_SEATS, MAX_SEATS + 1), GameOptions().numbers
    rank9 = {size: _rank9(size) for size in sizes}
    numbers = {key: {"label": rule.meaning, "printed": rule.printed} for key, rule in RULES.items()}
    numbers["city_size"]["printed"] = "7, or 8 for 2 or 3"
    return {
        "bots": [{"name": bot.name, "level": bot.level, "about": bot.about} for bot in roster.opponents.values()],
        "default_bot": roster.default.name,
        "max_name": MAX_NAME,
        "cards": card_data(GameOptions()),
        "rank9": rank9,
        "casts": {
            cast: {size: GameOptions(size, cast, rank9=rank9[size] is not False).characters for size in sizes}
            for cast in PRESETS
        },
        "rule_sets": {
            name: {"changes": [*map(switch_words, switches)], "rank9": GameOptions(rules=name).uses_rank9}
            for name, switches in RULE_SETS.items()
        },
        "numbers": {key: numbers[key] | {"low": rule.least, "high": rule.most} for key, rule in RULES.items()},
        "districts": {
            name: {
                key: {"printed": "its cost" if key == "points" else getattr(printed, key)[name], "low": 0, "high": most}
                for key, most in DISTRICT_LIMITS.items()
            }
            for name in sorted(DISTRICTS)
        },
    }


def _rank9(players: int) -> bool | None:
    """Whether a table of this size has a rank 9 character, or None if it may choose."""
    return False if players == MIN_SEATS else GameOptions(players).uses_rank9 or None
