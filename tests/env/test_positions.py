import json

import pytest
import yaml

from citadels_env import Game
from tests.env.random_play import moments, play_on
from tests.env.stress import random_options
from tests.project import SAMPLES

SEVEN = ["manor", "castle", "palace", "temple", "church", "tavern", "market"]


def table(*players, **rest):
    return {"players": [*players, *[{}] * (4 - len(players))], **rest}


def test_a_version_1_position_still_opens():
    game = Game.from_position(yaml.safe_load((SAMPLES / "position_v1.yaml").read_text()))
    position = game.position()
    assert (game.round, game.actor, game.called, game.killed, game.tax_pot) == (3, 0, "king", "warlord", 2)
    assert position["deck"][:2] == ["manor", "temple"]
    assert position["players"][1] == {
        "name": "Second",
        "gold": 5,
        "hand": [],
        "city": ["tavern", "museum"],
        "beautified": ["tavern"],
        "museum": ["docks"],
        "characters": ["warlord"],
        "completed": None,
    }


@pytest.mark.parametrize("number", range(70))
def test_the_start_of_a_draft_and_of_a_turn_phase_load_back_exactly(number):
    options = random_options(number)
    game, moment = Game(number, **options), None
    while not game.is_over and game.round < 6:
        if moment != (moment := (game.round, game.called is None)):
            position = json.loads(json.dumps(game.position()))
            loaded = Game.from_position(position, seed=1, **options)
            assert loaded.position() == position
            assert (loaded.actor, loaded.legal_actions()) == (game.actor, game.legal_actions())
        play_on(game, len(game.history), steps=1)


def test_any_moment_is_plain_data_that_loads_with_all_its_cards():
    for game in moments()[::3]:
        position = json.loads(json.dumps(game.position()))
        loaded = Game.from_position(position, rules=game.options.as_dict()["rules"])
        assert "rest" not in loaded.position()
        assert loaded.cities == game.cities
        assert play_on(loaded.view(0).sample_world(0)).is_over


def test_unlisted_cards_follow_the_top_of_the_deck_unless_there_is_no_rest():
    position = table({"hand": ["keep"]}, deck=["manor", "temple"])
    decks = [Game.from_position(position, seed).position()["deck"] for seed in (0, 1)]
    assert [deck[:2] for deck in decks] == [["manor", "temple"]] * 2
    assert len(decks[0]) == 67
    assert decks[0] != decks[1]
    short = Game.from_position(position | {"rest": "none"}).position()
    assert Game.from_position(short).position()["deck"] == ["manor", "temple"]


def test_random_cards_are_drawn_around_those_that_the_position_names():
    game = Game.from_position(table({"city": ["Great Wall"], "characters": ["Abbot"]}), cast="random", uniques="random")
    assert "great_wall" in game.uniques
    assert game.called == "abbot"


def test_a_final_position_is_scored_as_it_stands():
    players = {"city": SEVEN, "characters": ["thief"]}, {"city": ["dragon_gate"], "hand": ["secret_vault"]}
    game = Game.from_final_position(table(*players), uniques="random")
    assert (game.scores, game.winner) == ([3 + 4 + 5 + 1 + 2 + 1 + 2 + 4, 6 + 2 + 3, 0, 0], 0)
    assert game.score_lines()[1].items() >= {"dragon_gate": 2, "secret_vault": 3}.items()


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (table(rond=2), "unknown key 'rond'. Did you mean 'round'"),
        (table({"glod": 1}), r"players\[0\].*Did you mean 'gold'"),
        (table({"gold": -1}), "gold must be a whole number"),
        (table({"hand": "manor"}), "list of district names"),
        (table({}, {"city": ["manour"]}), r"players\[1\].city.*Did you mean 'manor'"),
        (table({"hand": ["keep"]}, deck=["keep"]), "2 copies of keep, but the game has only 1"),
        (table({"city": ["armory"]}), "armory: not among this game's uniques"),
        (table({"city": ["secret_vault"]}, uniques="random"), "cannot be built"),
        (table({"beautified": ["manor"]}), "not in the city"),
        (table({"museum": ["manor"]}), "the city has none"),
        (table({"characters": ["witch"]}), "witch is not in this game's cast"),
        (table({"characters": ["king"]}, {"characters": ["king"]}), "two places"),
        (table({"characters": ["king", "thief"]}), "each holds 1"),
        (table(face_up=["king"]), "rank 4 is never"),
        (table(face_up=["thief", "bishop", "warlord"]), "discards 2"),
        (table(killed="thief"), "needs `characters`"),
        (table({"city": SEVEN}, {"city": SEVEN}), "exactly one"),
        (table(crown=4), "from 0 to 3"),
        (table(version=2), "up to version 1"),
        ({"players": [{}]}, "2 to 8 players"),
        ([], "expected a mapping"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(position, message):
    with pytest.raises(ValueError, match=message):
        Game.from_position(position)
