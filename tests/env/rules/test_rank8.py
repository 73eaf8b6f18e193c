"""The Warlord, the Diplomat and the Marshal, and the districts that hinder them."""

import pytest

from tests.env.table import SEVEN, SIX, A, B, Table, cards, seat

RANK_8 = ["warlord", "diplomat", "marshal"]


def strike(table, character, target):
    """Use a rank 8 character on B's district. The Diplomat hands over his Watchtower."""
    own = ", target watchtower" if character == "diplomat" else ""
    return table.play(f"use {character}, seat +1, target {target}{own}")


@pytest.mark.parametrize("deck", ["", f"{SEVEN} harbor harbor prison"])
def test_warlord_pays_the_bank_one_less_than_the_cost_and_the_card_goes_under_the_deck(deck):
    table = strike(Table(seat("warlord", gold=3), seat(city="docks"), whole_deck=deck), "warlord", "docks")
    assert (table.gold[:2], table.city(B), table.deck) == ([1, 0], [], [*deck.split(), "docks"])


@pytest.mark.parametrize(
    ("city", "target", "price"),
    [
        ("castle temple", "castle", 3),
        ("castle temple", "temple", 0),
        ("dragon_gate", "dragon_gate", 5),
        ("library factory", "library", 5),
        ("great_wall castle temple", "castle", 4),
        ("great_wall castle temple", "temple", 1),
        ("great_wall castle temple", "great_wall", 5),
    ],
)
def test_r21_warlord_price_with_and_without_the_great_wall(city, target, price):
    assert strike(Table(seat("warlord", gold=price), seat(city=city)), "warlord", target).gold[:2] == [0, 0]
    if price:
        table = Table(seat("warlord", gold=price - 1), seat(city=city))
        assert not table.can("use warlord") or not table.play("use warlord, seat +1").can(f"target {target}")


def test_great_wall_guards_only_its_own_city():
    table = Table(seat("warlord", gold=3), seat(city="castle"), seat(city="great_wall"))
    assert strike(table, "warlord", "castle").gold[A] == 0


@pytest.mark.parametrize(("city", "price"), [("castle", 3), ("castle great_wall", 4)])
def test_r21_warlord_may_destroy_his_own_district_and_his_great_wall_counts(city, price):
    table = Table(seat("warlord", gold=5, city=city)).play("use warlord, seat +0, target castle")
    assert (table.gold[A], "castle" in table.city(A)) == (5 - price, False)


def test_r20_warlord_cannot_touch_his_own_completed_city():
    assert not Table(seat("warlord", gold=9, city=SEVEN, completed="first")).can("use warlord")


@pytest.mark.parametrize("character", RANK_8)
def test_rank_8_acts_once_a_turn(character):
    table = Table(seat(character, gold=9, city="watchtower prison"), seat(city="temple church"))
    assert not strike(table, character, "temple").can(f"use {character}")


@pytest.mark.parametrize("character", RANK_8)
def test_rank_8_cannot_touch_a_completed_city(character):
    table = Table(seat(character, gold=9, city="watchtower"), seat(city=SEVEN, completed="first"), seat(city="docks"))
    assert not table.play(f"use {character}").can("seat +1")


@pytest.mark.parametrize("character", RANK_8)
@pytest.mark.parametrize("players", [2, 3])
def test_rank_8_can_touch_a_city_of_seven_with_two_or_three_players(character, players):
    table = Table(seat(character, gold=9, city="watchtower"), seat(city=SEVEN), players=players)
    assert "temple" not in strike(table, character, "temple").city(B)


@pytest.mark.parametrize("character", RANK_8)
def test_keep_is_immune_to_rank_8_and_protects_nothing_else(character):
    table = Table(seat(character, gold=9, city="watchtower"), seat(city="keep docks"))
    assert table.play(f"use {character}, seat +1").offered == {"target docks"}


def test_keep_is_immune_to_its_owners_warlord():
    assert not Table(seat("warlord", gold=9, city="keep")).can("use warlord")


