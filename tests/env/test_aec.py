import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from citadels_env import Game, IllegalActionError, citadels_v0


def play(env, steps=10**6, seed=0):
    """Returns what each agent was paid, by way of `last` and by way of `rewards`."""
    rng = np.random.default_rng(seed)
    by_last, by_rewards = dict.fromkeys(env.possible_agents, 0.0), dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter(steps):
        observation, reward, terminated, truncated, _ = env.last()
        by_last[agent] += reward
        env.step(None if terminated or truncated else rng.choice(np.flatnonzero(observation["action_mask"])))
        for paid, amount in env.rewards.items():
            by_rewards[paid] += amount
    return list(by_last.values()), list(by_rewards.values())


def started(seed=0, **options):
    env = citadels_v0.env(**options)
    env.reset(seed=seed)
    return env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.parametrize("options", [{"cast": "random", "uniques": "random"}, {"encoding": "compact"}])
def test_pettingzoos_own_tests_pass(players, options, capsys):
    api_test(citadels_v0.env(players=players, **options), num_cycles=300)
    seed_test(lambda: citadels_v0.env(players=players, **options), num_cycles=30)
    assert "Passed API test" in capsys.readouterr().out


def test_the_seed_decides_this_deal_and_the_next():
    envs = [started(seed) for seed in (1, 1, 2)]
    assert envs[0].game.position() == Game(1).position() != envs[2].game.position()
    for env in envs:
        env.reset()
    assert Game(1).position() != envs[0].game.position() == envs[1].game.position() != envs[2].game.position()


@pytest.mark.parametrize("reward", ["win", "rank", "score"])
def test_each_seat_is_paid_exactly_once_by_either_route(reward):
    env = started(3, players=5, reward=reward)
    by_last, by_rewards = play(env)
    scores, winner = env.game.scores, env.game.winner
    assert by_last == by_rewards
    if reward == "win":
        assert by_last == [1 if seat == winner else -0.25 for seat in range(5)]
    elif reward == "rank":
        assert sorted(by_last) == [-1, -0.5, 0, 0.5, 1]
        assert [scores[seat] for seat in np.argsort(by_last)] == sorted(scores)
    else:
        assert by_last == scores


def test_the_round_cap_terminates_truncates_and_pays():
    env = started(max_rounds=1)
    while not env.game.is_over:
        env.step(env.game.legal_actions()[0])
    assert [*env.terminations.values(), *env.truncations.values()] == [True] * 8
    assert max(env.rewards.values()) == 1


def test_every_seat_observes_its_own_view_at_any_time():
    env = started(players=3)
    while not env.game.is_over:
        play(env, steps=1)
        for seat, agent in enumerate(env.possible_agents):
            seen, view = env.observe(agent), env.game.view(seat)
            assert np.array_equal(seen["observation"], view.observation())
            assert np.flatnonzero(seen["action_mask"]).tolist() == view.legal_actions()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_an_environment_survives_copying_mid_game(duplicate):
    env = started(encoding="compact")
    play(env, steps=60)
    twin = duplicate(env)
    assert play(twin) == play(env)
    assert twin.game.position() == env.game.position()


def test_an_illegal_action_raises_and_changes_nothing():
    env = started()
    before = pickle.dumps(env)
    with pytest.raises(IllegalActionError, match="The legal actions are: pick"):
        env.step("end turn")
    assert pickle.dumps(env) == before
    play(env)
    with pytest.raises(IllegalActionError, match="the game is over"):
        env.step(0)


def test_an_illegal_action_can_forfeit_instead():
    env = started(crown=2, illegal="forfeit")
    with pytest.warns(UserWarning, match="forfeited"):
        env.step("end turn")
    assert (env.forfeits, env.rewards["player_2"], sum(env.rewards.values())) == (1, -1, pytest.approx(0))


def test_use_without_a_game_is_refused():
    fresh, finished = citadels_v0.env(), started(max_rounds=1)
    play(finished)
    for use in (lambda: fresh.step(0), fresh.last, fresh.agent_iter, fresh.state, finished.last):
        with pytest.raises(RuntimeError, match="call reset"):
            use()


def test_rendering_shows_the_table_and_no_hand(capsys):
    env = started(render_mode="ansi")
    assert "Player 3: 2 gold, 4 in hand" in env.render()
    play(started(render_mode="human"), steps=2)
    printed = capsys.readouterr().out
    assert "Player 0 is dealt 4 cards.\n" in printed
    assert printed.count("picks a character.") == 2
