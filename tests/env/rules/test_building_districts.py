"""Unique districts that change what may be built, or its price."""

import pytest

from tests.env.table import FIVE, SIX, A, Table, cards, seat


def builder(*, gold, hand, city="", character="bishop", players=4, **more):
    """A has gathered and now holds `gold`."""
    return Table(seat(character, gold=gold - 2, hand=hand, city=city, **more), players=players).play("gather gold")


@pytest.mark.parametrize(("district", "points"), [("library", 6), ("palace", 5)])
def test_r5_factory_takes_one_gold_off_other_uniques_and_nothing_off_their_score(district, points):
    table = builder(gold=5, hand=district, city="factory").play(f"build {district}")
    assert (table.gold[A], table.scores[A]) == (0, 5 + points)


def test_factory_discounts_neither_itself_nor_from_a_hand_nor_for_another_city():
    assert not builder(gold=4, hand="factory smithy").choices("build")
    assert not Table(seat("bishop", hand="keep"), seat(city="factory")).play("gather gold").choices("build")


def test_r25_framework_is_destroyed_in_place_of_the_whole_price_and_uses_the_limit():
    table = builder(gold=2, hand="palace temple", city="framework").play("build palace")
    assert table.offered == {"pay framework"}
    table.play("pay framework")
    assert (table.city(A), table.gold[A], table.deck[-1], table.offered) == (["palace"], 2, "framework", {"end turn"})


def test_framework_may_be_kept():
    table = builder(gold=5, hand="palace", city="framework").play("build palace")
    assert table.offered == {"pay gold", "pay framework"}
    assert (table.play("pay gold").city(A), table.gold[A]) == (cards("framework palace"), 0)


def test_framework_builds_no_duplicate_and_no_secret_vault():
    assert not builder(gold=2, hand="palace secret_vault", city="framework palace").choices("build")


def test_r19_framework_leaves_before_the_new_district_counts():
    table = builder(gold=2, hand="harbor", city=f"{FIVE} framework").play("build harbor, pay framework")
    assert (len(table.city(A)), table.completed(A)) == (6, None)


def test_r25_necropolis_destroys_any_own_district_even_the_keep_and_uses_the_limit():
    table = builder(gold=2, hand="necropolis temple", city="keep tavern").play("build necropolis")
    assert table.offered == {"pay district"}
    assert table.play("pay district").offered == {"target keep", "target tavern"}
    table.play("target keep")
    assert (table.city(A), table.gold[A], table.deck[-1]) == (cards("necropolis tavern"), 2, "keep")
    assert table.offered == {"end turn"}


def test_necropolis_needs_a_district_or_its_price_and_pays_for_nothing_else():
    assert not builder(gold=4, hand="necropolis").choices("build")
    assert not builder(gold=4, hand="palace", city="necropolis tavern").choices("build")


def test_r23_necropolis_sends_a_beautified_districts_coin_to_the_bank():
    table = builder(gold=2, hand="necropolis", city="tavern", beautified="tavern", character="artist")
    table.play("build necropolis, pay district, target beautified tavern")
    assert (table.gold[A], table.beautified(A), table.scores[A]) == (2, [], 5)


@pytest.mark.parametrize("payment", ["pay framework", "pay district, target temple"])
def test_r25_framework_and_necropolis_work_in_a_completed_city(payment):
    table = builder(gold=2, hand="necropolis", city=f"{SIX} framework", completed="first")
    table.play(f"build necropolis, {payment}")
    assert ("necropolis" in table.city(A), len(table.city(A)), table.completed(A)) == (True, 7, "first")


def test_thieves_den_takes_any_mix_of_cards_and_gold_and_the_cards_are_discarded():
    table = builder(gold=6, hand="thieves_den manor temple church").play("build thieves_den")
    assert table.offered == {"pay gold", "pay cards"}
    table.play("pay cards, choose manor, choose temple, done")
    assert (table.city(A), table.gold[A], table.hand(A)) == (["thieves_den"], 2, ["church"])
    assert (sorted(table.deck[-2:]), table.offered) == (cards("manor temple"), {"end turn"})


