"""The Queen, the Artist and the Tax Collector."""

import pytest

from tests.env.table import A, B, C, E, Table, cards, seat


def queen_and(character, place, players=5, **options):
    """The Queen sits at A, and `character` at `place`."""
    seats = [seat("queen"), *(seat() for _ in range(players - 1))]
    seats[place] = seat(character)
    return Table(*seats, **options)


@pytest.mark.parametrize("rank4", ["king", "patrician"])
@pytest.mark.parametrize(("players", "place"), [(5, 1), (5, 4), (8, 1), (8, 7)])
def test_queen_gains_three_gold_once_beside_rank_4(rank4, players, place):
    table = queen_and(rank4, place, players).idle().play("use queen")
    assert (table.gold[A], table.can("use queen")) == (3, False)
    assert table.finish_round().gold[A] == 5


@pytest.mark.parametrize(("character", "place"), [("king", 2), ("king", 3), ("bishop", 1)])
def test_queen_gains_nothing_without_rank_4_beside_her(character, place):
    assert not queen_and(character, place, crown=B).idle().can("use queen")


@pytest.mark.parametrize(("place", "new_holder", "paid"), [(B, "+1", True), (C, "+2", False)])
def test_queen_looks_at_the_emperors_seat_and_not_at_the_crown(place, new_holder, paid):
    table = queen_and("emperor", place).play(f"use emperor, seat {new_holder}").idle()
    assert table.can("use queen") == paid


@pytest.mark.parametrize("rank4", ["king", "patrician", "emperor"])
@pytest.mark.parametrize(("place", "gold"), [(B, 5), (E, 5), (C, 2)])
def test_queen_beside_a_killed_rank_4_is_paid_when_the_round_ends(rank4, place, gold):
    table = queen_and(rank4, place, killed=rank4)
    assert (table.actor, table.can("use queen")) == (A, False)
    assert table.finish_round().gold[A] == gold


def test_queen_gains_nothing_when_killed():
    assert queen_and("king", B, killed="queen").finish_round().gold[A] == 0


def test_r23_artist_beautifies_up_to_two_districts_at_any_moments_for_a_coin_each():
    table = Table(seat("artist", gold=3, hand="temple", city="manor castle"))
    table.play("use artist, target manor, gather gold, build temple, use artist, target temple")
    assert (table.gold[A], table.beautified(A), table.can("use artist")) == (2, cards("manor temple"), False)
    assert table.scores[A] == 3 + 4 + 1 + 2


def test_artist_beautifies_only_his_own_districts_and_none_twice():
    table = Table(seat("artist", gold=3, city="manor keep", beautified="manor"), seat(city="temple"))
    assert table.play("use artist").offered == {"target keep"}
    assert not table.play("target keep").can("use artist")


def test_artist_needs_a_coin():
    assert not Table(seat("artist", city="manor")).can("use artist")


def test_artist_may_beautify_both_copies_of_a_duplicate():
    table = Table(seat("artist", gold=2, city="manor manor")).play("use artist, target manor, use artist, target manor")
    assert table.beautified(A) == ["manor", "manor"]


def test_artist_coins_stay_for_good():
    assert Table(seat("artist", gold=1, city="manor")).play("use artist, target manor").idle().beautified(A) == [
        "manor"
    ]


def test_tax_collector_in_the_cast_taxes_every_builder_with_gold_left_and_the_pot_carries_over():
    table = Table(
        seat("assassin", hand="temple tavern"),
        seat("thief", hand="temple"),
        seat("king", hand="temple"),
        seat("warlord", hand="church"),
        cast="tax_collector",
    )
    table.play("gather gold, build temple, end turn, " * 3 + "gather gold, build church, end turn")
    assert (table.gold, table.view(B).tax_pot) == ([0, 0, 0, 0], 3)
    table.draft("king tax_collector bishop merchant").play("gather gold, build tavern, end turn").idle(2)
    assert table.tax_pot == 4
    table.play("use tax_collector")
    assert (table.gold[B], table.tax_pot) == (4, 0)


def test_no_tax_without_the_tax_collector_in_the_cast():
    table = Table(seat("king", hand="temple"), cast="artist").play("gather gold, build temple")
    assert (table.gold[A], table.tax_pot) == (1, 0)


@pytest.mark.parametrize("absence", [{"killed": "tax_collector"}, {"face_up": "tax_collector"}])
def test_tax_collector_taxes_each_build_even_when_killed_or_discarded(absence):
    table = Table(seat("architect", gold=3, hand="temple tavern watchtower"), **absence)
    table.play("gather gold, build temple, build tavern, build watchtower")
    assert (table.gold[A], table.tax_pot) == (0, 2)


@pytest.mark.parametrize(
    ("hand", "city", "build", "gold"),
    [
        ("palace", "framework", "build palace, pay framework", 6),
        ("necropolis", "tavern", "build necropolis, pay district, target tavern", 6),
        ("thieves_den manor temple", "", "build thieves_den, pay cards, choose manor, done", 1),
        ("stables", "", "build stables", 4),
    ],
)
def test_r25_every_way_to_build_is_taxed(hand, city, build, gold):
    table = Table(seat("king", gold=5, hand=hand, city=city), cast="tax_collector").play(f"gather gold, {build}")
    assert (table.gold[A], table.tax_pot) == (gold, 1)


def test_tax_collector_builds_untaxed_but_his_holders_other_turn_is_taxed():
    table = Table(seat("king tax_collector", hand="temple tavern"), players=3)
    table.play("gather gold, build temple, end turn")
    assert (table.gold[A], table.tax_pot) == (0, 1)
    table.play("gather gold, build tavern")
    assert (table.gold[A], table.tax_pot) == (1, 1)


def test_tax_collector_need_not_collect_and_is_not_offered_an_empty_pot():
    assert Table(seat("tax_collector"), tax_pot=2).idle().tax_pot == 2
    assert not Table(seat("tax_collector")).can("use tax_collector")


def test_r18_a_pot_left_at_the_end_is_nobodys():
    table = Table(seat("tax_collector", city="imperial_treasury"), tax_pot=4, max_rounds=1).idle()
    assert (table.game.is_over, table.scores[A]) == (True, 5 + 2)


@pytest.mark.parametrize("character", ["artist", "tax_collector"])
def test_no_other_rank_9_is_paid_beside_a_killed_king(character):
    assert Table(seat(character), seat("king"), players=5, killed="king").idle().gold[A] == 2
