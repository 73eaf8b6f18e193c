"""The ready-made casts, rule sets and variants."""

from typing import Any, NamedTuple

from citadels_env.engine.codes import Switch


class Preset(NamedTuple):
    characters: tuple[str, ...]  # ranks 1 to 9; rank 9 plays only where it is required or asked for
    uniques: tuple[str, ...]


def _preset(characters: str, uniques: str) -> Preset:
    return Preset(tuple(characters.split()), tuple(uniques.split()))


PRESETS = {
    "first_game": _preset(
        "assassin thief magician king bishop merchant architect warlord artist",
        "dragon_gate factory haunted_quarter imperial_treasury keep laboratory library map_room quarry "
        "school_of_magic smithy statue thieves_den wishing_well",
    ),
    "ambitious_aristocrats": _preset(
        "magistrate thief wizard patrician bishop trader architect marshal queen",
        "capitol factory framework great_wall haunted_quarter keep necropolis park poor_house quarry "
        "school_of_magic stables statue thieves_den",
    ),
    "cunning_agents": _preset(
        "witch blackmailer magician emperor abbot alchemist architect warlord tax_collector",
        "armory basilica dragon_gate gold_mine keep monument museum necropolis park poor_house quarry "
        "secret_vault smithy theater",
    ),
    "illustrious_emissaries": _preset(
        "witch spy seer emperor bishop merchant scholar diplomat artist",
        "factory framework great_wall haunted_quarter ivory_tower keep library museum observatory park "
        "poor_house quarry school_of_magic smithy",
    ),
    "devious_dignitaries": _preset(
        "magistrate blackmailer wizard king abbot alchemist navigator marshal queen",
        "dragon_gate factory framework haunted_quarter laboratory necropolis park poor_house secret_vault "
        "smithy stables theater thieves_den wishing_well",
    ),
    "tenacious_delegates": _preset(
        "assassin spy seer king cardinal trader scholar diplomat artist",
        "basilica capitol haunted_quarter imperial_treasury laboratory library map_room observatory "
        "school_of_magic secret_vault smithy stables statue wishing_well",
    ),
    "vicious_nobles": _preset(
        "assassin thief magician patrician cardinal merchant navigator warlord tax_collector",
        "armory basilica dragon_gate gold_mine imperial_treasury ivory_tower laboratory map_room monument "
        "museum school_of_magic statue thieves_den wishing_well",
    ),
}

SWITCHES = tuple(switch.name.lower() for switch in Switch)

RULE_SETS: dict[str, tuple[str, ...]] = {
    "official": (),
    "character_guide": (
        "always_use_rank9",
        "threat_before_gather",
        "threat_always_revealed",
        "confiscation_automatic",
        "cardinal_income_gold",
        "bonuses_at_turn_start",
        "scholar_returns_to_top",
        "warlord_own_full_cost",
        "killed_rank4_stays_hidden",
    ),
    "basic_guide": ("killed_rank4_stays_hidden", "warlord_opponents_only", "trade_ignores_build_limit"),
}

_SMALL_TABLE = {"players": 2, "crown": 0, "rules": {"bonuses_at_turn_start": True}}
_SMALL_RULES = {"characters_each": 1, "fixed_length": 1, "city_size": 2, "starting_cards": 1}

VARIANTS: dict[str, dict[str, Any]] = {
    "tiny": {
        **_SMALL_TABLE,
        "cast": ("assassin", "thief", "merchant", "architect"),
        "max_rounds": 1,
        "house_rules": {**_SMALL_RULES, "cast_size": 4, "deck": {"manor": 2, "tavern": 2}},
    },
    "mini": {
        **_SMALL_TABLE,
        "cast": ("assassin", "king", "merchant"),
        "max_rounds": 2,
        "house_rules": {**_SMALL_RULES, "cast_size": 3, "starting_gold": 1, "deck": {"market": 2, "docks": 2}},
    },
}
"""Games that are small enough to solve. Published results depend on them, so a variant never changes."""
