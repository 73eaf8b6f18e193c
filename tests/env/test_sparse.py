import numpy as np
import pytest

from citadels_env import BatchEnv, Game, citadels_v0, observation_layout
from citadels_env.engine.cards import Character
from citadels_env.engine.sparse.layout import Whereabouts
from tests.env.random_play import moments

ENCODINGS = pytest.mark.parametrize("encoding", ["sparse", "sparse_v2"])


def decoded(observation, encoding="sparse"):
    """The features as {part: [(row, column), ...]}, and the same for the tokens of each action."""
    layout, groups, current = observation_layout(encoding), {"features": {}}, "features"
    for number in observation[observation > 0].tolist():
        name, part = next((name, part) for name, part in layout.slices.items() if part.start <= number < part.stop)
        if name == "action":
            groups[current := number - part.start] = {}
        else:
            groups[current].setdefault(name, []).append(divmod(number - part.start, layout.shapes[name][1]))
    return groups.pop("features"), groups


def king_with_three_gold(**options):
    players = [
        {"characters": ["king"], "gold": 1, "hand": ["temple", "manor", "palace"], "city": ["manor", "castle"]},
        {"characters": ["bishop"], "gold": 0, "city": ["tavern"]},
        {"characters": ["warlord"], "gold": 6, "hand": ["secret_vault"], "city": ["fortress", "harbor", "church"]},
        {"characters": ["merchant"], "gold": 3},
    ]
    game = Game.from_position({"players": players}, uniques=["secret_vault", *Game().uniques[1:]], **options)
    game.step("gather gold")
    return game


def test_seats_are_listed_by_their_standing_with_the_points_that_can_be_seen():
    features, _ = decoded(king_with_three_gold().view(0).observation("sparse"))
    # By seat. The Warlord's 11 points lead, and the Merchant's 3 gold count for less than the Bishop's Tavern.
    assert features["gold"] == [(0, 3), (2, 0), (1, 6), (3, 3)]
    assert features["missing"] == [(0, 5), (2, 6), (1, 4), (3, 7)]
    assert features["ahead"] == [(2, 16 + 1 - 7), (1, 16 + 11 - 7), (3, 16 - 7)]
    assert features["race"] == [(5, 4)]


def test_the_hand_shows_what_can_be_built_and_what_that_adds():
    game = king_with_three_gold()
    features, tokens = decoded(game.view(0).observation("sparse"))
    assert features["hand_use"] == [(0, 2), (1, 1)]  # the city has a Manor
    assert features["hand_short"] == [(5, 2), (1, 0)]
    assert features["affords"] == [(0, 1 + 1), (1, 1 + 5)]
    by_name = {str(action): tokens[action] for action in game.legal_actions()}
    assert by_name["take income"] == {"gain": [(1 + 1, 1 + 5)]}
    assert by_name["build temple"]["card_spare"] == [(0, 2 + 5)]
    assert by_name["build temple"]["card_adds"] == [(0, 1)]
    assert by_name["end turn"] == {}


def test_costs_and_the_size_of_a_city_follow_the_house_rules():
    rules = {"city_size": 4, "districts": {"palace": {"cost": 2}}}
    features, _ = decoded(king_with_three_gold(house_rules=rules).view(0).observation("sparse"))
    assert features["race"] == [(2, 1)]
    assert features["hand_short"] == [(2, 0), (1, 0)]


def test_a_pack_tells_which_characters_went_before_and_which_were_passed_on():
    game = Game(0, players=5, crown=0)
    game.step(game.legal_actions()[0])
    view = game.view(1)
    (pack,) = view.packs

    def whereabouts():
        features, _ = decoded(game.view(1).observation("sparse"))
        return {Character(character).name.lower(): Whereabouts(where) for character, where in features["character"]}

    expected = dict.fromkeys(view.cast, Whereabouts.GONE_BEFORE) | dict.fromkeys(view.face_up, Whereabouts.OUT)
    assert whereabouts() == expected | dict.fromkeys(pack, Whereabouts.ON_OFFER)
    game.step(f"pick {pack[0]}")
    assert whereabouts() == expected | dict.fromkeys(pack, Whereabouts.PASSED_ON) | {pack[0]: Whereabouts.MINE}


@ENCODINGS
def test_every_legal_action_is_listed_in_order_and_only_for_the_actor(encoding):
    for game in moments():
        for seat in range(game.players):
            observation = game.view(seat).observation(encoding)
            assert list(decoded(observation, encoding)[1]) == (game.legal_actions() if seat == game.actor else [])
            assert not observation[np.count_nonzero(observation) :].any()
            assert observation[-1] == 0


@ENCODINGS
@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_writes_what_a_view_does(threads, encoding):
    tables = [{"players": players, "cast": "random", "uniques": "random"} for players in range(2, 9)]
    batch = BatchEnv(21, threads=threads, encoding=encoding, tables=tables, keep_final=True)
    out = batch.reset()
    for step in range(600):
        out = batch.step(batch.random_actions())
        row = step % 21
        assert out.observation[row].tolist() == batch.game(row).view(out.actor[row]).observation(encoding).tolist()
    assert out.final_observation.any()


@ENCODINGS
def test_pettingzoo_offers_it_within_its_space(encoding):
    env = citadels_v0.env(encoding=encoding)
    env.reset(seed=0)
    assert env.observation_space(env.agent_selection).contains(env.last()[0])
    assert env.state_space.contains(env.state())
