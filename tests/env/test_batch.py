import copy
import pickle
import tracemalloc

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import BatchEnv, Game, IllegalActionError, play_game, play_games
from tests.env.random_play import random_actions

MIXED = [{"players": 2}, {"players": 5, "cast": "random", "uniques": "random"}, {"players": 8, "max_rounds": 2}]


def trajectory(batch, out, steps=300):
    rng, seen = np.random.default_rng(0), []
    for _ in range(steps):
        out = batch.step(random_actions(out.action_mask, rng))
        seen.append(b"".join(array.tobytes() for array in out))
    return seen


@pytest.mark.parametrize(
    "settings",
    [{"tables": MIXED}, {"tables": MIXED, "skip_forced": True, "threads": 2}, {"encoding": "compact", "players": 3}],
)
def test_a_batch_plays_the_same_games_as_single_ones_across_restarts(settings):
    batch, rng = BatchEnv(6, seed=4, keep_final=True, **settings), np.random.default_rng(0)
    encoding, finished = settings.get("encoding", "universal"), 0

    def deal(row):
        return Game(batch.seeds[row], **batch.tables[row % len(batch.tables)].as_dict())

    out = batch.reset()
    games = [deal(row) for row in range(6)]
    for _ in range(600):
        actions = random_actions(out.action_mask, rng)
        out = batch.step(actions)
        for row, game in enumerate(games):
            seat = game.actor
            game.step(actions[row])
            while settings.get("skip_forced") and len(game.legal_actions()) == 1:
                game.step(game.legal_actions()[0])
            assert (out.terminated[row], out.truncated[row]) == (game.is_over, game.truncated)
            if game.is_over:
                payoffs = [1 if s == game.winner else -1 / (game.players - 1) for s in range(game.players)]
                assert out.rewards[row, : game.players] == pytest.approx(payoffs)
                assert out.scores[row, : game.players].tolist() == game.scores
                assert not out.rewards[row, game.players :].any()
                assert np.array_equal(out.final_observation[row], game.view(seat).observation(encoding))
                game = games[row] = deal(row)
                finished += 1
            else:
                assert not out.rewards[row].any()
            view = game.view(game.actor)
            assert (out.actor[row], out.players[row]) == (game.actor, game.players)
            assert np.array_equal(out.observation[row], view.observation(encoding))
            assert np.array_equal(out.action_mask[row], view.action_mask())
    assert finished >= 6


def test_results_do_not_depend_on_the_number_of_threads():
    settings = {"tables": MIXED, "privileged": True, "bots": {1: make_agent("greedy")}}
    batches = [BatchEnv(7, seed=1, threads=threads, **settings) for threads in (1, 2, 3, 50)]
    first, *others = (trajectory(batch, batch.reset()) for batch in batches)
    assert all(other == first for other in others)


def test_rows_and_seeds_have_games_of_their_own():
    batch = BatchEnv(50, seed=0)
    batch.reset()
    first = batch.seeds
    batch.reset()
    second = batch.seeds
    batch.reset(seed=1)
    assert len({*first, *second, *batch.seeds}) == 150
    batch.reset(seed=0)
    assert np.array_equal(batch.seeds, first)


def test_bots_play_their_seats_inside_the_step_as_they_do_in_whole_games():
    greedy = make_agent("greedy")
    batch = BatchEnv(1, bots=dict.fromkeys((0, 2, 3), greedy))
    out = batch.reset()
    reference = play_game([greedy] * 4, batch.seeds[0], {})
    replayed = Game(batch.seeds[0])
    for action in reference.history:
        if replayed.actor == 1:
            assert out.actor[0] == 1
            out = batch.step([action])
        replayed.step(action)
    assert out.terminated[0]
    assert out.scores[0].tolist() == reference.scores


def test_new_bots_sit_down_at_a_rows_next_game():
    batch, bot = BatchEnv(2, crown=0), make_agent("random")
    batch.reset()
    batch.set_bots([1], {0: bot, 1: bot})
    assert batch.restart([0]).actor.tolist() == [0, 0]
    assert batch.restart([1]).actor.tolist() == [0, 2]


