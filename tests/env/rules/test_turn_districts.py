"""Unique districts that act during their owner's turn."""

import pytest

from tests.env.table import FIVE, SEVEN, SIX, A, B, Table, cards, seat

ONCE_A_TURN = {
    "laboratory": "use laboratory, choose tavern",
    "museum": "use museum, choose tavern",
    "smithy": "use smithy",
}


def test_r5_gold_mine_makes_gathered_gold_three_and_adds_nothing_to_cards():
    assert Table(seat("bishop", city="gold_mine")).play("gather gold").gold[A] == 3
    assert Table(seat("bishop", city="gold_mine"), deck="manor temple").play("gather cards, choose manor").gold[A] == 0


def test_r5_library_keeps_both_gathered_cards():
    table = Table(seat("bishop", city="library"), whole_deck="manor temple docks").play("gather cards")
    assert (table.hand(A), table.deck, table.offered) == (cards("manor temple"), ["docks"], {"end turn"})


def test_r5_observatory_keeps_one_of_three():
    table = Table(seat("bishop", city="observatory"), whole_deck="manor temple docks harbor").play("gather cards")
    assert table.choices("choose") == cards("manor temple docks")
    table.play("choose docks")
    assert (table.hand(A), table.deck[0], sorted(table.deck[1:])) == (["docks"], "harbor", cards("manor temple"))


def test_r27_library_with_observatory_keeps_three():
    table = Table(seat("bishop", city="library observatory"), deck="manor temple docks").play("gather cards")
    assert table.hand(A) == cards("manor temple docks")


def test_districts_work_only_for_their_owner_and_only_from_the_city():
    districts = "gold_mine laboratory smithy museum armory park"
    for table in Table(seat("bishop", hand=districts)), Table(seat("bishop", hand="palace"), seat(city=districts)):
        assert (table.play("gather gold").offered, table.gold[A]) == ({"end turn"}, 2)


def test_laboratory_turns_a_card_into_two_gold():
    table = Table(seat("bishop", hand="manor temple", city="laboratory")).play("use laboratory, choose manor")
    assert (table.gold[A], table.hand(A), table.deck[-1]) == (2, ["temple"], "manor")


def test_smithy_turns_two_gold_into_three_cards():
    table = Table(seat("bishop", gold=2, city="smithy"), deck="manor temple docks").play("use smithy")
    assert (table.gold[A], table.hand(A)) == (0, cards("manor temple docks"))


@pytest.mark.parametrize("district", ONCE_A_TURN)
def test_laboratory_museum_and_smithy_need_something_to_spend(district):
    assert not Table(seat("bishop", gold=1, city=district)).can(f"use {district}")


@pytest.mark.parametrize("district", ONCE_A_TURN)
def test_r27_a_once_a_turn_district_works_once_in_each_of_two_turns(district):
    table = Table(seat("king bishop", gold=9, hand="tavern tavern tavern", city=district), players=2)
    for _ in range(2):
        assert not table.play(ONCE_A_TURN[district]).can(f"use {district}")
        table.idle()


def test_the_once_a_turn_districts_do_not_use_each_other_up():
    table = Table(seat("bishop", hand="tavern tavern", city="laboratory museum smithy"))
    table.play(", ".join(ONCE_A_TURN.values()))
    assert (table.gold[A], len(table.hand(A)), table.museum(A)) == (0, 3, ["tavern"])


def test_r29_museum_scores_a_point_for_each_tucked_card_which_is_neither_hand_nor_city():
    table = Table(seat("king", hand="manor temple", city="museum map_room", museum="castle"))
    table.play("use museum, choose manor")
    assert (table.hand(A), table.museum(A), table.can("take income")) == (["temple"], cards("castle manor"), False)
    assert table.scores[A] == 4 + 5 + 2 + 1


def test_museum_cards_follow_it_to_a_new_owner_who_may_tuck_at_once():
    table = Table(seat("diplomat", hand="docks", city="castle"), seat(city="museum", museum="manor temple"))
    table.play("use diplomat, seat +1, target museum, target castle, use museum, choose docks")
    assert (table.museum(A), table.museum(B), table.scores[:2]) == (cards("manor temple docks"), [], [7, 4])


@pytest.mark.parametrize(
    "actions",
    [
        "use warlord, seat +0, target museum",
        "use armory, seat +0, target museum",
        "gather gold, build necropolis, pay district, target museum",
    ],
)
def test_museum_cards_are_discarded_when_it_is_destroyed(actions):
    table = Table(
        seat("warlord", gold=3, hand="necropolis", city="museum armory", museum="manor temple"), whole_deck=""
    )
    table.play(actions)
    assert (set(table.deck) - {"armory"}, table.museum(A)) == ({"museum", "manor", "temple"}, [])


