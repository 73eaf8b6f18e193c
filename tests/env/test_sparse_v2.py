import hashlib
from itertools import permutations

import numpy as np
import pytest

from citadels_env import Game, observation_layout
from citadels_env.engine.cards import RANK, Character
from citadels_env.engine.sparse.v2.prospects import Nearness
from citadels_env.house_rules import RULES
from tests.env.random_play import moments
from tests.env.test_sparse import decoded, king_with_three_gold

ADDED = observation_layout("sparse_v2").slices.keys() - observation_layout("sparse").slices.keys()


def seen(game, seat=None):
    """The features, and the tokens by the action's name."""
    features, tokens = decoded(game.view(game.actor if seat is None else seat).observation("sparse_v2"), "sparse_v2")
    return features, {str(action): tokens[action] for action in game.legal_actions() if action in tokens}


def test_it_has_all_that_sparse_has():
    def without_added(parts):
        return {name: places for name, places in parts.items() if name not in ADDED}

    for game in moments(each=3, house_rules=True):
        view = game.view(game.actor or 0)
        if np.count_nonzero(view.observation("sparse_v2")) < 360:  # A full list leaves facts out.
            features, tokens = decoded(view.observation("sparse_v2"), "sparse_v2")
            earlier = without_added(features), {action: without_added(parts) for action, parts in tokens.items()}
            assert earlier == decoded(view.observation("sparse"))


@pytest.mark.parametrize(("encoding", "digest"), [("sparse", "3b52eb85f2ae1d0f"), ("sparse_v2", "5f8f18d11e7c07e1")])
def test_the_numbers_that_stored_models_read_never_change(encoding, digest):
    found = hashlib.sha256()
    for players in range(2, 9):
        rules = {"first_bonus": 9, "districts": {"manor": {"cost": 2}}} if players % 2 else None
        game = Game(players, players=players, cast="random", uniques="random", house_rules=rules, max_rounds=25)
        while not game.is_over:
            found.update(game.view(game.actor).observation(encoding).tobytes())
            game.step(game.legal_actions()[len(game.history) * 7 // 3 % len(game.legal_actions())])
    assert found.hexdigest()[:16] == digest


def test_the_printed_game_has_no_feature_of_a_house_rule():
    for players in range(2, 9):
        assert not {"rule", "rule_shape", "deck"} & seen(Game(0, players=players))[0].keys()


@pytest.mark.parametrize(("row", "rule"), list(enumerate(RULES)))
def test_each_number_shows_as_notches_from_the_printed_one(row, rule):
    def notches(change):
        return seen(Game(0, house_rules={rule: RULES[rule].printed + change}))[0]["rule"]

    assert notches(4) == [(row, 0), (row, 1), (row, 2)]
    assert notches(-1) == [(row, 8)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [({"copies": 1}, [(6, 8), (6, 9)]), ({"cost": 5}, [(7, 0)]), ({"points": 6}, [(8, 0), (8, 1)])],
)
def test_a_change_to_a_district_shows_under_its_type(change, expected):
    assert seen(Game(0, house_rules={"districts": {"harbor": change}}))[0]["deck"] == expected


def test_the_shape_of_a_small_game_shows():
    assert seen(Game(0, variant="tiny"))[0]["rule_shape"] == [(0, 0), (0, 1)]


def test_the_plan_counts_on_the_income_and_each_move_is_weighed_against_it():
    """With 3 gold and an income of 2, the King can build the Palace, for 5 points. The Temple would give 1."""
    features, tokens = seen(king_with_three_gold())
    assert features["plan"] == [(3, 5)]  # 4 would be lacking, and the rows end at 3
    assert tokens["build temple"]["move_cost"] == [(0, 1 - 5 + 5)]
    assert tokens["end turn"]["move_cost"] == [(2, 0 - 5 + 5)]


@pytest.mark.parametrize("bonus", [0, 4, 7])
def test_a_plan_that_completes_the_city_counts_the_bonus(bonus):
    features, _ = seen(king_with_three_gold(house_rules={"city_size": 4, "first_bonus": bonus}))
    assert features["plan"] == [(1, 5)]
    # The Warlord lacks one district too: 11 points, 5 for a card that his gold can build, and the bonus.
    assert (Nearness.LIKELY, 11 + 5 + bonus - (7 + 5) + 12) in features["rival_outlook"]
    players = [{"characters": ["architect"], "gold": 4, "hand": ["temple", "manor", "docks", "palace"]}]
    players += [{"characters": [name]} for name in ("king", "bishop", "merchant")]
    game = Game.from_position({"players": players}, house_rules={"city_size": 2, "first_bonus": bonus})
    while game.actor:
        game.step("gather gold")
        game.step("end turn")
    features, _ = seen(game)
    assert features["plan"] == [(0, min(6 + bonus, 12))]
    assert features["outlook"] == [(Nearness.OWN, min(6 + bonus + 12, 24))]


def assassin_in(place, players=({},) * 4):
    """The Bishop and the Magician lie face up, and the others take the highest ranks. The Assassin is to name."""
    position = {"crown": 0, "face_up": ["bishop", "magician"], "players": list(players)}
    games = (Game.from_position(position, seed=seed) for seed in range(99))
    game = next(game for game in games if "thief" not in game.view(0).packs[0])
    while game.decision == "pick":
        game.step("pick assassin" if game.actor == place else game.legal_actions()[-1])
    return game


def chances_of_holding(game):
    return {
        name.removeprefix("name "): dict(parts["name_chance"])[0] / 10
        for name, parts in seen(game)[1].items()
        if name.startswith("name")
    }


@pytest.mark.parametrize("place", range(4))
def test_a_character_has_a_chance_just_if_some_draft_gives_it_to_a_rival(place):
    game = assassin_in(place)
    view, possible = game.view(place), set()
    for _, *order in permutations(set(view.cast) - set(view.face_up)):
        if order[place] == "assassin" and set(order[place:]) == set(view.packs[0]):
            possible |= set(order[:4]) - {"assassin"}
    chances = chances_of_holding(game)
    assert {name for name, chance in chances.items() if chance} == possible
    assert sum(chances.values()) == pytest.approx(3, abs=0.25)


def test_a_rival_is_taken_to_hold_the_character_that_pays_it():
    def likeliest(city):
        features, _ = seen(assassin_in(0, [{}, {"city": city}, {}, {}]))
        return [rank for standing, rank in features["probable"] if standing == 1]

    assert likeliest(["tavern", "market", "docks"]) == [RANK[Character.MERCHANT]]
    assert likeliest(["manor", "castle", "palace"]) == [RANK[Character.KING]]


def test_the_first_pick_is_at_risk_just_if_the_assassin_is_in_the_pack():
    games = [Game(seed) for seed in range(12)]
    in_pack = ["assassin" in game.view(game.actor).packs[0] for game in games]
    assert [any("pick_risk" in parts for parts in seen(game)[1].values()) for game in games] == in_pack
    assert set(in_pack) == {True, False}
