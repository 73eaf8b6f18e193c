"""PettingZoo's registry, `state()` and its remaining test functions. `test_aec.py` has the API itself."""

import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as checks
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space
from pettingzoo.utils import wrappers

from citadels_env import Game, citadels_v0
from tests.env.secrets import with_other_secrets

pytestmark = pytest.mark.filterwarnings("error", "ignore:An illegal action forfeited")


@pytest.mark.parametrize("name", ["citadels_v0", "citadels-v0", "citadels"])
def test_the_registry_makes_the_environment(name):
    env = pettingzoo.make("aec", name, players=5)
    assert (type(env), len(env.possible_agents)) == (citadels_v0.raw_env, 5)


def test_max_cycles_caps_the_rounds():
    assert pettingzoo.make("aec", "citadels_v0", max_cycles=3).options.max_rounds == 3
    with pytest.raises(ValueError, match="only one"):
        citadels_v0.env(max_cycles=3, max_rounds=4)


def test_the_render_test_passes_in_every_mode(capsys):
    checks.render_test(citadels_v0.env)
    assert "picks a character" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["universal", "compact"])
def test_the_state_tests_pass(encoding):
    env = citadels_v0.env(encoding=encoding, illegal="forfeit")  # The check ignores masks.
    check_state_space(env)
    check_state(env, num_cycles=10)
    assert not env.agents


def test_the_state_holds_the_secrets_that_an_observation_lacks():
    env = citadels_v0.env()
    env.reset(seed=0)
    state, seen = env.state(), env.observe("player_0")["observation"]
    env.game.record.data[:] = with_other_secrets(env.game, 0, seed=1).record.data
    assert np.array_equal(env.observe("player_0")["observation"], seen)
    assert np.array_equal(state[: len(seen)], seen)
    assert not np.array_equal(env.state(), state)


def test_a_game_can_be_played_through_the_stock_wrappers():
    env = wrappers.TerminateIllegalWrapper(citadels_v0.raw_env(max_rounds=3), illegal_reward=-1)
    env = wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(env))
    env.reset(seed=2)
    paid, reference = {}, Game(2, max_rounds=3)
    for agent in env.agent_iter():
        observation, paid[agent], terminated, *_ = env.last()
        assert env.state() in env.state_space
        env.step(None if terminated else observation["action_mask"].argmax())
    while not reference.is_over:
        reference.step(reference.legal_actions()[0])
    assert paid == {f"player_{seat}": 1 if seat == reference.winner else -1 / 3 for seat in range(4)}