def test_thieves_den_cannot_pay_for_itself_nor_be_left_underpaid():
    assert not builder(gold=3, hand="thieves_den palace castle").can("build thieves_den")
    table = builder(gold=4, hand="thieves_den manor temple").play("build thieves_den, pay cards")
    assert table.offered == {"choose manor", "choose temple"}
    assert table.play("choose manor").offered == {"choose temple"}


def test_r25_factory_lowers_the_thieves_dens_price_before_cards_are_counted():
    table = builder(gold=2, hand="thieves_den" + " tavern" * 5 + " palace", city="factory")
    table.play("build thieves_den, pay cards" + ", choose tavern" * 5)
    assert (table.city(A), table.gold[A], table.hand(A)) == (cards("factory thieves_den"), 2, ["palace"])


def test_thieves_den_in_a_city_pays_for_nothing_else():
    assert not builder(gold=2, hand="manor castle palace", city="thieves_den").choices("build")


def test_quarry_allows_any_number_of_duplicates_which_all_score_and_pay_income():
    table = builder(gold=2, hand="temple temple", city="quarry temple", character="architect")
    assert table.play("build temple, build temple").scores[A] == 5 + 3
    assert Table(seat("king", city="quarry manor manor")).play("take income").gold[A] == 2


def test_quarry_in_a_hand_allows_nothing():
    assert not builder(gold=2, hand="quarry temple", city="temple").choices("build")


def test_quarry_duplicates_count_towards_completion():
    assert builder(gold=2, hand="temple", city=f"{FIVE} quarry").play("build temple").completed(A) == "first"


@pytest.mark.parametrize("order", ["build stables, build temple", "build temple, build stables"])
def test_stables_use_none_of_the_limit(order):
    table = builder(gold=9, hand="stables temple church").play(order)
    assert (table.city(A), table.gold[A], table.choices("build")) == (cards("stables temple"), 6, [])


def test_stables_still_wait_for_gathering():
    assert not Table(seat("bishop", gold=5, hand="stables")).can("build stables")


@pytest.mark.parametrize(("city", "allowed"), [("manor castle palace temple", True), (FIVE, False), (SIX, False)])
def test_monument_cannot_be_built_in_a_city_of_five(city, allowed):
    assert builder(gold=4, hand="monument", city=city).can("build monument") == allowed


def test_r26_monument_counts_the_five_districts_before_a_framework_leaves():
    assert not builder(gold=2, hand="monument", city="manor castle palace temple framework").can("build monument")


@pytest.mark.parametrize(
    ("players", "others", "completed"),
    [
        (4, "manor castle palace", None),
        (4, "manor castle palace temple", "first"),
        (2, "manor castle palace temple", None),
        (2, FIVE, "first"),
    ],
)
def test_monument_fills_two_places_of_a_completed_city(players, others, completed):
    table = builder(gold=2, hand="prison", city=f"monument {others}", players=players).play("build prison")
    assert table.completed(A) == completed


def test_r26_monument_is_one_district_for_everything_else():
    assert Table(seat(city="monument wishing_well")).scores[A] == 4 + 5 + 2
    assert Table(seat(city="monument capitol")).scores[A] == 4 + 5


def test_secret_vault_is_never_built():
    assert builder(gold=20, hand="secret_vault temple").choices("build") == ["temple"]


def test_r23_a_beautified_framework_takes_its_coin_with_it():
    table = builder(gold=2, hand="palace", city="framework", beautified="framework", character="artist")
    assert (table.play("build palace, pay framework").beautified(A), table.scores[A]) == ([], 5)


def test_thieves_den_paid_in_cards_takes_at_least_one():
    assert not builder(gold=6, hand="thieves_den manor").play("build thieves_den, pay cards").can("done")