@pytest.mark.parametrize("character", RANK_8)
def test_r8_rank_8_may_strike_a_killed_player(character):
    table = Table(seat(character, gold=9, city="watchtower"), seat("king", city="docks"), killed="king")
    assert "docks" not in strike(table, character, "docks").city(B)


@pytest.mark.parametrize(
    ("own", "theirs", "paid"), [("temple", "palace", 4), ("docks", "manor", 0), ("palace", "temple", 0)]
)
def test_diplomat_swaps_and_gives_the_difference_but_gets_no_change(own, theirs, paid):
    table = Table(seat("diplomat", gold=4, city=own), seat(city=theirs))
    table.play(f"use diplomat, seat +1, target {theirs}, target {own}")
    assert (table.city(A), table.city(B), table.gold[:2]) == ([theirs], [own], [4 - paid, paid])


def test_diplomat_is_offered_only_swaps_that_he_can_afford():
    table = Table(seat("diplomat", gold=1, city="temple docks"), seat(city="castle palace"))
    assert table.play("use diplomat").offered == {"seat +1"}
    assert table.play("seat +1").offered == {"target castle"}
    assert table.play("target castle").offered == {"target docks"}


def test_diplomat_needs_a_district_to_give():
    assert not Table(seat("diplomat", gold=9), seat(city="temple")).can("use diplomat")


@pytest.mark.parametrize("quarry_owner", [None, A, B])
def test_diplomat_puts_no_duplicate_in_either_city_even_with_the_quarry(quarry_owner):
    seats = [seat("diplomat", gold=9, city="temple manor"), seat(city="temple castle")]
    if quarry_owner is not None:
        seats[quarry_owner]["city"].append("quarry")
    table = Table(*seats).play("use diplomat, seat +1")
    assert not table.can("target temple")
    table.play("target castle")
    assert (table.can("target manor"), table.can("target temple")) == (True, False)


def test_diplomat_cannot_swap_two_districts_of_one_name():
    table = Table(seat("diplomat", gold=9, city="manor"), seat(city="manor", beautified="manor"), cast="artist")
    assert not table.can("use diplomat")


def test_diplomat_may_swap_out_of_his_own_completed_city():
    table = Table(seat("diplomat", city=SEVEN, completed="first"), seat(city="watchtower"))
    assert table.play("use diplomat, seat +1, target watchtower, target temple").city(B) == ["temple"]


def test_r22_diplomat_cannot_hand_over_the_keep():
    table = Table(seat("diplomat", gold=9, city="keep temple"), seat(city="docks"))
    assert table.play("use diplomat, seat +1, target docks").offered == {"target temple"}


@pytest.mark.parametrize(
    ("own", "theirs", "paid"), [("temple", "docks", 3), ("palace", "docks", 1), ("palace", "great_wall", 1)]
)
def test_r21_great_wall_adds_a_coin_for_its_owner_to_the_diplomats_difference(own, theirs, paid):
    table = Table(seat("diplomat", gold=5, city=own), seat(city="great_wall docks"))
    assert table.play(f"use diplomat, seat +1, target {theirs}, target {own}").gold[:2] == [5 - paid, paid]


def test_great_wall_is_ignored_for_the_district_that_the_diplomat_hands_over():
    table = Table(seat("diplomat", city="great_wall manor"), seat(city="docks"))
    assert table.play("use diplomat, seat +1, target docks, target manor").gold[:2] == [0, 0]


def test_marshal_seizes_a_district_of_cost_three_or_less_and_gives_its_cost():
    table = Table(seat("marshal", gold=5), seat(gold=1, city="docks castle keep"))
    deck = table.deck
    assert table.play("use marshal, seat +1").offered == {"target docks"}
    table.play("target docks")
    assert (table.gold[:2], table.city(A), table.city(B), table.deck) == ([2, 4], ["docks"], cards("castle keep"), deck)


@pytest.mark.parametrize(("gold", "city"), [(2, ""), (9, "docks"), (9, "docks quarry")])
def test_marshal_needs_the_price_and_takes_no_duplicate_even_with_the_quarry(gold, city):
    assert not Table(seat("marshal", gold=gold, city=city), seat(city="docks")).can("use marshal")


