"""What every turn has in common: the call, gathering, building, income and a short deck."""

import pytest

from tests.env.table import RANK_OF, A, B, C, D, Table, cards, seat

# One of each type and then some, so that each character's count differs: 1 noble, 2 religious, 3 trade, 4 military.
MIXED_CITY = "manor temple church tavern market docks watchtower prison barracks fortress"
INCOME = {  # character: (gold, cards) from MIXED_CITY
    "king": (1, 0),
    "emperor": (1, 0),
    "patrician": (0, 1),
    "bishop": (2, 0),
    "cardinal": (0, 2),
    "merchant": (3, 0),
    "trader": (3, 0),
    "warlord": (4, 0),
    "diplomat": (4, 0),
    "marshal": (4, 0),
}
LIMITS = dict.fromkeys(RANK_OF, 1) | {"witch": 0, "navigator": 0, "seer": 2, "scholar": 2, "architect": 3}


def test_ranks_are_called_upwards_whatever_the_seating():
    table = Table(seat("warlord"), seat("thief"), seat("architect"), seat("bishop"))
    order = []
    for _ in range(4):
        order.append(table.actor)
        table.idle()
    assert (order, table.game.round) == ([B, D, C, A], 2)


@pytest.mark.parametrize("players", [2, 3])
def test_two_characters_are_two_turns_with_one_stash_and_city(players):
    table = Table(seat("thief architect", hand="temple church tavern"), seat("king"), players=players)
    table.play("gather gold, build temple")
    assert not table.can("build tavern")
    assert not table.can("use architect")
    table.play("end turn").idle().play("gather gold, build church, build tavern")
    assert not table.choices("name")
    assert (table.city(A), table.gold[A]) == (cards("temple church tavern"), 0)


def test_gathering_comes_once_and_before_building_or_ending_the_turn():
    table = Table(seat("bishop", gold=3, hand="manor"))
    assert table.offered == {"gather gold", "gather cards"}
    table.play("gather gold")
    assert (table.gold[A], table.offered) == (5, {"build manor", "end turn"})


def test_gathering_cards_keeps_one_of_two_and_puts_the_other_under_the_deck():
    table = Table(seat("bishop"), whole_deck="manor temple tavern").play("gather cards")
    assert table.offered == {"choose manor", "choose temple"}
    table.play("choose temple")
    assert (table.hand(A), table.deck, table.gold[A]) == (["temple"], ["tavern", "manor"], 0)
    assert table.offered == {"end turn"}


def test_a_build_needs_the_whole_price():
    table = Table(seat("bishop", gold=1, hand="temple manor castle")).play("gather gold")
    assert table.choices("build") == cards("temple manor")


def test_a_duplicate_cannot_be_built_even_within_one_turn():
    table = Table(seat("architect", gold=4, hand="market market")).play("gather gold, build market")
    assert (table.city(A), table.hand(A), table.gold[A]) == (["market"], ["market"], 4)
    assert not table.can("build market")


def test_another_citys_district_is_no_duplicate():
    assert Table(seat("bishop", hand="market"), seat(city="market")).play("gather gold").can("build market")


@pytest.mark.parametrize("character", LIMITS)
def test_each_character_has_its_building_limit(character):
    table = Table(seat(character, gold=20, hand="manor temple church prison"), players=5).play("gather gold")
    while table.choices("build"):
        table.play(f"build {table.choices('build')[0]}")
    assert len(table.city(A)) == LIMITS[character]


@pytest.mark.parametrize("character", INCOME)
def test_income_is_one_resource_for_each_own_district_of_the_characters_type(character):
    table = Table(seat(character, city=MIXED_CITY, completed="first"), seat(city="castle monastery harbor"))
    table.play("take income")
    assert (table.gold[A], len(table.hand(A))) == INCOME[character]
    assert not table.can("take income")


@pytest.mark.parametrize("character", sorted(RANK_OF.keys() - INCOME.keys() - {"abbot"}))
def test_other_characters_have_no_income_even_with_the_school_of_magic(character):
    table = Table(seat(character, city="manor temple tavern prison school_of_magic"), players=5)
    assert not table.can("take income")
    assert not table.play("gather gold").can("take income")


