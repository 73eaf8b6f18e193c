import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import Game


def table(character, other=None, **me):
    players = [{"characters": [character], **me}, other or {}, {}, {}]
    return Game.from_position({"players": players, "deck": ["temple", "palace"]}, cast="random", uniques="random")


def turn(game, seed=0):
    """The actions of seat 0 until its turn is over."""
    bot, rng, played = make_agent("greedy"), np.random.default_rng(seed), []
    while game.called and game.actor == 0:
        played.append(str(bot.act(game.view(0), rng)))
        game.step(played[-1])
    return played


def choices(view):
    return {str(make_agent("greedy").act(view, np.random.default_rng(seed))) for seed in range(100)}


def test_it_picks_by_printed_income_type_and_breaks_ties_at_random():
    def picks(*city):
        position = {"players": [{"city": city}, {}, {}, {}], "face_up": ["thief", "bishop"], "face_down": "magician"}
        return choices(Game.from_position(position).view(0))

    assert picks("manor", "tavern", "market", "school_of_magic") == {"pick merchant"}
    assert picks("manor", "prison") == {"pick king", "pick warlord"}
    assert len(picks("temple", "school_of_magic")) == 5


def test_its_turn_goes_gather_income_bonus_builds_end():
    game = table("merchant", city=["tavern"], hand=["temple", "castle", "palace"])
    assert turn(game) == ["gather gold", "take income", "use merchant", "build castle", "end turn"]


def test_it_builds_the_dearest_that_it_can_pay_for_while_it_can():
    game = table("architect", gold=6, hand=["market", "castle"])  # and he gains a Temple and a Palace
    assert turn(game) == ["gather gold", "use architect", "build palace", "build market", "build temple", "end turn"]


def test_it_draws_only_when_nothing_in_hand_is_buildable_and_keeps_the_dearest_buildable():
    assert turn(table("bishop", hand=["cathedral"]))[0] == "gather gold"
    assert turn(table("bishop", hand=["manor", "secret_vault"], city=["manor"]))[:2] == [
        "gather cards",
        "choose palace",
    ]
    assert turn(table("bishop", city=["palace"]))[:2] == ["gather cards", "choose temple"]


@pytest.mark.parametrize("character", ["assassin", "thief"])
def test_it_names_any_character_that_is_not_its_own_or_face_up(character):
    players = [{"characters": [character, "warlord"], "hand": ["palace"]}, {}]
    game = Game.from_position({"players": players, "face_up": ["bishop"]})
    game.step("gather gold")
    expected = {"thief", "magician", "king", "merchant", "architect"} - {character}
    assert choices(game.view(0)) == {f"name {name}" for name in expected}


@pytest.mark.parametrize("character", ["magistrate", "spy", "blackmailer", "magician", "wizard", "seer", "warlord"])
def test_it_uses_no_other_ability_or_district(character):
    game = table(character, {"hand": ["manor"], "city": ["tavern"]}, hand=["palace"], city=["smithy", "framework"])
    assert turn(game) == ["gather gold", "end turn"]


def test_it_takes_gold_as_navigator_and_abbot():
    assert turn(table("navigator", hand=["palace"])) == ["gather gold", "use navigator", "take gold", "end turn"]
    abbot = turn(table("abbot", {"gold": 9}, hand=["palace"], city=["church"]))
    assert abbot == ["gather gold", "take income", "take gold", "use abbot", "seat +1", "end turn"]


def test_it_pays_in_gold_and_never_bribes():
    assert "pay gold" in turn(table("bishop", hand=["tavern"], city=["framework"]))
    game = table("bishop", {"characters": ["blackmailer"]}, hand=["palace"])
    for action in ("name bishop", f"name {game.cast[2]}", "gather gold", "end turn"):
        game.step(action)
    assert turn(game) == ["gather gold", "refuse"]
