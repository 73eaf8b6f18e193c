"""Positions with one right answer, which both classical bots must find. Seat A is the bot's."""

import numpy as np
import pytest

from citadels_agents import make_agent
from tests.env.table import SIX, A, B, Table, cards, seat

# Cities without a noble or religious district, so that they fit beside SIX. Their costs add up to 22 and 20.
COMPLETE = "market trading_post docks harbor prison barracks great_wall"
ONE_SHORT = "watchtower docks harbor town_hall prison fortress"


@pytest.fixture(params=[(kind, seed) for kind in ("heuristic", "mcts") for seed in range(3)], ids=str)
def play(request):
    """Plays for seat A until somebody else must decide or the round ends, and returns the actions."""
    kind, seed = request.param
    bot, rng = make_agent(kind), np.random.default_rng(seed)

    def play(table):
        actions, current = [], table.game.round
        while table.actor == A and table.game.round == current:
            actions.append(str(bot.act(table.view(A), rng)))
            table.play(actions[-1])
        return actions

    return play


def test_it_completes_its_city_to_win(play):
    table = Table(seat("warlord", hand="market fortress", city=SIX), seat(gold=9, hand="palace", city=ONE_SHORT))
    play(table)
    assert table.game.winner == A  # 16 + 2 + 4 against 20


def test_it_builds_the_cheap_fifth_type_that_wins(play):
    rival = seat(city=COMPLETE, completed="first")  # 22 + 4
    table = Table(
        seat("bishop", gold=1, hand="watchtower manor", city="palace cathedral harbor library monastery"), rival
    )
    play(table)
    assert table.scores[:2] == [27, 26]  # 23 + 1 + 3. The Manor makes only 26.


def test_it_takes_the_income_that_pays_for_the_winning_build(play):
    table = Table(seat("king", hand="fortress", city=SIX), seat(city=COMPLETE.replace("market ", ""), gold=9))
    assert play(table)[-2:] == ["build fortress", "end turn"]
    assert table.game.winner == A


def test_it_builds_before_taking_income_when_the_new_district_pays_for_the_next(play):
    city = "market docks palace castle"  # 14, against 15 + 2 + 2 + 2
    rival = seat(city="temple church trading_post watchtower prison barracks monastery", completed="first")  # 14 + 4
    table = Table(seat("trader", hand="tavern harbor", city=city), rival)
    play(table)
    assert table.game.winner == A  # 2 gold, less 1, and 3 of income pay for the Harbor: 19 against 18


def test_the_architect_builds_three_cheap_districts_to_finish(play):
    me = seat("architect", gold=2, hand="tavern temple church town_hall", city="manor castle palace cathedral")
    table = Table(me, seat(gold=9, hand="palace", city=ONE_SHORT), deck="manor manor")
    play(table)
    assert table.game.winner == A


def test_the_warlord_sets_back_the_player_about_to_finish(play):
    me = seat("warlord", gold=1, hand="cathedral library", city="manor castle palace school_of_magic")
    table = Table(me, seat(gold=6, hand="manor market", city=ONE_SHORT), seat(city="temple"), seat(city="tavern"))
    play(table)
    assert len(table.city(B)) == 5
    assert [table.city(other) for other in (2, 3)] == [["temple"], ["tavern"]]


def test_the_marshal_completes_his_city_by_seizing(play):
    table = Table(seat("marshal", city=SIX), seat(gold=9, hand="palace", city=ONE_SHORT))
    play(table)
    assert table.game.winner == A


def test_the_magician_takes_the_hand_of_the_player_about_to_finish(play):
    me = seat("magician", gold=3, city="manor castle palace cathedral church")
    finisher = seat("warlord", gold=4, hand="manor temple market", city=ONE_SHORT)
    table = Table(me, finisher, seat("king", hand="castle monastery harbor"))
    play(table)
    assert not set(cards("manor temple market")) & set(table.hand(B))


@pytest.mark.parametrize("character", ["assassin", "thief"])
def test_it_names_the_character_that_the_draft_gives_away(play, character):
    """B picks just after A, from two cards. Only the Architect would let him finish, and he has the gold."""
    me = seat(hand="cathedral", gold=1, city="manor castle palace church monastery")
    finisher = seat(gold=9, hand="temple tavern market", city="docks harbor town_hall fortress prison")
    table = Table(me, finisher, crown=2).draft(f"{character} architect king merchant")
    passed_on = set(table.view(A).packs[0]) - {character}
    named = [action.removeprefix("name ") for action in play(table) if action.startswith("name")]
    assert len(passed_on) == 2
    assert named == ["architect"]