def test_income_before_a_build_cannot_be_taken_again():
    table = Table(seat("king", gold=1, hand="castle", city="manor")).play("gather gold, take income, build castle")
    assert (table.gold[A], table.can("take income")) == (0, False)


def test_income_after_a_build_counts_the_new_district():
    table = Table(seat("king", gold=2, hand="castle", city="manor")).play("gather gold, build castle, take income")
    assert table.gold[A] == 2


def test_income_is_optional_and_not_offered_when_it_is_nothing():
    assert Table(seat("king", city="manor")).idle().gold[A] == 2
    assert not Table(seat("king", hand="manor", city="temple")).can("take income")


def test_r4_abilities_and_districts_may_come_before_gathering():
    table = Table(seat("merchant", hand="manor", city="tavern laboratory smithy"))
    table.play("use merchant, take income, use laboratory, choose manor, use smithy")
    assert (table.gold[A], len(table.hand(A)), table.can("gather gold")) == (2, 3, True)


def test_r4_one_action_finishes_before_another_starts():
    table = Table(seat("merchant", gold=2, hand="manor", city="tavern smithy"), deck="temple church")
    assert table.play("gather cards").offered == {"choose temple", "choose church"}


def test_r4_a_district_works_as_soon_as_it_is_built():
    table = Table(seat("bishop", gold=5, hand="smithy")).play("gather gold")
    assert not table.can("use smithy")
    assert len(table.play("build smithy, use smithy").hand(A)) == 3


def test_r1_an_empty_deck_leaves_only_gold_to_gather():
    assert Table(seat("bishop", gold=5, city="smithy"), whole_deck="").offered == {"gather gold"}


def test_r1_the_last_card_of_the_deck_is_simply_kept():
    table = Table(seat("bishop"), whole_deck="manor").play("gather cards")
    assert (table.hand(A), table.deck, table.offered) == (["manor"], [], {"end turn"})


@pytest.mark.parametrize(
    ("character", "city", "actions"),
    [
        ("architect", "", "use architect"),
        ("navigator", "", "use navigator, take cards"),
        ("scholar", "", "use scholar"),
        ("patrician", "manor castle", "take income"),
        ("cardinal", "temple church", "take income"),
        ("bishop", "smithy", "use smithy"),
        ("bishop", "library observatory", "gather cards"),
        ("bishop", "park", "gather gold, end turn"),
    ],
)
def test_r1_a_draw_from_a_short_deck_takes_what_is_there(character, city, actions):
    table = Table(seat(character, gold=2, city=city), whole_deck="harbor").play(actions)
    assert (table.hand(A), table.deck) == (["harbor"], [])


def test_r1_the_architect_draws_nothing_from_an_empty_deck_and_still_builds():
    table = Table(seat("architect", gold=1, hand="manor"), whole_deck="")
    table.play("gather gold, use architect, build manor")
    assert (table.hand(A), table.city(A), table.gold[A]) == ([], ["manor"], 0)


def test_the_bank_never_runs_out():
    seats = [seat(character, gold=5) for character in ("assassin", "thief", "magician", "king", "bishop", "warlord")]
    table = Table(*seats, whole_deck="").play("gather gold")
    assert (table.gold[A], sum(table.gold), table.game.is_over) == (7, 32, False)


@pytest.mark.parametrize(
    ("player", "deck", "actions"),
    [
        (seat("magician", hand="manor temple"), "docks harbor", "use magician, choose manor, choose temple, done"),
        (seat("bishop", city="observatory"), "docks manor temple", "gather cards, choose docks"),
        (
            seat("bishop", gold=2, hand="thieves_den manor temple"),
            "docks",
            "gather gold, build thieves_den, pay cards, choose manor, choose temple, done",
        ),
        (
            seat("warlord", gold=3, city="museum", museum="manor temple"),
            "docks",
            "use warlord, seat +0, target museum",
        ),
    ],
    ids=["magician", "observatory", "thieves_den", "museum"],
)
def test_r3_cards_discarded_together_go_under_the_deck_in_random_order(player, deck, actions):
    decks = [Table(player, whole_deck=deck, seed=seed).play(actions).deck for seed in range(16)]
    assert {deck.index("manor") < deck.index("temple") for deck in decks} == {True, False}
