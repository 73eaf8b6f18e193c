"""What a district is worth to a city."""

import numpy as np

from citadels_agents.heuristic.outlook import Outlook
from citadels_agents.heuristic.weights import Weights
from citadels_env.bot_api import (
    ALL_UNIQUES,
    MILITARY_RANK,
    OF_TYPE,
    TUCKED,
    TYPE,
    TYPES,
    Character,
    District,
    DistrictType,
    State,
    bit,
    cost_of,
    costing_at_most,
    has_bit,
    jit,
    of_odd_cost,
    points_of,
    popcount,
)

_YIELDS = {
    District.ARMORY: 0.05,
    District.FACTORY: 0.2,
    District.FRAMEWORK: 0.15,
    District.GOLD_MINE: 0.7,
    District.GREAT_WALL: 0.1,
    District.KEEP: 0.03,
    District.LABORATORY: 0.35,
    District.LIBRARY: 0.3,
    District.MUSEUM: 0.4,
    District.OBSERVATORY: 0.1,
    District.PARK: 0.5,
    District.POOR_HOUSE: 0.4,
    District.QUARRY: 0.15,
    District.SCHOOL_OF_MAGIC: 0.6,
    District.SMITHY: 0.25,
    District.STABLES: 0.03,
    District.THEATER: 0.05,
}
YIELD = np.array([_YIELDS.get(district, 0.0) for district in District])
"""[district] roughly the points that a unique earns its owner each turn."""

_HAUNTED = 1 << District.HAUNTED_QUARTER
_TOWARDS_FIVE_TYPES = np.array([0.0, 0.2, 0.3, 0.55, 1.0, 0.5, 0.0])  # [types with the new one]


@jit
def fragile(g: State) -> int:
    """The districts that the Warlord destroys for nothing."""
    return costing_at_most(g, g.numbers.warlord_discount)


@jit
def count_types(city: int) -> int:
    """The types in a set of districts, with the Haunted Quarter standing in for a missing one."""
    count = 1 if city & _HAUNTED else 0
    for kind in range(TYPES):
        count += city & ~_HAUNTED & OF_TYPE[kind] != 0
    return min(count, TYPES)


@jit
def _largest_type(city: int) -> int:
    most = 0
    for kind in range(TYPES):
        most = max(most, popcount(city & OF_TYPE[kind]))
    return most


@jit
def _own_bonus(g: State, w: Weights, me: Outlook, seat: int, city: int, district: int) -> float:
    """The points that a unique would score at once, and those that it may grow into."""
    hope = w.prospects * me.future
    if district == District.DRAGON_GATE:
        return 2.0
    if district == District.BASILICA:
        return popcount(city & of_odd_cost(g)) + 0.4 * w.prospects * me.turns
    if district == District.CAPITOL:
        return 3.0 if _largest_type(city | bit(district)) >= 3 else 2 * hope
    if district == District.IMPERIAL_TREASURY:
        return max(0, g.gold[seat] - cost_of(g, district)) * (1 - me.future) + 2.5 * hope
    if district == District.IVORY_TOWER:
        return 0.0 if city & ALL_UNIQUES & ~_HAUNTED else 5 - me.future
    if district == District.MAP_ROOM:
        return max(0, g.piles[seat].total - 1) * (1 - me.future) + 2.5 * hope
    if district == District.MONUMENT:
        return w.tempo * hope
    if district == District.MUSEUM:
        return float(g.piles[TUCKED].total)
    if district == District.STATUE:
        return (5 * (1 - me.future) if g.crown == seat else 0.0) + 2.5 * hope
    if district == District.WISHING_WELL:
        return 1 + popcount(city & ALL_UNIQUES) + 0.6 * hope
    return hope if district == District.HAUNTED_QUARTER else 0.0


@jit
def _bonus_from_others(g: State, city: int, district: int) -> float:
    """How the city's uniques score this district."""
    points = 0
    if has_bit(city, District.BASILICA):
        points += cost_of(g, district) % 2
    if has_bit(city, District.CAPITOL) and _largest_type(city) < 3 <= _largest_type(city | bit(district)):
        points += 3
    if TYPE[district] == DistrictType.UNIQUE:
        points += has_bit(city, District.WISHING_WELL)
        if city & ALL_UNIQUES & ~_HAUNTED == bit(District.IVORY_TOWER) and district != District.HAUNTED_QUARTER:
            points -= 5
    return float(points)


@jit
def worth(g: State, w: Weights, me: Outlook, seat: int, city: int, district: int) -> float:
    """What a district adds to `city`, a set of this seat's other districts. Its step towards completion is apart."""
    own, kind = points_of(g, district), TYPE[district]
    alike = popcount(city & OF_TYPE[kind] & ~_HAUNTED)
    points = own + w.dear * (own - 3) * me.future
    if alike and district != District.HAUNTED_QUARTER:
        points -= 0.2 * w.variety * alike * me.future
    else:
        types = count_types(city) + 1
        points += w.variety * _TOWARDS_FIVE_TYPES[types] * me.future + (g.numbers.types_bonus if types == TYPES else 0)
    if kind == DistrictType.UNIQUE:
        points += w.engines * YIELD[district] * me.turns + _own_bonus(g, w, me, seat, city, district)
    else:
        points += (w.income + w.stacking * alike) * me.turns
    has_raider = has_bit(g.ranks, MILITARY_RANK) and g.cast[MILITARY_RANK] != Character.DIPLOMAT
    if has_raider and cost_of(g, district) <= g.numbers.warlord_discount:
        points -= w.fragility * me.future
    return points + _bonus_from_others(g, city, district) if city & ALL_UNIQUES else points


@jit
def worth_standing(g: State, w: Weights, me: Outlook, seat: int, district: int) -> float:
    """The worth of a district that is in this seat's city."""
    return worth(g, w, me, seat, g.city[seat].kinds & ~bit(district), district)
