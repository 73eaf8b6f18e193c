"""The Merchant, the Alchemist and the Trader."""

import pytest

from tests.env.table import A, Table, cards, seat


@pytest.mark.parametrize(("gathering", "gold"), [("gather gold", 3), ("gather cards, choose manor", 1)])
def test_merchant_gains_one_gold_once_whichever_way_he_gathers(gathering, gold):
    table = Table(seat("merchant"), deck="manor temple").play(f"{gathering}, use merchant")
    assert (table.gold[A], table.can("use merchant")) == (gold, False)


def test_merchant_bonus_is_optional_and_apart_from_his_income():
    assert Table(seat("merchant", city="tavern")).play("take income").idle().gold[A] == 3


def test_r5_alchemist_gets_his_building_gold_back_only_when_the_turn_ends():
    table = Table(seat("alchemist", gold=1, hand="manor castle stables")).play("gather gold")
    assert not table.can("build castle")
    table.play("build manor")
    assert (table.gold[A], table.can("build stables")) == (0, False)
    assert table.play("end turn").gold[A] == 3


def test_alchemist_is_refunded_for_every_build_of_the_turn():
    table = Table(seat("alchemist", gold=3, hand="manor stables"))
    assert table.play("gather gold, build manor, build stables, end turn").gold[A] == 5


def test_alchemist_gets_back_neither_tax_nor_smithy_gold():
    table = Table(seat("alchemist", gold=5, hand="manor", city="smithy"), cast="tax_collector")
    assert table.play("gather gold, use smithy, build manor, end turn").gold[A] == 4


@pytest.mark.parametrize(
    ("hand", "city", "build"),
    [
        ("library", "factory", "build library"),
        ("palace", "framework", "build palace, pay framework"),
        ("necropolis", "tavern", "build necropolis, pay district, target tavern"),
        ("thieves_den manor temple", "", "build thieves_den, pay cards, choose manor, done"),
    ],
)
def test_alchemist_gets_back_only_the_gold_that_he_paid(hand, city, build):
    table = Table(seat("alchemist", gold=3, hand=hand, city=city)).play(f"gather gold, {build}, end turn")
    assert table.gold[A] == 5


def test_alchemist_refund_comes_after_the_poor_house():
    table = Table(seat("alchemist", hand="church", city="poor_house")).play("gather gold, build church, end turn")
    assert table.gold[A] == 3


def test_alchemist_is_not_refunded_for_his_holders_other_turns():
    table = Table(seat("king alchemist", hand="church"), players=2).play("gather gold, build church, end turn")
    assert table.idle().gold[A] == 2
    table = Table(seat("alchemist warlord", hand="church temple"), players=2)
    assert table.play("gather gold, build church, end turn, gather gold, build temple, end turn").gold[A] == 3


@pytest.mark.parametrize("order", ["temple tavern market docks", "tavern market docks temple"])
def test_trader_builds_any_number_of_trade_districts_and_one_other(order):
    table = Table(seat("trader", gold=20, hand=f"{order} church tavern")).play("gather gold")
    for district in order.split():
        table.play(f"build {district}")
    assert (table.city(A), table.choices("build")) == (cards(order), [])


@pytest.mark.parametrize("district", ["school_of_magic", "haunted_quarter"])
def test_r28_trader_does_not_count_a_unique_as_trade_for_his_limit(district):
    table = Table(seat("trader", gold=9, hand=f"temple {district}")).play("gather gold, build temple")
    assert not table.choices("build")
