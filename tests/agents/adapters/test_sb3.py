import gymnasium
import numpy as np
import pytest

from tests.env.random_play import random_actions

pytest.importorskip("sb3_contrib")

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from citadels_agents.adapters.sb3 import CitadelsVecEnv
from citadels_agents.adapters.vector_env import CitadelsVectorEnv

pytestmark = [pytest.mark.integration, pytest.mark.filterwarnings("error", "ignore:An illegal action forfeited")]

ID = "citadels_agents:Citadels-v0"
SETTINGS = {"opponents": "greedy", "encoding": "compact", "max_rounds": 2, "illegal": "raise"}


@pytest.mark.parametrize("render_mode", [None, "rgb_array"])
def test_sb3s_checker_passes_without_a_warning(render_mode):
    env = gymnasium.make(ID, opponents="greedy", render_mode=render_mode)
    check_env(env, skip_render_check=False)
    assert env.forfeits > 0  # The checker ignores masks.


def test_it_plays_the_games_of_the_gymnasium_vector_environment():
    ours, reference, rng = CitadelsVecEnv(3, **SETTINGS), CitadelsVectorEnv(3, **SETTINGS), np.random.default_rng(0)
    ours.seed(4)
    first = ours.reset()
    assert np.array_equal(first, reference.reset(seed=4)[0])
    games = 0
    while games < 6:
        actions = random_actions(get_action_masks(ours), rng)
        observations, rewards, dones, infos = ours.step(actions)
        expected, paid, terminated, _, info = reference.step(actions)
        assert np.array_equal(observations, expected)
        assert (rewards.tolist(), dones.tolist()) == (pytest.approx(paid.tolist()), terminated.tolist())
        for row in np.flatnonzero(dones):
            assert np.array_equal(infos[row]["terminal_observation"], info["final_obs"][row])
            assert infos[row]["TimeLimit.truncated"] is False  # Else SB3 would add a value to the final reward.
            assert not infos[row]["action_mask"].any()
            assert np.array_equal(ours.reset_infos[row]["action_mask"], info["action_mask"][row])
            games += 1
    assert not np.array_equal(first, ours.reset())  # A seed is used once.


def test_results_have_the_form_of_sb3s_own_vector_environment():
    def forms(env):
        env.reset()
        found = {}
        while len(found) < 2:
            *arrays, (info,) = env.step(get_action_masks(env).argmax(axis=1))
            infos = info, *env.reset_infos
            types = [{key: np.asarray(own[key]).dtype for key in own if key != "episode"} for own in infos]
            found[bool(arrays[2][0])] = [(array.shape, array.dtype) for array in arrays], types
        return found

    assert forms(CitadelsVecEnv(1, **SETTINGS)) == forms(make_vec_env(ID, 1, env_kwargs=SETTINGS))


@pytest.mark.parametrize("batched", [True, False])
def test_maskable_ppo_trains_and_is_evaluated_through_sb3s_wrappers(batched):
    env = VecMonitor(CitadelsVecEnv(4, **SETTINGS)) if batched else make_vec_env(ID, 4, env_kwargs=SETTINGS)
    env = VecNormalize(env)
    assert is_masking_supported(env)
    model = MaskablePPO("MlpPolicy", env, n_steps=32, n_epochs=1, seed=0, device="cpu").learn(128)
    assert len(model.ep_info_buffer) == len(model.ep_success_buffer) > 4
    rewards, _ = evaluate_policy(model, env, n_eval_episodes=8, return_episode_rewards=True)
    assert {round(float(reward), 2) for reward in rewards} <= {1, -0.33}


def test_attributes_methods_and_pictures_go_by_row():
    env = CitadelsVecEnv(4, render_mode="rgb_array", **SETTINGS)
    env.reset()
    assert np.array_equal(env.env_method("action_masks", indices=[3, 1]), env.action_masks()[[3, 1]])
    assert env.get_attr("action_space", 2) == [env.action_space]
    assert [game.seed for game in env.get_attr("game", [3, 1])] == [env.games.game(row).seed for row in (3, 1)]
    height, width, _ = env.get_images()[0].shape
    assert env.render().shape == (2 * height, 2 * width, 3)
    assert not env.has_attr("label")
    env.set_attr("label", "mine")
    assert env.get_attr("label") == ["mine"] * 4
    with pytest.raises(ValueError, match="only some"):
        env.set_attr("label", "yours", indices=0)
    with pytest.raises(ValueError, match="'players' is fixed"):
        env.set_attr("players", 2)
    assert env.get_attr("players") == [4] * 4
    with pytest.raises(AttributeError, match="not 'reset'"):
        env.env_method("reset")