def test_the_privileged_state_has_every_hand_counted_from_the_actor():
    batch = BatchEnv(1, privileged=True, crown=2)
    state, layout = batch.reset().state[0], batch.state_layout
    hands = state[layout.slices["hands"]].reshape(layout.shapes["hands"])
    for offset, seat in enumerate([2, 3, 0, 1]):
        assert {layout.districts[i] for i in np.flatnonzero(hands[offset])} == set(batch.game(0).view(seat).hand)


@pytest.mark.parametrize("bad", [-1, 311, 2**40])
def test_an_illegal_action_names_its_row_and_steps_no_game(bad):
    batch = BatchEnv(5, threads=2)
    actions = batch.reset().action_mask.argmax(axis=1)
    before = batch.snapshot()["games"]
    actions[3] = bad
    with pytest.raises(IllegalActionError, match=r"row 3: .*The legal actions are: pick"):
        batch.step(actions)
    assert np.array_equal(batch.snapshot()["games"], before)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: BatchEnv(0), ValueError, "num_envs"),
        (lambda: BatchEnv(10**12), MemoryError, "GiB of memory"),
        (lambda: BatchEnv(2, reward="points"), ValueError, "win, rank, score"),
        (lambda: BatchEnv(2, tables=MIXED), ValueError, "tables"),
        (lambda: BatchEnv(2, encoding="compact", tables=MIXED[::2]), ValueError, "universal"),
        (lambda: BatchEnv(2, bots={4: make_agent("random")}), ValueError, "from 0 to 3"),
        (lambda: BatchEnv(2, bots={0: "greedy"}), ValueError, "not a compiled bot"),
        (lambda: BatchEnv(2, players=2, bots=dict.fromkeys((0, 1), make_agent("random"))), ValueError, "every seat"),
        (lambda: BatchEnv(2).step([0, 0]), RuntimeError, "reset"),
        (lambda: (batch := BatchEnv(2), batch.reset(), batch.step([0.0, 1.0])), ValueError, "2 integer actions"),
        (lambda: play_games([make_agent("random")] * 3, [0], {}), ValueError, "needs 4 bots"),
        (lambda: play_games([make_agent("random")] * 4, [-1], {}), ValueError, "seeds"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_batch_survives_copying_mid_game(duplicate):
    batch = BatchEnv(4, threads=2, bots={0: make_agent("greedy")})
    out = batch.reset()
    trajectory(batch, out, 40)
    twin, start = duplicate(batch), copy.deepcopy(out)
    assert trajectory(twin, start) == trajectory(batch, start)


def test_a_snapshot_resumes_in_another_batch_and_a_damaged_one_is_refused():
    batch, other = (BatchEnv(4, seed, bots={0: make_agent("greedy")}) for seed in (0, 1))
    out = batch.reset()
    trajectory(batch, out, 40)
    snapshot = batch.snapshot()
    assert trajectory(other, other.restore(snapshot)) == trajectory(batch, out)
    with pytest.raises(ValueError, match="other game options"):
        BatchEnv(4, players=5).restore(snapshot)
    snapshot["games"][100] ^= 1
    with pytest.raises(ValueError, match="damaged"):
        other.restore(snapshot)


def test_a_step_allocates_nothing_that_grows_with_the_batch():
    batch = BatchEnv(8192, threads=2)
    out = batch.step(batch.reset().action_mask.argmax(axis=1))
    actions = out.action_mask.argmax(axis=1)
    tracemalloc.start()
    again = batch.step(actions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert again.observation is out.observation
    assert peak < 4096


def test_the_compiled_loop_and_the_recorded_game_agree():
    bots, options = [make_agent("greedy"), make_agent("random")] * 3, {"players": 6, "cast": "random"}
    for seed, outcome in enumerate(play_games(bots, range(5), options)):
        game = play_game(bots, seed, options)
        assert outcome.tobytes() == game.outcome().tobytes()
        assert outcome["points"].sum(axis=1)[:6].tolist() == game.scores
        assert (outcome["steps"], outcome["picks"].sum()) == (len(game.history), 6 * game.round)
