"""The Magician, the Wizard and the Seer."""

import pytest

from tests.env.table import FIVE, A, B, C, D, Table, cards, seat


@pytest.mark.parametrize(("own", "theirs"), [("temple", "manor castle"), ("", "manor castle"), ("temple", "")])
def test_r8_magician_swaps_whole_hands_even_empty_ones(own, theirs):
    table = Table(seat("magician", hand=own), seat(), seat(hand=theirs)).play("use magician, seat +2")
    assert (table.hand(A), table.hand(C), table.can("use magician")) == (cards(theirs), cards(own), False)


def test_r8_magician_may_swap_with_a_killed_player():
    table = Table(seat("magician"), seat("king", hand="manor"), killed="king").play("use magician, seat +1")
    assert table.hand(A) == ["manor"]


def test_magician_discards_some_cards_and_draws_as_many():
    deck = f"harbor docks docks docks prison {FIVE}"
    table = Table(seat("magician", hand="church church manor"), whole_deck=deck)
    table.play("use magician, choose church, done")
    assert (table.hand(A), table.deck) == (cards("church manor harbor"), [*deck.split()[1:], "church"])
    assert not table.can("use magician")


def test_magician_discards_before_drawing_so_an_empty_deck_returns_the_same_card():
    table = Table(seat("magician", hand="church church manor"), whole_deck="").play("use magician, choose church, done")
    assert (table.hand(A), table.deck) == (cards("church church manor"), [])


def test_magician_cannot_swap_once_he_has_begun_to_discard_nor_discard_a_card_twice():
    table = Table(seat("magician", hand="church manor"), seat(hand="temple")).play("use magician")
    assert not table.can("seat +0")
    assert table.play("choose church").offered == {"choose manor", "done"}


def test_wizard_takes_one_card_of_an_opponents_hand():
    table = Table(seat("wizard"), seat(hand="manor temple temple")).play("use wizard, seat +1")
    assert table.offered == {"choose manor", "choose temple"}
    table.play("choose temple, pass")
    assert (table.hand(A), table.hand(B), table.can("use wizard")) == (["temple"], cards("manor temple"), False)


def test_r8_wizard_needs_a_target_with_cards():
    assert not Table(seat("wizard", hand="manor")).can("use wizard")
    assert Table(seat("wizard", hand="manor"), seat(), seat(hand="temple")).play("use wizard").offered == {"seat +2"}


@pytest.mark.parametrize(
    "actions",
    [
        "use wizard, seat +1, choose manor, build manor, build manor",
        "build manor, use wizard, seat +1, choose manor, build manor",
    ],
)
def test_wizard_builds_the_taken_card_outside_his_limit_and_builds_duplicates(actions):
    table = Table(seat("wizard", gold=4, hand="manor", city="manor"), seat(hand="manor")).play(
        f"gather gold, {actions}"
    )
    assert (table.city(A), table.gold[A]) == (["manor"] * 3, 0)


def test_wizard_builds_only_the_taken_card_at_once_and_a_kept_card_uses_the_limit():
    table = Table(seat("wizard", gold=5, hand="temple"), seat(hand="manor"))
    assert table.play("gather gold, use wizard, seat +1, choose manor").offered == {"build manor", "pass"}
    assert not table.play("pass, build manor").can("build temple")


def test_r8_wizard_builds_duplicates_without_having_looked():
    assert Table(seat("wizard", hand="temple", city="temple")).play("gather gold").can("build temple")


def test_wizard_duplicates_end_with_his_turn():
    table = Table(seat("wizard king", hand="temple", city="temple"), players=2).idle().play("gather gold")
    assert not table.can("build temple")


def test_r4_wizard_may_build_at_once_before_gathering():
    table = Table(seat("wizard", gold=3), seat(hand="manor")).play("use wizard, seat +1, choose manor, build manor")
    assert (table.city(A), table.offered) == (["manor"], {"gather gold", "gather cards"})


@pytest.mark.parametrize(("gold", "city", "card"), [(2, "", "manor"), (9, "", "secret_vault"), (9, FIVE, "monument")])
def test_wizard_cannot_build_at_once_what_he_cannot_afford_or_may_not_build(gold, city, card):
    table = Table(seat("wizard", gold=gold, city=city), seat(hand=card)).play(f"use wizard, seat +1, choose {card}")
    assert table.offered == {"pass"}


@pytest.mark.parametrize(
    ("card", "gold", "city", "payment"),
    [
        ("palace", 0, "framework", ", pay framework"),
        ("necropolis", 0, "tavern", ", pay district, target tavern"),
        ("thieves_den", 5, "", ", pay cards, choose manor, done"),
        ("library", 5, "factory", ""),
    ],
)
def test_r25_wizard_has_every_way_to_pay_for_his_immediate_build(card, gold, city, payment):
    table = Table(seat("wizard", gold=gold, hand="manor temple", city=city), seat(hand=card))
    table.play(f"use wizard, seat +1, choose {card}, build {card}{payment}")
    assert (card in table.city(A), table.gold[A]) == (True, 0)
    assert table.play("gather gold").can("build temple")


def test_wizard_is_taxed_on_his_immediate_build():
    table = Table(seat("wizard", gold=5), seat(hand="manor"), cast="tax_collector")
    table.play("use wizard, seat +1, choose manor, build manor")
    assert (table.gold[A], table.tax_pot) == (1, 1)


def test_seer_takes_from_everyone_first_and_gives_one_back_to_each_who_had_a_card():
    table = Table(seat("seer", hand="tavern"), seat(hand="manor"), seat(), seat(hand="temple")).play("use seer")
    assert table.offered == {"choose tavern", "choose manor", "choose temple"}
    table.play("choose temple, choose tavern")
    assert [table.hand(s) for s in (A, B, C, D)] == [["manor"], ["temple"], [], ["tavern"]]
    assert table.offered == {"gather gold", "gather cards"}


def test_seer_gives_leftwards_from_her_own_seat_and_may_return_the_same_card():
    table = Table(seat(hand="manor"), seat(hand="tavern"), seat("seer"), seat(hand="temple"))
    table.play("use seer, choose temple, choose tavern, choose manor")
    assert [table.hand(s) for s in (A, B, C, D)] == [["tavern"], ["manor"], [], ["temple"]]


def test_seer_takes_at_random():
    tables = [Table(seat("seer"), seat(hand="manor temple tavern"), seed=seed).play("use seer") for seed in range(20)]
    assert {tuple(table.hand(A)) for table in tables} == {("manor",), ("temple",), ("tavern",)}


def test_magician_swap_moves_every_copy_and_the_hand_sizes():
    table = Table(seat("magician", hand="temple"), seat(hand="manor manor manor")).play("use magician, seat +1")
    assert (table.hand(A), table.hand(B), table.view(C).hand_sizes) == (["manor"] * 3, ["temple"], [3, 1, 0, 0])


def test_magician_must_swap_or_discard_something_once_he_has_begun():
    assert not Table(seat("magician", hand="temple")).play("use magician").can("done")


def test_seer_needs_an_opponent_with_cards():
    assert not Table(seat("seer", hand="manor")).can("use seer")
