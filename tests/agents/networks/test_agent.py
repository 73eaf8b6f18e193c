import math
import pickle

import numpy as np
import pytest
import torch

from citadels_agents import make_agent
from citadels_agents.networks.model import Model
from citadels_agents.networks.spaces import ObservationPart, Spaces
from citadels_agents.ppo import sample
from citadels_env import Game, play_games
from citadels_experiments.config_files import load_config
from citadels_experiments.training import TrainConfig
from tests.agents.networks.models import model_with_logits, random_model


@pytest.fixture
def agent_of(tmp_path):
    def load(model, **parameters):
        model.save(tmp_path / "model.safetensors")
        return make_agent("ppo", checkpoint=tmp_path / "model.safetensors", **parameters)

    return load


def gathering_view(other_hand=("temple",)):
    """Seat 0 is the Bishop with nothing, so it can only gather gold or cards."""
    players = [{"characters": ["bishop"]}, {"characters": ["warlord"], "hand": list(other_hand)}, {}, {}]
    return Game.from_position({"players": players}).view(0)


def views_of_a_game(**options):
    game, rng, views = Game(seed=3, max_rounds=3, **options), np.random.default_rng(0), []
    while not game.is_over:
        views.append(game.view(game.actor))
        game.step(int(rng.choice([int(action) for action in game.legal_actions()])))
    return views


@pytest.mark.parametrize(("temperature", "gold"), [(1, 3 / 4), (0.5, 9 / 10), (0, 1)])
def test_the_policy_is_the_softmax_over_legal_actions(agent_of, temperature, gold):
    model = model_with_logits({"gather gold": math.log(3), "pick king": 50})
    policy = agent_of(model, temperature=temperature).policy(gathering_view())
    assert policy == pytest.approx({"gather gold": gold, "gather cards": 1 - gold})


@pytest.mark.parametrize(
    ("checkpoint", "encoding", "config"),
    [(None, "sparse_v2", "selfplay_v2"), ("v1", "sparse", "selfplay_general"), ("v0", "universal", "ppo_general_2")],
)
def test_a_shipped_model_is_small_plays_any_table_and_came_from_its_config(checkpoint, encoding, config):
    agent = make_agent("ppo", checkpoint=checkpoint)
    assert agent.path.stat().st_size <= 5_000_000
    assert agent.spaces.encoding == encoding
    made_by = TrainConfig.model_validate(agent.model.origin["config"])
    assert made_by.identity() == load_config(config, TrainConfig).identity()


def test_the_shipped_model_met_no_other_player():
    made_by = TrainConfig.model_validate(make_agent("ppo").model.origin["config"])
    for stage in made_by.stages():
        assert (stage.opponents(), stage.warm_start.samples, stage.start_from) == ({"self": 1}, 0, None)


def test_a_sparse_model_plays_the_same_policy_inside_the_loops_as_in_torch():
    agent, game = make_agent("ppo", temperature=2), Game(seed=0)
    view = game.view(game.actor)
    drawn = [str(agent.compiled.act(view, rng)) for rng in np.random.default_rng(0).spawn(2000)]
    assert {name: drawn.count(name) / 2000 for name in agent.policy(view)} == pytest.approx(
        agent.policy(view), abs=0.04
    )
    outcomes = [
        play_games([bot] * 4, range(8), {}, n) for bot, n in ((agent, 1), (pickle.loads(pickle.dumps(agent)), 2))
    ]
    assert outcomes[0].tobytes() == outcomes[1].tobytes()


def test_observations_in_another_encoding_are_refused():
    view = gathering_view()
    with pytest.raises(ValueError, match="reads the sparse_v2 encoding"):
        make_agent("ppo").probabilities(view.observation()[None], view.action_mask()[None])


def test_actions_are_drawn_from_the_policy(agent_of):
    agent = agent_of(model_with_logits({"gather gold": math.log(3)}))
    actions = agent.act_batch([gathering_view()] * 1000, np.random.default_rng(0).spawn(1000))
    assert [str(action) for action in actions].count("gather gold") == pytest.approx(750, abs=50)


def test_the_extreme_draws_never_choose_an_impossible_action():
    probabilities = np.array([[0, 0.1, 0.7, 0.2, 0]] * 2, dtype=np.float32)
    assert sample(probabilities, np.array([0, np.nextafter(1, 0)])).tolist() == [1, 3]