@pytest.mark.parametrize(("hand", "after"), [("", "manor temple"), ("palace", "palace")])
def test_r5_park_draws_two_cards_into_an_empty_hand_when_the_turn_ends(hand, after):
    table = Table(seat("bishop", hand=hand, city="park"), deck="manor temple").play("gather gold")
    assert table.hand(A) == cards(hand)
    assert table.play("end turn").hand(A) == cards(after)


@pytest.mark.parametrize(("gold", "after"), [(0, 1), (1, 1), (2, 2)])
def test_r5_poor_house_puts_a_coin_in_an_empty_stash_when_the_turn_ends(gold, after):
    table = Table(seat("bishop", gold=gold, hand="church", city="poor_house")).play("gather gold, build church")
    assert table.gold[A] == gold
    assert table.play("end turn").gold[A] == after


def test_r4_park_and_poor_house_work_in_the_turn_that_builds_them():
    table = Table(seat("architect", gold=8, hand="park poor_house"))
    table.play("gather gold, build park, build poor_house, end turn")
    assert (table.gold[A], len(table.hand(A))) == (1, 2)


def test_r27_park_and_poor_house_work_in_both_of_a_players_turns():
    table = Table(seat("king architect", hand="church", city="park poor_house"), players=2, deck="temple market")
    table.play("gather gold, build church, end turn, gather gold, build temple, build market, end turn")
    assert (table.gold[A], len(table.hand(A))) == (1, 2)


@pytest.mark.parametrize(
    ("character", "gold", "hand"),
    [
        ("king", 2, 0),
        ("emperor", 2, 0),
        ("patrician", 0, 2),
        ("bishop", 1, 0),
        ("cardinal", 0, 1),
        ("merchant", 1, 0),
        ("trader", 1, 0),
        ("warlord", 1, 0),
        ("diplomat", 1, 0),
        ("marshal", 1, 0),
    ],
)
def test_r5_school_of_magic_has_the_type_of_any_income(character, gold, hand):
    table = Table(seat(character, city="school_of_magic manor")).play("take income")
    assert (table.gold[A], len(table.hand(A))) == (gold, hand)


@pytest.mark.parametrize(("choice", "gold", "hand"), [("take gold", 1, 0), ("take cards", 0, 1)])
def test_school_of_magic_gives_the_abbot_one_gold_or_one_card(choice, gold, hand):
    table = Table(seat("abbot", city="school_of_magic")).play(f"take income, {choice}")
    assert (table.gold[A], len(table.hand(A)), table.choices("take")) == (gold, hand, [])


def test_r28_haunted_quarter_pays_no_income():
    assert not Table(seat("king", city="haunted_quarter")).can("take income")


def test_armory_destroys_itself_and_another_district_for_free_and_both_go_under_the_deck():
    tables = [Table(seat("king", city="armory"), seat(city="palace"), whole_deck="docks", seed=s) for s in range(12)]
    for table in tables:
        table.play("use armory, seat +1, target palace")
        assert (table.city(A), table.city(B), table.gold[:2]) == ([], [], [0, 0])
    assert {tuple(table.deck) for table in tables} == {("docks", "armory", "palace"), ("docks", "palace", "armory")}


@pytest.mark.parametrize("target", ["keep", "temple", "great_wall"])
def test_r24_armory_is_not_stopped_by_keep_bishop_or_great_wall(target):
    table = Table(seat("merchant", city="armory"), seat("bishop", city="keep temple great_wall")).idle()
    assert target not in table.play(f"use armory, seat +1, target {target}").city(B)


def test_r24_armory_may_hit_its_own_city_but_not_itself_or_a_completed_city():
    table = Table(seat("king", city="armory temple"), seat(city=SEVEN, completed="first"))
    assert table.play("use armory").offered == {"seat +0"}
    assert table.play("seat +0").offered == {"target temple"}
    assert not Table(seat("king", city="armory")).can("use armory")


def test_r24_armory_cannot_be_used_from_a_completed_city():
    assert Table(seat("king", city=f"{FIVE} armory"), seat(city="docks")).can("use armory")
    assert not Table(seat("king", city=f"{SIX} armory", completed="first"), seat(city="docks")).can("use armory")


def test_armory_leaves_the_warlord_his_own_strike():
    table = Table(seat("warlord", city="armory"), seat(city="palace temple"))
    assert table.play("use armory, seat +1, target palace, use warlord, seat +1, target temple").city(B) == []


def test_r23_armory_sends_the_coins_of_both_districts_to_the_bank():
    table = Table(seat("artist", city="armory", beautified="armory"), seat(city="manor", beautified="manor"))
    table.play("use armory, seat +1, target beautified manor")
    assert (table.scores[:2], table.gold[:2]) == ([0, 0], [0, 0])


@pytest.mark.parametrize("district", ["armory", "laboratory", "museum", "smithy"])
def test_a_district_offers_only_its_own_action(district):
    table = Table(seat("bishop", gold=2, hand="manor", city=district), seat(city="docks"))
    assert table.choices("use") == [district]
