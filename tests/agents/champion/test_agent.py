import pickle

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.ppo import Model, Spaces
from citadels_env import Game
from tests.agents.ppo.models import Linear, model_with_logits, random_model
from tests.env.secrets import with_other_secrets


@pytest.fixture(scope="module")
def champion():
    return make_agent("champion", simulations=8)


@pytest.fixture
def champion_of(tmp_path):
    def load(model, **parameters):
        model.save(tmp_path / "model.safetensors")
        return make_agent("champion", checkpoint=tmp_path, **parameters)

    return load


def rng_of(seed):
    return np.random.default_rng(seed)


def one_build_from_winning():
    """The Warlord plays last in the last round. With the Temple he has 11 + 4 points to the King's 14."""
    warlord = {
        "characters": ["warlord"],
        "hand": ["temple"],
        "city": ["tavern"] * 3 + ["watchtower"] * 2 + ["quarry"],
    }
    king = {"characters": ["king"], "city": ["palace", "cathedral", "castle"]}
    players = [warlord, king, {"characters": ["bishop"]}, {"characters": ["magician"]}]
    game = Game.from_position({"players": players}, max_rounds=1)
    while game.actor != 0:
        game.step("gather gold")
        game.step("end turn")
    game.step("gather gold")
    return game.view(0)


def test_search_overrules_the_network_when_that_wins_the_game(champion_of):
    model = model_with_logits({"end turn": 10, "build temple": 9})
    report = champion_of(model).search(one_build_from_winning(), rng_of(0))
    best, second, *untried = report.actions
    assert (str(best.action), str(second.action)) == ("build temple", "end turn")
    assert best.values == pytest.approx((1, 0, 0, 0), abs=1e-4)
    assert second.values == pytest.approx((0, 1, 0, 0), abs=1e-4)
    assert {str(line.action): line.visits for line in untried} == {"take income": 0, "use warlord": 0}


def test_where_simulations_tell_nothing_picks_follow_the_policy_and_open_moves_are_its_likeliest(champion_of):
    agent = champion_of(model_with_logits({"pick king": np.log(15), "gather gold": 0.1}), simulations=4)
    game = Game.from_position({"players": [{}] * 3}, seed=1)
    view = game.view(game.actor)
    picks = [str(action) for action in agent.act_batch([view] * 60, rng_of(0).spawn(60))]
    assert picks.count("pick king") / 60 == pytest.approx(15 / (15 + 7), abs=0.18)

    view = Game.from_position({"players": [{"characters": ["bishop"]}, {}, {}, {}]}).view(0)
    assert {str(action) for action in agent.act_batch([view] * 10, rng_of(0).spawn(10))} == {"gather gold"}


@pytest.mark.parametrize("players", range(2, 9))
def test_it_plays_any_table_and_no_secret_changes_its_search(champion, players):
    game = Game(seed=players, players=players, cast="random", uniques="random", max_rounds=3)
    while not game.is_over:
        seat, seed = game.actor, len(game.history)
        report = champion.search(game.view(seat), rng_of(seed))
        assert report == champion.search(with_other_secrets(game, seat, seed).view(seat), rng_of(seed))
        assert sorted(line.action for line in report.actions) == game.legal_actions()
        game.step(report.best)


def test_a_seed_gives_the_same_choices_singly_in_a_batch_and_after_pickling(champion):
    game, views, singly = Game(seed=0, max_rounds=2), [], []
    while not game.is_over:
        views.append(game.view(game.actor))
        singly.append(champion.act(views[-1], rng_of(len(singly))))
        game.step(singly[-1])
    copy = pickle.loads(pickle.dumps(champion))
    assert copy.act_batch(views, [rng_of(seed) for seed in range(len(views))]) == singly
    assert [champion.search(view, rng_of(seed)).best for seed, view in enumerate(views)] == singly
    assert champion.act_batch([], []) == []


def test_it_searches_with_a_compact_network_of_the_users_own_class(champion_of):

    agent = champion_of(Model.create(Spaces.current("compact"), Linear), network=Linear, simulations=8)
    game = Game(seed=0)
    assert 0 < agent.search(game.view(game.actor), rng_of(0)).simulations <= 8
    game = Game(seed=0, players=5)
    with pytest.raises(ValueError, match="plays only its own table"):
        agent.act(game.view(game.actor), rng_of(0))


def test_a_model_that_does_not_predict_wins_is_refused(champion_of):
    model = random_model()
    model.origin["config"] = {"reward": "score"}
    with pytest.raises(ValueError, match="`reward: score`, and search needs `reward: win`"):
        champion_of(model)


@pytest.mark.parametrize("simulations", [3, 2.5, "many", True])
def test_a_bad_budget_is_explained(simulations):
    with pytest.raises(ValueError, match="simulations must be a whole number from 4"):
        make_agent("champion", simulations=simulations)


def test_a_seat_that_is_not_deciding_gets_an_error(champion):
    with pytest.raises(ValueError, match="seat 2 has no decision"):
        champion.act(Game(seed=0, crown=0).view(2), rng_of(0))
