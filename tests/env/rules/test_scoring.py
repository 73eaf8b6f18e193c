"""Points for a city, and the unique districts that add to them."""

import pytest

from tests.env.table import SEVEN, A, B, Table, seat

FOUR_TYPES = "manor temple tavern watchtower"  # 6 points


def points(city, *, crown=B, **more):
    return Table(seat(city=city, **more), crown=crown, cast="artist").scores[A]


def test_districts_score_their_costs_and_gold_and_cards_nothing():
    assert points("manor temple harbor", gold=9, hand="palace") == 8


def test_a_beautified_district_scores_one_more():
    assert points("manor temple", beautified="temple") == 5


def test_all_five_types_score_three():
    assert points(f"{FOUR_TYPES} keep") == 6 + 3 + 3


@pytest.mark.parametrize("missing", ["manor", "temple", "tavern", "watchtower", "keep"])
def test_four_types_score_no_bonus(missing):
    costs = {"manor": 3, "temple": 1, "tavern": 1, "watchtower": 1, "keep": 3}
    assert points(" ".join(costs.keys() - {missing})) == 9 - costs[missing]


@pytest.mark.parametrize(("completed", "bonus"), [("first", 4), ("later", 2)])
def test_the_first_completed_city_scores_four_and_the_others_two(completed, bonus):
    other = "later" if completed == "first" else "first"
    table = Table(seat(city=SEVEN, completed=completed), seat(city=SEVEN, completed=other))
    assert table.scores[:2] == [18 + bonus, 18 + 6 - bonus]


@pytest.mark.parametrize(("beautified", "total"), [("", 14), ("manor", 14), ("castle", 16), ("basilica", 16)])
def test_r23_basilica_scores_each_odd_cost_as_raised_by_the_artist(beautified, total):
    assert points("basilica manor castle temple", beautified=beautified) == total


def test_basilica_counts_uniques_and_each_duplicate():
    assert points("basilica quarry manor manor", beautified="manor") == 4 + 5 + 3 + 4 + 2


@pytest.mark.parametrize(
    ("others", "costs", "bonus"),
    [
        ("manor castle temple church", 10, 0),
        ("manor castle palace", 12, 3),
        ("manor manor manor", 9, 3),
        ("watchtower prison barracks", 6, 3),
        ("temple church monastery tavern market docks", 12, 3),
        ("keep stables", 5, 3),
        ("manor castle haunted_quarter", 9, 3),
        ("manor castle school_of_magic", 13, 0),
    ],
)
def test_r28_capitol_scores_three_once_for_three_districts_of_any_one_type(others, costs, bonus):
    completed = "first" if len(others.split()) == 6 else None
    assert points(f"capitol {others}", completed=completed) == 5 + costs + bonus + (4 if completed else 0)


def test_dragon_gate_scores_eight():
    assert points("dragon_gate") == 8


@pytest.mark.parametrize("replaced", ["manor", "temple", "tavern", "watchtower"])
def test_haunted_quarter_stands_in_for_a_missing_type(replaced):
    city = FOUR_TYPES.replace(replaced, "haunted_quarter")
    assert points(f"{city} keep") == 6 - (3 if replaced == "manor" else 1) + 2 + 3 + 3


def test_haunted_quarter_is_the_unique_or_another_type_but_not_both():
    assert points(f"{FOUR_TYPES} haunted_quarter") == 6 + 2 + 3
    assert points("manor temple tavern haunted_quarter") == 5 + 2


def test_r28_haunted_quarter_takes_the_type_with_the_best_total():
    assert points("haunted_quarter wishing_well") == 7 + 2
    # As military it earns 3 for the five types, and loses its Wishing Well point.
    assert points("manor temple tavern haunted_quarter wishing_well") == 12 + 3 + 1
    # The Capitol wants it noble and the five types want it military: only one of them gets it.
    assert points("manor castle temple tavern haunted_quarter capitol") == 16 + 3


def test_r28_haunted_quarter_counts_even_if_built_in_the_last_round():
    table = Table(seat("king", hand="haunted_quarter", city="manor castle palace temple tavern keep"))
    table.play("gather gold, build haunted_quarter, end turn")
    assert (table.game.is_over, table.scores[A]) == (True, 19 + 3 + 4)


def test_r28_school_of_magic_is_only_unique_at_scoring():
    assert points("manor temple tavern keep school_of_magic") == 14
    assert points(f"{FOUR_TYPES} school_of_magic") == 12 + 3


def test_imperial_treasury_scores_the_stash_but_not_the_coins_on_districts():
    assert points("imperial_treasury manor", gold=4, beautified="manor") == 5 + 4 + 4


@pytest.mark.parametrize(("others", "total"), [("manor", 5 + 3 + 5), ("keep", 5 + 3), ("haunted_quarter", 5 + 2 + 5)])
def test_ivory_tower_scores_five_as_the_only_unique(others, total):
    assert points(f"ivory_tower {others}") == total


def test_r28_ivory_tower_and_the_five_types_can_share_the_haunted_quarter():
    assert points("ivory_tower haunted_quarter manor temple tavern") == 12 + 5 + 3


def test_map_room_scores_each_card_in_hand():
    assert points("map_room", hand="manor manor temple") == 5 + 3


@pytest.mark.parametrize(("crown", "total"), [(A, 8), (B, 3)])
def test_statue_scores_five_with_the_crown(crown, total):
    assert points("statue", crown=crown) == total


def test_wishing_well_scores_each_unique_in_the_city_and_itself():
    assert points("wishing_well") == 6
    assert points("wishing_well keep stables manor", hand="library") == 13 + 3


def test_secret_vault_scores_three_from_the_hand():
    assert points("", hand="secret_vault") == 3


def test_r29_secret_vault_counts_for_the_map_room_but_for_no_city_bonus():
    assert points("map_room", hand="secret_vault") == 5 + 1 + 3
    assert points(FOUR_TYPES, hand="secret_vault") == 6 + 3
    assert points("ivory_tower", hand="secret_vault") == 5 + 5 + 3
    assert points("wishing_well", hand="secret_vault") == 5 + 1 + 3


def test_r29_secret_vault_under_the_museum_is_just_a_tucked_card():
    assert points("museum", museum="secret_vault") == 4 + 1


def test_scoring_districts_do_nothing_from_a_hand():
    hand = "basilica capitol dragon_gate imperial_treasury ivory_tower map_room statue wishing_well"
    assert points("manor castle palace", hand=hand, gold=3, crown=A) == 12
