import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

from citadels_agents.adapters.vector_env import CitadelsVectorEnv
from citadels_env import ACTIONS, CompiledBot, IllegalActionError
from citadels_env.compiling import Floats, entry
from citadels_env.engine.chance import Stream
from citadels_env.engine.state import State
from tests.agents.adapters.bots import Batched, Cheat, Dice, First, Loyal
from tests.env.random_play import random_actions

END_TURN = [str(action) for action in ACTIONS].index("end turn")
both_ways = pytest.mark.parametrize("opponents", ["random", Dice], ids=["compiled", "python"])


@entry
def first_legal(view: State, parameters: Floats, rng: Stream) -> int:
    return view.legal[0]


def make(count, opponents, **settings):
    return gymnasium.make_vec("citadels_agents:Citadels-v0", count, opponents=opponents, **settings)


def run(envs, steps, seed=0):
    rng, results = np.random.default_rng(0), [envs.reset(seed=seed)]
    for _ in range(steps):
        results.append(envs.step(random_actions(results[-1][-1]["action_mask"], rng)))
    return results


@both_ways
def test_every_row_shows_its_learners_view_and_a_real_decision(opponents):
    envs, rng = make(3, opponents, players=5, cast="random", max_rounds=3), np.random.default_rng(0)
    assert isinstance(envs, CitadelsVectorEnv)
    observations, info = envs.reset(seed=0)
    for _ in range(60):
        assert observations in envs.observation_space
        for row, seat in enumerate(info["seat"]):
            view = envs.game(row).view(seat)
            assert np.array_equal(observations[row], view.observation())
            assert np.flatnonzero(envs.action_masks()[row]).tolist() == view.legal_actions()
            assert len(view.legal_actions()) > 1
        observations, *_, info = envs.step(random_actions(envs.action_masks(), rng))


@pytest.mark.parametrize("opponents", [CompiledBot(first_legal), First], ids=["compiled", "python"])
@pytest.mark.parametrize("reward", ["win", "rank", "score"])
def test_a_row_ends_as_a_copy_of_its_game_does(opponents, reward):
    envs, rng, wins = make(4, opponents, players=3, reward=reward, max_rounds=4), np.random.default_rng(0), []
    _, info = envs.reset(seed=1)
    while len(wins) < 16:
        games, seats, actions = list(map(envs.game, range(4))), info["seat"], random_actions(info["action_mask"], rng)
        _, rewards, terminated, truncated, info = envs.step(actions)
        for row, (game, seat) in enumerate(zip(games, seats, strict=True)):
            game.step(actions[row])
            while not game.is_over and (game.actor != seat or len(game.legal_actions()) == 1):
                game.step(game.legal_actions()[0])
            assert (terminated[row], truncated[row]) == (game.is_over, game.truncated)
            if not game.is_over:
                assert rewards[row] == 0
                continue
            won, place, score = game.winner == seat, game.outcome()["place"][seat], game.scores[seat]
            assert rewards[row] == {"win": 1 if won else -0.5, "rank": 1 - place, "score": score}[reward]
            assert [info["final_info"][key][row] for key in ("seat", "is_success", "score")] == [seat, won, score]
            assert np.array_equal(info["final_obs"][row], game.view(seat).observation())
            wins.append(won)
    assert set(wins) == {True, False}


@both_ways
def test_results_have_the_form_of_gymnasiums_own_same_step_environment(opponents):
    def form(value):
        if isinstance(value, dict):
            return {key: form(inner) for key, inner in value.items()}
        return value.shape, value.dtype

    same_step = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": AutoresetMode.SAME_STEP}}
    ours, theirs = (make(2, opponents, max_rounds=1, **more) for more in ({}, same_step))
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP
    for ended in (False, True):
        steps = [next(step for step in run(envs, 12)[1:] if step[2].any() == ended) for envs in (ours, theirs)]
        assert list(map(form, steps[0])) == list(map(form, steps[1]))


@both_ways
def test_gymnasiums_wrappers_see_every_reward(opponents):
    envs = wrappers.RecordEpisodeStatistics(make(3, opponents, max_rounds=2, reward="score"), buffer_length=999)
    steps = run(envs, 40)[1:]
    assert list(envs.return_queue) == [reward for _, rewards, ended, *_ in steps for reward in rewards[ended]] != []
    listed = wrappers.DictInfoToList(make(2, opponents))
    assert [sorted(info) for info in listed.reset(seed=0)[1]] == [["action_mask", "seat"]] * 2


