"""The Assassin and the Magistrate. The Witch has a file of her own."""

import pytest

from tests.env.table import FIVE, SIX, A, B, C, Table, cards, seat


def test_r6_assassin_may_name_any_other_character_even_a_face_up_one():
    table = Table(seat("assassin"), face_up="thief bishop", cast="artist")
    assert table.choices("name") == cards("thief magician king bishop merchant architect warlord artist")


def test_assassin_names_once():
    assert not Table(seat("assassin")).play("name king").choices("name")


def test_assassin_costs_the_victim_the_whole_turn():
    table = Table(seat("assassin"), seat("merchant", gold=1, city="tavern"), seat("warlord"))
    table.play("name merchant").idle()
    assert (table.actor, table.gold[B]) == (C, 1)


def test_assassin_need_not_kill():
    assert Table(seat("assassin"), seat("merchant")).idle().actor == B


def test_assassin_naming_an_unheld_king_costs_nobody_a_turn_or_the_crown():
    table = Table(seat("assassin"), seat("thief"), seat("bishop"), seat("warlord"), crown=A)
    table.play("name king").idle(4)
    assert (table.gold, table.game.round, table.actor) == ([2, 2, 2, 2], 2, A)


def test_assassin_kill_lapses_with_the_round():
    table = Table(seat("assassin"), seat("merchant")).play("name merchant").idle()
    assert table.draft("warlord merchant architect bishop").finish_round().gold[B] == 2


def test_r7_assassin_may_kill_his_holders_other_character():
    table = Table(seat("assassin merchant"), seat("warlord"), players=2).play("name merchant").idle()
    assert table.actor == B


def test_assassin_leaves_the_victims_other_character_its_turn():
    table = Table(seat("assassin"), seat("merchant warlord"), players=2).play("name merchant").finish_round()
    assert table.gold[B] == 2


def test_r27_a_killed_character_triggers_no_district():
    table = Table(seat("assassin"), seat("merchant", city="park poor_house")).play("name merchant").finish_round()
    assert (table.gold[B], table.hand(B)) == (0, [])


def under_warrant(victim, *, city="", gold=0, others=(), **options):
    """A is the Magistrate and has signed a warrant on B's character; B has just gathered 2 gold."""
    table = Table(seat("magistrate", city=city, gold=gold), victim, *others, **options)
    table.play(f"name {victim['characters'][0]}, name thief, name warlord").idle()
    return table.play("gather gold")


def test_r6_magistrate_places_all_three_warrants_on_different_other_characters():
    table = Table(seat("magistrate"), face_up="thief")
    assert table.choices("name") == cards("thief magician king bishop merchant architect warlord")
    table.play("name king")
    assert table.offered == {f"name {c}" for c in cards("thief magician bishop merchant architect warlord")}
    table.play("name thief")
    assert table.offered == {f"name {c}" for c in cards("magician bishop merchant architect warlord")}
    assert table.play("name bishop").offered == {"gather gold", "gather cards"}


def test_magistrate_confiscates_for_free_and_the_victim_gets_the_gold_back_but_not_the_build():
    table = under_warrant(seat("king", gold=2, hand="manor temple")).play("build manor")
    assert (table.actor, table.offered, table.city(B)) == (A, {"confiscate", "pass"}, [])
    table.play("confiscate")
    assert (table.city(A), table.city(B), table.hand(B), table.gold[:2]) == (["manor"], [], ["temple"], [2, 4])
    assert (table.actor, table.can("build temple")) == (B, False)


@pytest.mark.parametrize(("answer", "city"), [("pass", "temple church"), ("confiscate", "church")])
def test_r14_magistrate_has_one_chance_and_later_builds_are_out_of_reach(answer, city):
    table = under_warrant(seat("architect", gold=1, hand="temple church"))
    table.play(f"build temple, {answer}, build church")
    assert (table.actor, table.city(B)) == (B, cards(city))


@pytest.mark.parametrize("decoy", ["bishop", "merchant"])
def test_r32_magistrate_is_asked_about_a_decoy_too_but_can_only_pass(decoy):
    table = Table(seat("magistrate"), seat(decoy, hand="temple")).play("name king, name bishop, name merchant")
    table.idle().play("gather gold, build temple")
    assert (table.actor, table.offered) == (A, {"pass"})
    assert table.play("pass").city(B) == ["temple"]


def test_magistrate_is_not_asked_about_an_unmarked_character():
    table = Table(seat("magistrate"), seat("warlord", hand="temple")).play("name king, name bishop, name merchant")
    assert table.idle().play("gather gold, build temple").city(B) == ["temple"]


@pytest.mark.parametrize("city", ["temple", "temple quarry"])
def test_r14_magistrate_cannot_confiscate_a_duplicate_even_with_the_quarry_and_loses_the_chance(city):
    table = under_warrant(seat("architect", gold=1, hand="temple church"), city=city)
    table.play("build temple, build church")
    assert (table.actor, table.city(B)) == (B, cards("temple church"))


def test_magistrate_warrants_lapse_with_the_round():
    table = under_warrant(seat("king", hand="temple")).play("end turn").draft("warlord king bishop merchant")
    assert table.play("gather gold, build temple").city(B) == ["temple"]


