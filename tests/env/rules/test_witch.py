"""The Witch, alone and as each character that she can bewitch."""

import pytest

from tests.env.table import SIX, A, B, C, D, Table, cards, seat

GATHERING = {"gather gold", "gather cards"}


def resumed(witch, victim, *others, **options):
    """A has bewitched B's character, both have gathered 2 gold, and A plays on as that character."""
    table = Table(witch, victim, *others, **options)
    table.play(f"gather gold, name {victim['characters'][0]}, gather gold")
    assert table.actor == A
    return table


def test_witch_must_gather_and_then_name_and_can_do_nothing_else():
    table = Table(seat("witch", gold=5, hand="tavern stables", city="smithy laboratory museum armory"))
    assert table.offered == GATHERING
    table.play("gather gold")
    assert table.offered == {f"name {c}" for c in cards("thief magician king bishop merchant architect warlord")}


def test_witch_never_resumes_if_nobody_holds_the_character():
    table = Table(seat("witch", gold=5, hand="tavern", city="manor castle palace temple church market"))
    table.play("gather gold, name merchant")
    assert (table.game.round, len(table.city(A)), table.gold[A]) == (2, 6, 7)


def test_witch_who_never_resumes_gets_nothing_from_park_or_poor_house():
    table = Table(seat("witch", city="park")).play("gather gold, name merchant")
    assert table.hand(A) == []
    table = Table(seat("witch", city="poor_house"), deck="manor temple")
    assert table.play("gather cards, choose manor, name merchant").gold[A] == 0


def test_witch_who_resumes_gets_park_and_poor_house_and_her_victim_does_not():
    table = resumed(seat("witch", hand="church", city="park poor_house"), seat("bishop"))
    table.play("build church, end turn")
    assert (table.gold[A], len(table.hand(A))) == (1, 2)
    assert resumed(seat("witch"), seat("bishop", city="park")).play("end turn").hand(B) == []
    table = Table(seat("witch"), seat("bishop", city="poor_house"), deck="manor temple")
    assert table.play("gather gold, name bishop, gather cards, choose manor, end turn").gold[B] == 0


@pytest.mark.parametrize("owner", [A, B])
def test_witch_and_her_victim_gather_with_gold_mine_library_and_observatory(owner):
    seats = [seat("witch"), seat("bishop")]
    seats[owner]["city"] = cards("gold_mine library observatory")
    lead_in = "gather gold, name bishop, " if owner == B else ""
    assert Table(*seats).play(f"{lead_in}gather gold").gold[owner] == 3
    assert len(Table(*seats).play(f"{lead_in}gather cards").hand(owner)) == 3


def test_witch_leaves_her_victim_only_the_gathering():
    table = Table(seat("witch"), seat("merchant", gold=5, hand="manor", city="tavern smithy"), seat("warlord"))
    table.play("gather gold, name merchant")
    assert (table.actor, table.offered) == (B, GATHERING)
    table.play("gather gold, end turn")
    assert (table.actor, table.gold[B]) == (C, 7)


def test_witch_waits_for_the_bewitched_rank():
    table = Table(seat("witch"), seat("warlord"), seat("king")).play("gather gold, name warlord")
    assert table.actor == C
    assert table.idle().actor == B


def test_r12_witch_resumes_with_her_own_hand_stash_and_city_and_does_not_gather_again():
    table = resumed(
        seat("witch", hand="manor", city="tavern laboratory"),
        seat("merchant", hand="temple", city="market docks smithy"),
    )
    assert table.offered == {"use merchant", "take income", "use laboratory", "end turn"}
    table.play("use merchant, take income, build manor")
    assert (table.gold[:2], table.city(A)) == ([1, 2], cards("tavern laboratory manor"))


def test_witch_gets_nothing_from_her_victims_uniques():
    table = resumed(seat("witch", gold=3, hand="library temple", city="temple"), seat("king", city="factory quarry"))
    assert not table.choices("build")


def test_witch_lapses_with_the_round():
    table = resumed(seat("witch"), seat("king", hand="temple")).play("end turn").draft("warlord king bishop merchant")
    assert table.play("gather gold, build temple").city(B) == ["temple"]


def test_r7_witch_may_bewitch_her_holders_other_character():
    table = Table(seat("witch architect", hand="temple church"), players=2)
    table.play("gather gold, name architect, gather gold, build temple, build church")
    assert table.gold[A] == 1


def test_r12_witch_as_thief_gets_the_loot():
    table = resumed(seat("witch"), seat("thief"), seat("king", gold=5))
    assert table.choices("name") == cards("magician king bishop merchant architect warlord")
    assert table.play("name king, end turn").gold[:3] == [7, 2, 0]


def test_witch_as_spy_may_spy_on_her_victim():
    table = resumed(seat("witch"), seat("spy", hand="manor")).play("use spy, seat +1, type noble")
    assert (table.gold[:2], len(table.hand(A))) == ([3, 1], 1)


def test_witch_as_blackmailer_gets_the_bribes_and_decides_on_reveals():
    table = resumed(seat("witch"), seat("blackmailer"), seat("king", gold=2), seat("bishop", gold=3))
    table.play("name bishop, name king, end turn, gather gold, bribe, end turn, gather gold, refuse")
    assert table.actor == A
    assert table.play("reveal threat").gold == [9, 2, 2, 0]


def test_r8_witch_as_magician_may_swap_with_her_victim():
    table = resumed(seat("witch", hand="temple"), seat("magician", hand="manor")).play("use magician, seat +1")
    assert (table.hand(A), table.hand(B)) == (["manor"], ["temple"])