@both_ways
def test_a_seed_alone_fixes_the_results_and_arrays_are_fresh(opponents):
    envs = make(4, opponents, max_rounds=2)
    first = run(envs, 30)
    kept = pickle.dumps(first)
    assert data_equivalence(first, run(envs, 30), exact=True)
    assert data_equivalence(first, run(make(4, opponents, max_rounds=2, threads=2), 30), exact=True)
    assert not np.array_equal(first[0][0], run(envs, 5, seed=1)[0][0])
    assert data_equivalence(first, pickle.loads(kept), exact=True)


@both_ways
def test_a_pickled_copy_plays_on_alike(opponents):
    envs = make(2, opponents, max_rounds=1)
    run(envs, 3)
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(20):
        actions = envs.action_masks().argmax(axis=1)
        assert data_equivalence(envs.step(actions), twin.step(actions), exact=True)


@both_ways
@pytest.mark.parametrize(("seat", "expected"), [(None, {0, 1, 2, 3}), (3, {3})])
def test_each_game_of_a_row_draws_the_seat_anew_unless_it_is_fixed(opponents, seat, expected):
    steps = run(make(2, opponents, seat=seat, max_rounds=1), 150)
    assert [{int(step[-1]["seat"][row]) for step in steps} for row in range(2)] == [expected] * 2


@both_ways
@pytest.mark.parametrize("illegal", [END_TURN, -1, len(ACTIONS)])
def test_an_illegal_action_forfeits_only_its_own_row(opponents, illegal):
    envs = make(3, opponents)
    before, _ = envs.reset(seed=0)
    seeds, actions = [envs.game(row).seed for row in range(3)], envs.action_masks().argmax(axis=1)
    actions[1] = illegal
    with pytest.warns(UserWarning, match="row 1"):
        after, rewards, terminated, truncated, info = envs.step(actions)
    assert (rewards.tolist(), terminated.tolist(), truncated.any()) == ([0, -1, 0], [False, True, False], False)
    assert (info["final_info"]["forfeit"].tolist(), envs.forfeits) == ([False, True, False], 1)
    assert np.array_equal(info["final_obs"][1], before[1])
    assert [envs.game(row).seed == seeds[row] for row in range(3)] == [True, False, True]
    assert np.array_equal(after[1], envs.game(1).view(info["seat"][1]).observation())


@both_ways
def test_an_illegal_action_can_raise_before_any_row_moves(opponents):
    envs = make(2, opponents, illegal="raise")
    envs.reset(seed=0)
    before = envs.game(0).position()
    with pytest.raises(IllegalActionError, match="row 1"):
        envs.step([envs.action_masks()[0].argmax(), END_TURN])
    assert envs.game(0).position() == before


@both_ways
def test_a_reset_mask_restarts_only_its_rows(opponents):
    envs = make(2, opponents)
    envs.reset(seed=0)
    seeds = [envs.game(row).seed for row in range(2)]
    envs.reset(options={"reset_mask": np.array([False, True])})
    assert [envs.game(row).seed == seeds[row] for row in range(2)] == [True, False]


def test_a_bot_with_memory_has_a_seat_to_itself():
    steps = run(make(3, [Loyal(), Loyal, "greedy"], max_rounds=2), 30)
    assert sum(step[2].sum() for step in steps[1:]) > 3


def test_a_bot_that_acts_in_batches_is_asked_for_many_rows_at_once():
    bot = Batched()
    assert data_equivalence(run(make(8, bot), 5), run(make(8, Dice), 5), exact=True)
    assert max(bot.sizes) == 8


def test_an_interrupted_opponent_is_never_played_by_the_learner():
    envs = make(2, Cheat, seat=0, crown=0)
    envs.reset(seed=0)
    with pytest.raises(RuntimeError, match="broke the rules"):
        envs.step(envs.action_masks().argmax(axis=1))
    with pytest.raises(ResetNeeded):
        envs.step(envs.action_masks().argmax(axis=1))


def test_misuse_is_refused():
    envs = make(2, "random")
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    for actions in ([0], [0.5, 1.0]):
        with pytest.raises(ValueError, match="2 integer actions"):
            envs.step(actions)
    with pytest.raises(ValueError, match="seed must be a whole number"):
        envs.reset(seed=[1, 2])


def test_each_row_is_rendered():
    envs = make(2, "random", render_mode="rgb_array")
    envs.reset(seed=0)
    first, second = envs.render()
    assert first.shape == second.shape
    assert not np.array_equal(first, second)


@pytest.mark.integration
def test_worker_processes_can_make_the_environment():
    envs = make(2, "random", vectorization_mode="async", vector_kwargs={"context": "spawn"})
    _, info = envs.reset(seed=0)
    assert np.array_equal(envs.call("action_masks"), info["action_mask"])
    envs.close()
