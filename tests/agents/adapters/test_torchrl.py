"""TorchRL's own wrappers around each of the environments."""

import gymnasium
import pytest

from citadels_env import citadels_v0

envs = pytest.importorskip("torchrl.envs")

pytestmark = [pytest.mark.integration, pytest.mark.filterwarnings("ignore:An illegal action forfeited")]

ID = "citadels_agents:Citadels-v0"
SETTINGS = {"opponents": "greedy", "encoding": "compact", "max_rounds": 2, "reward": "score"}


@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
def test_torchrls_own_check_passes_with_the_state():
    env = envs.PettingZooWrapper(citadels_v0.env(max_rounds=2), use_mask=True, return_state=True, seed=0)
    envs.check_env_specs(env)
    end = env.rollout(1000)[-1]["next"]
    assert sorted(end[agent, "reward"].item() for agent in env.possible_agents) == pytest.approx([-1 / 3] * 3 + [1])


@pytest.mark.parametrize("rows", [None, 2])
def test_the_gym_wrapper_hands_on_masks_and_final_rewards(rows):
    ours = gymnasium.make_vec(ID, rows, **SETTINGS) if rows else gymnasium.make(ID, **SETTINGS)
    env = envs.GymWrapper(ours, categorical_action_encoding=True)
    if not rows:
        env = env.auto_register_info_dict()
    env.set_seed(0)
    forfeits = ours.forfeits  # TorchRL finds the specs by playing without masks.
    steps = env.rollout(40, lambda td: td.set("action", td["action_mask"].argmax(-1)), break_when_any_done=False)
    rewards, ended = steps["next", "reward"], steps["next", "done"]
    assert ours.forfeits == forfeits
    assert rewards[ended].any()
    assert not rewards[~ended].any()