def test_witch_as_wizard_builds_duplicates():
    table = resumed(seat("witch", hand="temple", city="temple"), seat("wizard", hand="temple"))
    table.play("use wizard, seat +1, choose temple, build temple, build temple")
    assert table.city(A) == ["temple"] * 3


def test_witch_as_seer_takes_from_her_victim_and_builds_two():
    table = resumed(seat("witch", hand="tavern manor"), seat("seer", hand="temple"))
    table.play("use seer, choose manor, build temple, build tavern")
    assert (table.hand(B), table.city(A)) == (["manor"], cards("temple tavern"))


@pytest.mark.parametrize(("character", "gold", "hand"), [("king", 4, 0), ("patrician", 2, 2)])
def test_witch_as_king_or_patrician_gets_the_income_and_the_holder_the_crown(character, gold, hand):
    table = resumed(seat("witch", city="manor castle"), seat(character, city="palace"), crown=D)
    table.play("take income, end turn")
    assert (table.crown, table.gold[:2], len(table.hand(A))) == (B, [gold, 2], hand)


def test_r11_witch_as_emperor_must_move_the_crown_and_takes_the_resource():
    table = resumed(seat("witch", gold=2), seat("emperor"), seat(), seat(gold=3), crown=C)
    assert not table.can("end turn")
    assert table.play("use emperor").offered == {"seat +1", "seat +3"}
    table.play("seat +3, take gold")
    assert (table.crown, table.gold) == (D, [5, 2, 0, 2])


def test_witch_as_bishop_has_the_immunity_and_the_holder_does_not():
    table = resumed(seat("witch", city="temple"), seat("bishop", city="church"), seat("warlord", gold=5))
    assert table.play("end turn, use warlord").offered == {"seat +3"}


def test_r12_witch_as_abbot_compares_her_own_stash():
    table = resumed(seat("witch"), seat("abbot", gold=4)).play("use abbot, seat +1")
    assert table.gold[:2] == [3, 5]
    assert not resumed(seat("witch", gold=4), seat("abbot")).can("use abbot")


def test_witch_as_cardinal_may_borrow_from_her_victim():
    table = resumed(seat("witch", hand="manor temple"), seat("cardinal"))
    table.play("build manor, borrow, seat +1, choose temple")
    assert (table.city(A), table.gold[:2], table.hand(B)) == (["manor"], [0, 1], ["temple"])


def test_r12_witch_as_alchemist_is_refunded():
    assert resumed(seat("witch", hand="church"), seat("alchemist")).play("build church, end turn").gold[:2] == [2, 2]


def test_witch_as_trader_builds_any_number_of_trade_districts():
    table = resumed(seat("witch", gold=2, hand="tavern market temple"), seat("trader"))
    assert len(table.play("build temple, build tavern, build market").city(A)) == 3


def test_witch_as_architect_draws_two_and_builds_three():
    table = resumed(seat("witch", gold=1, hand="temple"), seat("architect"), deck="tavern watchtower")
    assert len(table.play("use architect, build temple, build tavern, build watchtower").city(A)) == 3


def test_witch_as_navigator_cannot_build():
    table = resumed(seat("witch", hand="tavern stables"), seat("navigator")).play("use navigator, take gold")
    assert (table.gold[:2], table.offered) == ([6, 2], {"end turn"})


def test_witch_as_scholar_keeps_one_of_seven():
    table = resumed(seat("witch"), seat("scholar"), deck=f"{SIX} harbor").play("use scholar, choose harbor")
    assert (table.hand(A), table.hand(B)) == (["harbor"], [])


@pytest.mark.parametrize(
    ("character", "own_target", "city", "gold"),
    [
        ("warlord", "", "temple", [1, 2]),
        ("marshal", "", "temple church", [0, 4]),
        ("diplomat", ", target temple", "church", [1, 3]),
    ],
)
def test_witch_as_rank_8_may_strike_her_victim(character, own_target, city, gold):
    table = resumed(seat("witch", city="temple"), seat(character, city="church"))
    table.play(f"use {character}, seat +1, target church{own_target}")
    assert (table.city(A), table.gold[:2]) == (cards(city), gold)


@pytest.mark.parametrize(("kings_seat", "paid"), [(C, False), (4, True)])
def test_r12_witch_as_queen_counts_from_her_own_seat(kings_seat, paid):
    seats = [seat("witch"), seat("queen"), seat(), seat(), seat()]
    seats[kings_seat] = seat("king")
    table = Table(*seats).play("gather gold, name queen").idle().play("gather gold")
    assert (table.actor, table.can("use queen")) == (A, paid)


@pytest.mark.parametrize(("queens_seat", "paid"), [(C, True), (4, False)])
def test_r12_for_the_queen_a_bewitched_rank_4_sits_where_its_holder_sits(queens_seat, paid):
    seats = [seat("witch"), seat("king"), seat(), seat(), seat()]
    seats[queens_seat] = seat("queen")
    table = resumed(*seats).play("end turn")
    assert (table.actor, table.can("use queen")) == (queens_seat, paid)


def test_witch_as_artist_beautifies_her_own_city():
    table = resumed(seat("witch", city="temple"), seat("artist", city="church"))
    assert table.play("use artist").offered == {"target temple"}
    assert (table.play("target temple").beautified(A), table.gold[:2]) == (["temple"], [1, 2])


def test_r12_witch_as_tax_collector_takes_the_pot_and_builds_untaxed():
    table = resumed(seat("witch", hand="temple"), seat("tax_collector"), tax_pot=3)
    table.play("use tax_collector, build temple")
    assert (table.gold[:2], table.tax_pot) == ([4, 2], 0)