def test_r7_magistrate_cannot_confiscate_from_his_holders_other_character():
    table = Table(seat("magistrate king", hand="temple"), players=2).play("name king, name thief, name warlord")
    table.idle().play("gather gold, build temple")
    assert (table.offered, table.gold[A], table.city(A)) == ({"end turn"}, 3, ["temple"])


def test_magistrate_warrant_is_on_the_character_and_not_on_its_holders_other_turn():
    table = Table(seat("magistrate"), seat("bishop architect", hand="temple church"), players=2)
    table.play("name architect, name thief, name warlord").idle().play("gather gold, build temple, end turn")
    table.play("gather gold, build church, confiscate")
    assert (table.city(A), table.city(B)) == (["church"], ["temple"])


def test_magistrate_pays_the_tax_on_what_he_confiscates():
    table = under_warrant(seat("king", gold=2, hand="manor"), cast="tax_collector").play("build manor, confiscate")
    assert (table.gold[:2], table.tax_pot) == ([1, 4], 1)


def test_magistrate_is_taxed_even_in_the_tax_collectors_turn():
    table = under_warrant(seat("tax_collector", gold=2, hand="manor")).play("build manor, confiscate")
    assert (table.gold[:2], table.tax_pot) == ([1, 4], 1)


@pytest.mark.parametrize(
    ("hand", "city", "free_build"),
    [
        ("palace", "framework", "build palace, pay framework"),
        ("necropolis", "tavern", "build necropolis, pay district, target tavern"),
    ],
)
def test_magistrate_cannot_reach_a_framework_or_necropolis_build_but_the_next_paid_one(hand, city, free_build):
    table = under_warrant(seat("architect", hand=f"{hand} temple", city=city)).play(free_build)
    assert (table.actor, table.city(B)) == (B, [hand])
    assert table.play("build temple, confiscate").city(A) == ["temple"]


def test_magistrate_reaches_a_necropolis_paid_in_gold():
    table = under_warrant(seat("king", gold=3, hand="necropolis", city="tavern"))
    assert table.play("build necropolis, pay gold, confiscate").city(A) == ["necropolis"]


@pytest.mark.parametrize(
    ("character", "district"), [("king", "stables"), ("trader", "market")], ids=["stables", "trader"]
)
def test_r14_magistrate_taking_a_build_outside_the_limit_leaves_the_limit_unused(character, district):
    table = under_warrant(seat(character, hand=f"{district} temple")).play(f"build {district}, confiscate")
    assert table.play("build temple").city(B) == ["temple"]


def test_r13_magistrate_reaches_the_wizards_immediate_build_which_uses_no_limit():
    table = under_warrant(seat("wizard", hand="temple"), others=[seat(hand="market")])
    table.play("use wizard, seat +1, choose market, build market, confiscate, build temple")
    assert (table.city(A), table.city(B), table.gold[B]) == (["market"], ["temple"], 1)


def test_r13_magistrate_returns_the_thieves_dens_gold_but_not_its_cards():
    table = under_warrant(seat("king", gold=2, hand="thieves_den manor temple church"))
    table.play("build thieves_den, pay cards, choose manor, choose temple, done, confiscate")
    assert (table.city(A), table.gold[B], table.hand(B)) == (["thieves_den"], 4, ["church"])
    assert sorted(table.deck[-2:]) == cards("manor temple")


def test_r13_magistrate_reaches_a_thieves_den_bought_with_cards_alone():
    table = under_warrant(seat("king", hand="thieves_den manor manor manor tavern tavern tavern"))
    table.play("build thieves_den, pay cards" + ", choose manor, choose tavern" * 3 + ", confiscate")
    assert (table.city(A), table.gold[B], table.hand(B)) == (["thieves_den"], 2, [])


def test_r13_magistrate_returns_the_cardinals_full_price_and_the_lender_keeps_the_cards():
    table = under_warrant(seat("cardinal", hand="castle temple church"), others=[seat(gold=3)])
    table.play("build castle, borrow, seat +1, choose temple, choose church, confiscate")
    assert (table.city(A), table.gold[:3], table.hand(C)) == (["castle"], [2, 4, 1], cards("temple church"))


def test_r13_magistrate_refund_is_not_repeated_for_the_alchemist():
    table = under_warrant(seat("alchemist", gold=1, hand="manor")).play("build manor, confiscate, end turn")
    assert table.gold[B] == 3


def test_magistrate_returns_the_price_paid_and_not_the_cost():
    table = under_warrant(seat("king", gold=3, hand="library", city="factory")).play("build library, confiscate")
    assert table.gold[B] == 5


def test_r14_magistrate_can_complete_his_city_and_the_victim_does_not():
    table = under_warrant(seat("king", hand="prison", city=SIX), city=SIX).play("build prison, confiscate, end turn")
    assert (table.completed(A), table.completed(B), table.game.is_over) == ("first", None, True)


def test_r14_magistrate_with_five_districts_cannot_confiscate_the_monument():
    assert under_warrant(seat("king", gold=2, hand="monument"), city=FIVE).play("build monument").city(B) == [
        "monument"
    ]
    table = under_warrant(seat("king", gold=2, hand="monument"), city="manor castle palace temple")
    assert table.play("build monument").can("confiscate")