@pytest.mark.parametrize("players", [2, 5, 8])
def test_one_universal_model_plays_any_table_singly_or_in_batches(agent_of, players):
    agent = agent_of(random_model())
    views = views_of_a_game(players=players, cast="random", uniques="random")
    singly = [agent.act(view, np.random.default_rng(index)) for index, view in enumerate(views)]
    assert singly == agent.act_batch(views, [np.random.default_rng(index) for index in range(len(views))])
    assert all(action in view.legal_actions() for action, view in zip(singly, views, strict=True))


def test_another_seats_hand_does_not_change_the_policy(agent_of):
    agent = agent_of(random_model())
    assert agent.policy(gathering_view(["temple"])) == agent.policy(gathering_view(["palace"]))


def test_a_compact_model_refuses_other_tables(agent_of):
    agent = agent_of(random_model(Spaces.current("compact", players=4)))
    assert sum(agent.policy(gathering_view()).values()) == pytest.approx(1)
    for options in ({"players": 5}, {"players": 4, "cast": "vicious_nobles"}):
        game = Game(seed=0, **options)
        with pytest.raises(ValueError, match="plays only its own table: 4 players"):
            agent.policy(game.view(game.actor))


def test_a_seat_that_is_not_deciding_gets_an_error(agent_of):
    game = Game(seed=0, crown=0)
    with pytest.raises(ValueError, match="seat 2 has no decision"):
        agent_of(random_model()).act(game.view(2), np.random.default_rng(0))


def test_a_model_from_smaller_tables_reads_the_same_inputs_and_avoids_newer_actions(agent_of):
    now = Spaces.current()
    name, grid = next((name, part) for name, part in now.slices.items() if len(part.shape) == 2 and part.shape[1] > 40)
    rows, columns = grid.shape[0] - 1, grid.shape[1] - 5
    older = Spaces(
        encoding="universal",
        options={},
        size=rows * columns,
        slices={name: ObservationPart(start=0, shape=(rows, columns))},
        actions=tuple(action for action in reversed(now.actions) if action != "gather cards"),
    )
    model = random_model(older)
    agent = agent_of(model)
    assert agent.policy(gathering_view()) == {"gather gold": 1, "gather cards": 0}

    observation = np.random.default_rng(0).random((1, now.size), dtype=np.float32)
    as_it_was = observation[0, grid.start : grid.stop].reshape(grid.shape)[:rows, :columns].reshape(1, -1)
    logits = model.network(torch.from_numpy(as_it_was))[0][0]
    names = ["pick king", "build manor", "end turn"]
    expected = logits[[older.actions.index(name) for name in names]].softmax(dim=0).tolist()
    probabilities = agent.probabilities(observation, np.isin(now.actions, names)[None])[0]
    assert probabilities[[now.actions.index(name) for name in names]] == pytest.approx(expected, rel=1e-4)


def test_when_every_legal_action_is_newer_than_the_model_they_are_equally_likely(agent_of):
    older = Spaces.current().model_copy(update={"actions": ("pick king",)})
    assert agent_of(random_model(older)).policy(gathering_view()) == {"gather gold": 0.5, "gather cards": 0.5}


def test_a_model_that_reads_a_slice_we_lack_is_refused(agent_of):
    newer = Spaces.current().model_copy(update={"size": 3, "slices": {"weather": ObservationPart(start=0, shape=(3,))}})
    with pytest.raises(ValueError, match="slice 'weather', which this release lacks"):
        agent_of(Model.create(newer))


def test_an_agent_loads_from_a_runs_folder_and_survives_pickling(agent_of, tmp_path):
    policy = agent_of(random_model()).policy(gathering_view())
    copy = pickle.loads(pickle.dumps(make_agent("ppo", checkpoint=str(tmp_path))))
    assert copy.policy(gathering_view()) == policy


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"checkpoint": "nowhere.safetensors"}, "no model file at nowhere.safetensors"),
        ({"checkpoint": 7}, "path of a model file"),
        ({"checkpoint": "any", "temperature": -1}, "temperature"),
    ],
)
def test_bad_parameters_are_explained(parameters, message):
    with pytest.raises(ValueError, match=message):
        make_agent("ppo", **parameters)
