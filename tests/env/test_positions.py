import pytest
import yaml

from citadels_env import Game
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
        (table(version=3), "up to version 2"),
        ({"players": [{}]}, "2 to 8 players"),
        ([], "expected a mapping"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(position, message):
    with pytest.raises(ValueError, match=message):
        Game.from_position(position)


def test_house_rules_that_are_passed_add_to_those_of_the_position():
    position = {"house_rules": {"city_size": 5, "districts": {"castle": {"cost": 1}}}, "players": [{}, {}]}
    numbers = Game.from_position(position, house_rules={"districts": {"Castle": {"points": 9}}}).options.numbers
    assert (numbers.city_size, numbers.cost["castle"], numbers.points["castle"]) == (5, 1, 9)
