"""The King, the Emperor, the Patrician and the crown."""

import pytest

from tests.env.table import A, B, C, D, Table, cards, seat


@pytest.mark.parametrize("character", ["king", "patrician"])
def test_r10_king_and_patrician_take_the_crown_on_being_revealed(character):
    table = Table(seat("thief"), seat(), seat(character), crown=A)
    assert table.crown == A
    assert table.idle().crown == C


def test_the_crown_holder_drafts_first_for_as_long_as_they_keep_it():
    table = Table(seat(), seat(), seat("king"), crown=A).idle()
    for characters in ("bishop warlord king merchant", "bishop warlord thief merchant"):
        assert table.actor == C
        table.draft(characters).finish_round()
    order = []
    for _ in range(4):
        order.append(table.actor)
        table.play(min(table.offered))
    assert order == [C, D, A, B]


@pytest.mark.parametrize("character", ["king", "patrician"])
def test_a_killed_king_or_patrician_gets_only_the_crown_and_only_when_the_round_ends(character):
    table = Table(seat("assassin"), seat(character, gold=2, city="manor"), seat("warlord"), crown=A)
    table.play(f"name {character}").idle()
    assert (table.actor, table.crown) == (C, A)
    table.idle()
    assert (table.crown, table.actor, table.gold[B], table.hand(B)) == (B, B, 2, [])


def test_r5_emperor_cannot_end_his_turn_before_moving_the_crown_once():
    table = Table(seat("emperor"), crown=B).play("gather gold")
    assert table.offered == {"use emperor"}
    assert table.play("use emperor, seat +2").offered == {"end turn"}
    assert table.crown == C


@pytest.mark.parametrize(("players", "crown", "seats"), [(4, A, "+1 +2 +3"), (4, C, "+1 +3"), (3, B, "+2")])
def test_emperor_crowns_neither_himself_nor_the_holder(players, crown, seats):
    assert Table(seat("emperor"), players=players, crown=crown).play("use emperor").choices("seat") == cards(seats)


@pytest.mark.parametrize(
    ("gold", "hand", "offered"),
    [(1, "manor", {"take gold", "take cards"}), (1, "", {"take gold"}), (0, "manor", {"take cards"})],
)
def test_r11_emperor_has_to_take_one_of_what_the_new_holder_has(gold, hand, offered):
    assert Table(seat("emperor"), seat(gold=gold, hand=hand)).play("use emperor, seat +1").offered == offered


def test_emperor_takes_one_gold():
    table = Table(seat("emperor"), seat(gold=3, hand="manor")).play("use emperor, seat +1, take gold")
    assert (table.gold[:2], table.hand(B), table.crown) == ([1, 2], ["manor"], B)


def test_emperor_takes_one_random_card():
    tables = [Table(seat("emperor"), seat(hand="manor temple"), seed=seed) for seed in range(12)]
    hands = {(*t.play("use emperor, seat +1, take cards").hand(A), "|", *t.hand(B)) for t in tables}
    assert hands == {("manor", "|", "temple"), ("temple", "|", "manor")}


def test_a_killed_emperor_moves_the_crown_when_the_round_ends_and_takes_nothing():
    table = Table(seat("assassin"), seat("emperor"), seat("warlord", hand="manor"), crown=A)
    table.play("name emperor").idle(2)
    assert (table.actor, table.game.round, table.offered) == (B, 1, {"seat +1", "seat +2"})
    table.play("seat +1")
    assert (table.crown, table.actor, table.gold, table.hand(C)) == (C, C, [2, 0, 2, 0], ["manor"])


def test_a_killed_emperor_whom_nobody_holds_leaves_the_crown():
    table = Table(seat("assassin"), cast="emperor", crown=C).play("name emperor").idle()
    assert (table.game.round, table.crown) == (2, C)
