"""The Bishop, the Abbot and the Cardinal."""

import pytest

from tests.env.table import A, B, C, Table, cards, seat

RANK_8 = ["warlord", "diplomat", "marshal"]


@pytest.mark.parametrize("rank8", RANK_8)
def test_bishop_is_immune_to_rank_8(rank8):
    table = Table(seat("bishop", city="church"), seat(rank8, gold=5, city="tavern"), seat(city="temple")).idle()
    seats = table.play(f"use {rank8}").choices("seat")
    assert ("+1" in seats, "+3" in seats) == (True, False)


@pytest.mark.parametrize("rank8", RANK_8)
def test_bishop_has_no_immunity_when_killed(rank8):
    table = Table(seat("bishop", city="church"), seat(rank8, gold=2, city="tavern"), killed="bishop")
    assert table.play(f"use {rank8}, seat +3").offered == {"target church"}


@pytest.mark.parametrize("character", ["abbot", "cardinal"])
def test_abbot_and_cardinal_have_no_immunity(character):
    table = Table(seat(character, city="church"), seat("warlord", gold=1)).idle()
    table.play("use warlord, seat +3, target church")
    assert (table.city(A), table.gold[B]) == ([], 0)


def test_bishop_immunity_lapses_with_the_round():
    table = Table(seat("bishop", city="temple")).idle().draft("king warlord merchant architect").idle(3)
    assert table.play("use warlord, seat +3, target temple").city(A) == []


def test_r22_bishop_immunity_outlasts_his_holders_next_turn():
    table = Table(seat("bishop merchant", city="temple"), seat("warlord"), players=2).idle(2)
    assert not table.can("use warlord")


def test_r22_bishop_does_not_hinder_the_same_players_rank_8():
    table = Table(seat("bishop warlord", city="temple"), players=2).idle()
    assert table.play("use warlord, seat +0, target temple").city(A) == []
    table = Table(seat("bishop diplomat", city="temple"), seat(city="tavern"), players=2).idle()
    assert table.play("use diplomat, seat +1, target tavern, target temple").city(A) == ["tavern"]


@pytest.mark.parametrize(
    ("split", "gold", "hand"),
    [("take gold, take gold", 2, 3), ("take cards, take gold", 1, 4), ("take cards, take cards", 0, 5)],
)
def test_abbot_takes_his_income_in_any_mix(split, gold, hand):
    table = Table(seat("abbot", hand="monastery monastery cathedral", city="temple church manor"))
    table.play(f"take income, {split}")
    assert (table.gold[A], len(table.hand(A)), table.offered) == (gold, hand, {"gather gold", "gather cards"})


def test_abbot_announces_the_whole_split_before_he_draws():
    table = Table(seat("abbot", city="temple church")).play("take income, take cards")
    assert (table.hand(A), table.offered) == ([], {"take gold", "take cards"})


@pytest.mark.parametrize(("stashes", "seats"), [((5, 5, 1), "+1 +2"), ((5, 6, 1), "+2")])
def test_abbot_takes_a_coin_from_the_richest_and_picks_among_tied_ones(stashes, seats):
    table = Table(seat("abbot", gold=4), *(seat(gold=gold) for gold in stashes)).play("use abbot")
    assert table.choices("seat") == cards(seats)
    assert table.play("seat +2").gold == [5, stashes[0], stashes[1] - 1, 1]


@pytest.mark.parametrize("rival", [3, 4])
def test_abbot_gets_no_coin_while_he_has_or_shares_the_lead(rival):
    assert not Table(seat("abbot", gold=4), seat(gold=rival)).can("use abbot")


def test_r16_abbot_claims_once_on_the_stashes_of_that_moment():
    table = Table(seat("abbot", gold=3, hand="palace"), seat(gold=4))
    assert table.can("use abbot")
    assert not table.play("gather gold").can("use abbot")
    table.play("build palace, use abbot, seat +1")
    assert (table.gold[:2], table.can("use abbot")) == ([1, 3], False)


def test_r17_cardinal_spends_his_stash_and_gives_a_card_for_each_coin_he_lacks():
    table = Table(seat("cardinal", hand="castle temple tavern manor"), seat(gold=1), seat(gold=2), seat(gold=7))
    assert table.play("gather gold, build castle").offered == {"borrow"}
    assert table.play("borrow").offered == {"seat +2", "seat +3"}
    assert table.play("seat +2").offered == {"choose temple", "choose tavern", "choose manor"}
    table.play("choose temple, choose manor")
    assert (table.gold, table.city(A)) == ([0, 1, 0, 7], ["castle"])
    assert (table.hand(A), table.hand(C)) == (["tavern"], cards("temple manor"))


@pytest.mark.parametrize(
    ("hand", "stashes"), [("castle temple", (5, 5)), ("castle temple tavern", (1, 1))], ids=["cards", "lender"]
)
def test_r17_cardinal_needs_enough_other_cards_and_one_lender_with_the_whole_shortfall(hand, stashes):
    table = Table(seat("cardinal", hand=hand), *(seat(gold=gold) for gold in stashes))
    assert not table.play("gather gold").can("build castle")


def test_r17_cardinal_may_give_a_second_copy_of_the_card_he_builds():
    table = Table(seat("cardinal", hand="manor manor"), seat(gold=1))
    table.play("gather gold, build manor, borrow, seat +1, choose manor")
    assert (table.city(A), table.hand(B)) == (["manor"], ["manor"])


def test_cardinal_cannot_borrow_for_a_build_he_can_afford():
    table = Table(seat("cardinal", hand="church temple"), seat(gold=5)).play("gather gold, build church")
    assert (table.city(A), table.gold[:2]) == (["church"], [0, 5])


def test_r25_cardinal_borrows_against_the_factorys_price_and_uses_his_limit():
    table = Table(seat("cardinal", hand="museum temple tavern manor", city="factory"), seat(gold=5))
    table.play("gather gold, build museum, borrow, seat +1, choose manor")
    assert (table.gold[:2], table.choices("build")) == ([0, 4], [])


def test_r25_cardinal_cannot_mix_a_loan_with_thieves_den_cards():
    table = Table(seat("cardinal", gold=2, hand="thieves_den temple tavern"), seat(gold=5))
    assert table.play("gather gold, build thieves_den").offered == {"borrow", "pay cards"}
    table.play("borrow, seat +1, choose temple, choose tavern")
    assert (table.gold[:2], table.city(A)) == ([0, 3], ["thieves_den"])


def test_cardinal_borrows_once_a_turn():
    table = Table(seat("cardinal", hand="stables manor temple tavern prison"), seat(gold=9))
    table.play("gather gold, build manor, borrow, seat +1, choose temple")
    assert not table.can("build stables")


def test_only_the_cardinal_borrows():
    assert not Table(seat("abbot", hand="manor palace"), seat(gold=9)).play("gather gold").choices("build")
