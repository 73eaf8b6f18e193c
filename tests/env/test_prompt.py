import pickle
import re

import pytest

from citadels_env import ACTIONS, Game
from citadels_env.catalogue.presets import SWITCHES
from citadels_env.common.names import DISTRICT_NAMES
from citadels_env.render.prompt import MAX_PROMPT_LENGTH, choices
from citadels_env.render.prompt.rules import SWITCH_TEXTS
from tests.env.random_play import moments, play_on


def test_a_prompt_is_text_in_three_parts():
    game = Game(0, crown=0)
    prompt = game.view(0).prompt()
    assert prompt == "\n\n".join([prompt.rules, prompt.situation, prompt.question])
    assert "\n\n".join(message["content"] for message in prompt.messages()) == prompt
    assert pickle.loads(pickle.dumps(prompt)).rules == prompt.rules


def test_the_rules_are_the_same_for_every_seat_and_move():
    game = Game(0, cast="random", uniques="random")
    rules = game.view(0).prompt().rules
    assert {play_on(game, steps=50).view(seat).prompt().rules for seat in range(4)} == {rules}


def test_the_rules_describe_this_games_cards_and_no_others():
    game = Game(0, players=5, cast="cunning_agents")
    described = re.findall(r"^(?:\d )?([a-z_]+)(?: \(.*\))?: ", game.view(0).prompt().rules, re.MULTILINE)
    assert described == game.cast + game.uniques


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        ({"players": 2}, ["reaches 8 districts", "picks two", "discarding a character"]),
        ({}, ["reaches 7 districts", "picks one", "2 gold and 4 district cards", "castle (noble 4) x4"]),
        ({"max_rounds": 3}, ["after round 3"]),
        ({"rules": "basic_guide"}, ["The Warlord cannot destroy a district of his own"]),
        (
            {"house_rules": {"city_size": 5, "gather_gold": 3, "first_bonus": 9, "warlord_discount": 2}},
            ["reaches 5 districts", "Gather once: 3 gold", "scores 9 more", "2 gold less"],
        ),
        (
            {"house_rules": {"districts": {"castle": {"cost": 1, "points": 6, "copies": 2}}}},
            ["castle (noble 1, scores 6) x2"],
        ),
    ],
)
def test_the_rules_are_those_in_force(options, phrases):
    rules = Game(0, **options).view(0).prompt().rules
    assert [phrase for phrase in phrases if phrase not in rules] == []


def test_every_switch_and_action_has_its_words():
    view = Game(0).view(0)
    assert tuple(SWITCH_TEXTS) == SWITCHES
    assert all(choices.meaning(view, str(action)) for action in ACTIONS)


def test_every_decision_lists_exactly_the_legal_actions():
    for game in moments():
        for seat in (game.actor or 0, 1):
            view = game.view(seat)
            listed = re.findall(r"^\[(\d+)\] (.*?): \S", view.prompt().question, re.MULTILINE)
            assert listed == [(f"{action:d}", str(action)) for action in view.legal_actions()]


def test_a_seat_action_names_the_player_that_it_stands_for():
    game = next(game for game in moments() if game.decision == "spy_seat" and game.actor == game.players - 1)
    assert "seat +1: Player 0\n" in game.view(game.actor).prompt().question


def test_the_log_is_the_seats_last_events():
    view = play_on(Game(0), steps=80).view(1)
    assert view.prompt(3).situation.splitlines()[1:5] == [*map(str, view.events()[-3:]), ""]
    assert view.prompt(0).situation.startswith("# The table")
    with pytest.raises(ValueError, match="events"):
        view.prompt(-1)


def test_a_long_log_gives_way_to_the_limit():
    view = play_on(Game(0, players=8)).view(0)
    prompt = view.prompt(10**6)
    assert MAX_PROMPT_LENGTH - 200 < len(prompt) <= MAX_PROMPT_LENGTH
    assert str(view.events()[-1]) in prompt.situation


def test_the_largest_hand_leaves_room_for_the_log():
    house_rules = {"districts": {name: {"copies": 6, "cost": 1} for name in DISTRICT_NAMES[:17]}}
    uniques = Game(0).uniques
    players = [{"hand": [*DISTRICT_NAMES[:17]] * 6 + uniques, "gold": 99, "characters": ["magician"]}]
    players += [{"hand": [], "characters": [name]} for name in ("king", "bishop", "merchant")]
    game = Game.from_position({"players": players}, house_rules=house_rules, rules=dict.fromkeys(SWITCHES[1:], True))
    game.step("gather gold")
    assert len(game.view(0).prompt(0)) < MAX_PROMPT_LENGTH - 8000
