import pickle

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.networks.model import Model
from citadels_agents.networks.spaces import Spaces
from citadels_env import Game
from tests.agents.networks.models import Linear, model_with_logits
from tests.env.secrets import with_other_secrets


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
    report = champion_of(model_with_logits({"end turn": 50})).search(one_build_from_winning(), rng_of(0))
    values = {str(line.action): line.values for line in report.actions}
    assert (values["build temple"], values["end turn"]) == ((1, 0, 0, 0), (0, 1, 0, 0))
    assert values[str(report.best)] == (1, 0, 0, 0)


@pytest.mark.parametrize("players", range(2, 9))
def test_it_plays_any_table_and_no_secret_changes_its_search(players):
    game = Game(seed=players, players=players, cast="random", uniques="random", max_rounds=3)
    pairs = [(make_agent("champion", simulations=8), make_agent("champion", simulations=8)) for _ in range(players)]
    while not game.is_over:
        seat, seed = game.actor, len(game.history)
        report = pairs[seat][0].search(game.view(seat), rng_of(seed))
        assert report == pairs[seat][1].search(with_other_secrets(game, seat, seed).view(seat), rng_of(seed))
        assert sorted(line.action for line in report.actions) == game.legal_actions()
        game.step(report.best)


def test_after_a_reset_or_pickling_a_seed_gives_the_same_game():
    def history(champion):
        game, rng, rival = Game(seed=0, max_rounds=4), rng_of(0), make_agent("greedy")
        champion.reset(0, game.options)
        while not game.is_over:
            game.step((rival if game.actor else champion).act(game.view(game.actor), rng))
        return game.history

    champion = make_agent("champion", simulations=40)
    assert history(champion) == history(champion) == history(pickle.loads(pickle.dumps(champion)))


def test_it_searches_with_a_compact_network_of_the_users_own_class(champion_of):

    agent = champion_of(Model.create(Spaces.current("compact"), Linear), network=Linear, simulations=8)
    game = Game(seed=0)
    assert agent.act(game.view(game.actor), rng_of(0)) in game.legal_actions()
    game = Game(seed=0, players=5)
    with pytest.raises(ValueError, match="plays only its own table"):
        agent.act(game.view(game.actor), rng_of(0))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"simulations": 0}, "simulations must be a whole number from 1"),
        ({"simulations": "many"}, "simulations must be a whole number from 1"),
        ({"checkpoint": "nowhere"}, "no model file at nowhere"),
        ({"network": [1]}, "a network is a name"),
    ],
)
def test_bad_parameters_are_explained(parameters, message):
    with pytest.raises(ValueError, match=message):
        make_agent("champion", **parameters)


def test_between_equally_good_actions_the_network_now_in_the_file_decides(champion_of):
    for favourite in ("build temple", "take income"):
        champion = champion_of(model_with_logits({favourite: 1, "end turn": -50, "use warlord": -50}))
        assert str(champion.search(one_build_from_winning(), rng_of(0)).best) == favourite


def test_a_seed_gives_the_same_search_for_any_number_of_threads():
    game = Game(seed=5, players=5, cast="random")
    for step in range(12):
        view = game.view(game.actor)
        one, *more = (make_agent("champion", simulations=150, threads=n).search(view, rng_of(step)) for n in (1, 2, 3))
        assert more == [one, one]
        game.step(one.best)


def test_one_simulation_is_one():
    game = Game(seed=0)
    report = make_agent("champion", simulations=1).search(game.view(game.actor), rng_of(0))
    assert [line.visits for line in report.actions] == [1, 0, 0, 0, 0]


def test_a_time_budget_ends_a_search_that_has_no_other_limit():
    game = Game(seed=0)
    report = make_agent("champion", seconds=0.001, trust=0).search(game.view(game.actor), rng_of(0))
    assert 5 <= report.simulations < 2000


def test_it_searches_with_the_first_shipped_network():
    report = make_agent("champion", checkpoint="v0", simulations=8).search(one_build_from_winning(), rng_of(0))
    assert report.actions[0].values == (1, 0, 0, 0)


def test_picks_that_the_network_likes_equally_are_mixed(champion_of):
    game, champion = Game(seed=0), champion_of(model_with_logits({}), simulations=1)
    picks = {champion.act(game.view(game.actor), rng_of(seed)) for seed in range(60)}
    assert picks == set(game.legal_actions())


@pytest.mark.parametrize("players", [2, 5])
def test_a_new_champion_searches_as_the_one_that_played_the_whole_game(players):
    """As when a saved game is resumed. `other` has come straight from another game, with no reset."""
    unbroken, other = (make_agent("champion", simulations=16) for _ in range(2))
    for seed in (0, 1):
        game, rival = (
            Game(seed, players=players, cast="random", uniques="random", max_rounds=4),
            make_agent("heuristic"),
        )
        while not game.is_over:
            view, step = game.view(game.actor), len(game.history)
            if view.seat:
                game.step(rival.act(view, rng_of(step)))
                continue
            report = unbroken.search(view, rng_of(step))
            if view.round == 4:
                assert report == make_agent("champion", simulations=16).search(view, rng_of(step))
                assert report == other.search(view, rng_of(step))
            game.step(report.best)
