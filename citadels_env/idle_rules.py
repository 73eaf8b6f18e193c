"""Finding a rule that would do nothing, because the card that it is about is not in the game."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from citadels_env.common.names import DISTRICT_NAMES, title
from citadels_env.engine.cards import BASICS, COPIES, COST
from citadels_env.house_rules import RULES, NumbersInForce

_AS_PRINTED = {
    name: {"cost": cost, "points": cost, "copies": copies}
    for name, cost, copies in zip(DISTRICT_NAMES, COST.tolist(), COPIES.tolist(), strict=True)
}
_SWITCH_NEEDS = {
    "threat_before_gather": {"blackmailer"},
    "threat_always_revealed": {"blackmailer"},
    "confiscation_automatic": {"magistrate"},
    "cardinal_income_gold": {"cardinal"},
    "bonuses_at_turn_start": {"merchant", "architect"},
    "scholar_returns_to_top": {"scholar"},
    "warlord_own_full_cost": {"warlord"},
    "killed_rank4_stays_hidden": {"assassin"},
    "warlord_opponents_only": {"warlord"},
}


def idle_house_rules(
    house_rules: Mapping[str, Any], numbers: NumbersInForce, characters: Collection[str], uniques: Collection[str]
) -> Iterator[str]:
    """A complaint about each. With no `uniques`, they are random, and any of them may be drawn."""
    districts = house_rules.get("districts", {})
    for name in {**house_rules.get("deck", {}), **districts}:
        if districts.get(name) == _AS_PRINTED[name]:  # A file may spell out the whole box.
            continue
        if numbers.copies[name] and uniques and name not in (*DISTRICT_NAMES[:BASICS], *uniques):
            yield (
                f"house_rules: the {title(name)} is not among this game's uniques, so its rule would do nothing. "
                "Set `uniques` to a list or a preset that has it, or to 'random'"
            )
        elif not numbers.copies[name] and name in districts and "copies" not in districts[name]:
            yield f"house_rules: the deck has no {title(name)}, so its rule would do nothing. Give it `copies`"
    if numbers.warlord_discount != RULES["warlord_discount"].printed and "warlord" not in characters:
        yield "house_rules: the cast has no Warlord, so warlord_discount would do nothing"


def idle_switches(switches: Collection[str], characters: Collection[str]) -> Iterator[str]:
    """A list of switches may describe a whole rulebook, so it is enough that one of them matters."""
    needed = [_SWITCH_NEEDS.get(switch, set(characters)) for switch in switches]
    if needed and not any(cards.intersection(characters) for cards in needed):
        missing = " or ".join(map(title, sorted(set().union(*needed))))
        yield f"rules: the cast has no {missing}, so {' and '.join(switches)} would do nothing"