def test_r21_great_wall_raises_the_marshals_price_but_not_the_cost_that_he_is_capped_at():
    assert not Table(seat("marshal", gold=3), seat(city="great_wall docks")).can("use marshal")
    assert strike(Table(seat("marshal", gold=4), seat(city="great_wall docks")), "marshal", "docks").gold[:2] == [0, 4]


def test_marshal_may_seize_into_his_own_completed_city():
    table = Table(seat("marshal", gold=3, city=SEVEN, completed="first"), seat(city="docks"))
    assert len(strike(table, "marshal", "docks").city(A)) == 8


@pytest.mark.parametrize("character", ["diplomat", "marshal"])
def test_r18_a_swap_or_seizure_is_no_build_for_tax_limit_or_warrant(character):
    table = Table(
        seat(character, gold=5, hand="temple", city="watchtower"),
        seat("magistrate", city="tavern"),
        cast="tax_collector",
    )
    table.play(f"name {character}, name king, name bishop").idle().play("gather gold")
    strike(table, character, "tavern")
    assert (table.actor, table.tax_pot) == (A, 0)
    assert table.play("build temple").can("confiscate")


def test_r19_a_seizure_can_complete_the_marshals_city():
    table = strike(Table(seat("marshal", gold=3, city=SIX), seat(city="docks")), "marshal", "docks")
    assert table.completed(A) == "first"


def test_r19_r26_diplomat_may_swap_the_monument_into_a_large_city_and_complete_it():
    table = Table(seat("diplomat", gold=3, city=SIX), seat(city="monument"))
    assert table.play("use diplomat, seat +1, target monument, target temple").completed(A) == "first"
    table = Table(seat("diplomat", city="monument"), seat(city=SIX))
    assert table.play("use diplomat, seat +1, target temple, target monument").completed(B) == "first"


def test_r19_completion_is_judged_after_the_whole_swap():
    table = strike(
        Table(seat("diplomat", city="watchtower manor castle palace docks harbor"), seat(city=SIX)),
        "diplomat",
        "temple",
    )
    assert (table.completed(A), table.completed(B)) == (None, None)


@pytest.mark.parametrize(("character", "price"), [("warlord", 2), ("diplomat", 2), ("marshal", 3)])
def test_r23_rank_8_pays_for_the_raised_cost_and_the_coin_goes_with_the_district(character, price):
    table = Table(seat(character, gold=5, city="watchtower"), seat(city="church", beautified="church"), cast="artist")
    strike(table, character, "beautified church")
    destroyed = character == "warlord"
    assert table.gold[:2] == [5 - price, 0 if destroyed else price]
    assert (table.beautified(A), table.beautified(B)) == ([] if destroyed else ["church"], [])


def test_r23_a_beautified_cost_of_four_is_beyond_the_marshal():
    assert not Table(seat("marshal", gold=9), seat(city="docks", beautified="docks"), cast="artist").can("use marshal")


def test_r23_diplomat_gets_credit_for_his_own_beautified_district():
    table = Table(seat("diplomat", city="church", beautified="church"), seat(city="docks"), cast="artist")
    table.play("use diplomat, seat +1, target docks, target beautified church")
    assert (table.gold[:2], table.beautified(A), table.beautified(B)) == ([0, 0], [], ["church"])


@pytest.mark.parametrize(("target", "gold", "beautified"), [("manor", 3, ["manor"]), ("beautified manor", 2, [])])
def test_a_plain_and_a_beautified_copy_are_different_targets(target, gold, beautified):
    table = Table(seat("warlord", gold=5), seat(city="quarry manor manor", beautified="manor"), cast="artist")
    strike(table, "warlord", target)
    assert (table.gold[A], table.city(B), table.beautified(B)) == (gold, cards("quarry manor"), beautified)


def test_r21_diplomat_needs_the_great_walls_coin_even_for_a_cheaper_district():
    table = Table(seat("diplomat", city="dragon_gate"), seat(city="great_wall docks"))
    assert table.play("use diplomat, seat +1").offered == {"target great_wall"}
