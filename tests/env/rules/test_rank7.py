"""The Architect, the Navigator and the Scholar."""

import pytest

from tests.env.table import SEVEN, A, Table, cards, seat


@pytest.mark.parametrize(
    ("gathering", "hand"), [("gather gold", "manor temple"), ("gather cards, choose manor", "manor docks harbor")]
)
def test_architect_gains_two_cards_once_whichever_way_he_gathers(gathering, hand):
    table = Table(seat("architect"), deck="manor temple docks harbor").play(f"{gathering}, use architect")
    assert (table.hand(A), table.can("use architect")) == (cards(hand), False)


def test_architect_cards_are_optional():
    assert Table(seat("architect")).idle().hand(A) == []


@pytest.mark.parametrize(("choice", "gold", "hand"), [("take gold", 6, 0), ("take cards", 2, 4)])
def test_navigator_gains_four_gold_or_four_cards_once(choice, gold, hand):
    table = Table(seat("navigator")).play(f"gather gold, use navigator, {choice}")
    assert (table.gold[A], len(table.hand(A)), table.offered) == (gold, hand, {"end turn"})


def test_navigator_builds_nothing_not_even_stables_or_with_a_framework():
    table = Table(seat("navigator", gold=2, hand="tavern stables necropolis thieves_den", city="framework"))
    table.play("gather gold, use navigator, take gold")
    assert (table.gold[A], table.offered) == (8, {"end turn"})


def test_navigator_ban_does_not_reach_his_holders_other_turn():
    table = Table(seat("navigator warlord", hand="tavern"), players=2).idle()
    assert table.play("gather gold").can("build tavern")


def test_scholar_keeps_one_of_seven_once():
    table = Table(seat("scholar"), whole_deck=f"{SEVEN} harbor").play("use scholar")
    assert table.offered == {f"choose {card}" for card in cards(SEVEN)}
    table.play("choose market")
    assert (table.hand(A), table.can("use scholar")) == (["market"], False)
    assert sorted([*table.deck, "market"]) == cards(f"{SEVEN} harbor")


def test_scholar_shuffles_the_whole_deck():
    tables = [Table(seat("scholar"), whole_deck=f"{SEVEN} harbor docks", seed=seed) for seed in range(30)]
    decks = [table.play("use scholar, choose market").deck for table in tables]
    assert {deck.index("harbor") < deck.index("docks") for deck in decks} == {True, False}
    assert len({deck.index("harbor") for deck in decks}) > 4


@pytest.mark.parametrize(
    ("character", "actions", "hand"),
    [
        ("architect", "use architect", 2),
        ("navigator", "use navigator, take cards", 4),
        ("scholar", "use scholar, choose manor", 1),
    ],
)
def test_library_and_observatory_do_not_touch_a_rank_7_draw(character, actions, hand):
    assert len(Table(seat(character, city="library observatory"), deck=SEVEN).play(actions).hand(A)) == hand
