"""The small variants in OpenSpiel: their chance, their information states, and its solvers on them."""

import random
from collections import Counter

import numpy as np
import pytest

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import policy, rl_environment  # noqa: E402
from open_spiel.python.algorithms import best_response, cfr, exploitability  # noqa: E402

from citadels_agents.adapters.openspiel import ISMCTSAgent, tree  # noqa: E402
from citadels_env import Game  # noqa: E402
from tests.agents.adapters.test_openspiel import load, played, shown  # noqa: E402

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def tinier():
    """`tiny` cut down, so that Python's solvers walk it in a moment."""
    return load(
        variant="tiny", cast="assassin thief merchant", house_rules="cast_size:3 city_size:1 deck.manor:0 deck.tavern:3"
    )


def states_of_random_games(game, count):
    for seed in range(count):
        state, rng = game.new_initial_state(), random.Random(seed)
        while not state.is_terminal():
            yield (state := state.child(rng.choice(state.legal_actions())))


@pytest.mark.parametrize("variant", ["tiny", "mini"])
def test_random_sim_test_passes(variant):
    pyspiel.random_sim_test(load(variant=variant, explicit_chance=True), num_sims=3, serialize=True, verbose=False)


def test_chance_lists_the_real_deals():
    """Two Manors and two Taverns are shuffled, and one of four characters is set aside."""
    root, chances = load(variant="tiny", explicit_chance=True).new_initial_state(), Counter()
    for outcome, chance in root.chance_outcomes():
        state = root.child(outcome)
        chances[state.view(0).hand[0], state.view(1).hand[0], *state.view(0).packs[0]] += chance
        assert "Player 1 is dealt 1 card: " in root.action_to_string(outcome)
    assert len(chances) == 16
    assert chances == pytest.approx({deal: (1 / 6 if deal[0] == deal[1] else 1 / 3) / 4 for deal in chances})


@pytest.mark.parametrize("variant", ["tiny", "mini"])
def test_the_string_and_the_tensor_tell_apart_just_what_a_seat_has_seen_and_done(variant):
    seen = set()
    for state in states_of_random_games(load(variant=variant), 150):
        if state.is_player_node():
            view = state.view(state.current_player())
            seen.add((view.information_set(), state.information_state_string(), *state.information_state_tensor()))
    assert len(seen) == len({one[0] for one in seen}) == len({one[1] for one in seen}) == len({one[2:] for one in seen})


def test_an_information_state_holds_no_secret():
    for number, state in enumerate(states_of_random_games(load(variant="mini"), 3)):
        if not state.is_chance_node():
            sample = state.resample_from_infostate(seat := number % 2, random.Random(number).random)
            assert shown(sample, seat) == shown(state, seat)
            assert sample.information_state_tensor(seat) == state.information_state_tensor(seat)
            assert played(sample).is_terminal()


def test_a_tree_too_large_to_keep_plays_the_same(monkeypatch):
    whole = [state.information_state_string(0) for state in states_of_random_games(load(variant="mini"), 3)]
    monkeypatch.setattr(tree, "MAX_KEPT_NODES", 5)
    assert [state.information_state_string(0) for state in states_of_random_games(load(variant="mini"), 3)] == whole


def test_an_environment_gives_the_information_state_tensor():
    game = load(variant="mini")
    assert len(rl_environment.Environment(game).reset().observations["info_state"][0]) == (
        game.information_state_tensor_size()
    )


def test_cfr_lowers_nash_conv_which_is_what_best_responses_gain(tinier):
    uniform = policy.UniformRandomPolicy(tinier)
    start = exploitability.nash_conv(tinier, uniform)
    responses = [best_response.BestResponsePolicy(tinier, seat, uniform) for seat in range(2)]
    assert sum(response.value(tinier.new_initial_state()) for response in responses) == pytest.approx(start)
    assert pyspiel.nash_conv(tinier, pyspiel.UniformRandomPolicy(tinier)) == pytest.approx(start)
    in_python, in_cpp = cfr.CFRPlusSolver(tinier), pyspiel.CFRPlusSolver(tinier)
    for _ in range(4):
        in_python.evaluate_and_update_policy()
        in_cpp.evaluate_and_update_policy()
    reached = exploitability.nash_conv(tinier, in_python.average_policy())
    assert reached < start / 2 and pyspiel.nash_conv(tinier, in_cpp.average_policy()) < start / 2


@pytest.mark.parametrize("variant", ["tiny", "mini"])
def test_deep_cfr_runs(variant):
    deep_cfr = pytest.importorskip("open_spiel.python.pytorch.deep_cfr")
    game = load(variant=variant, explicit_chance=True)
    # Without batch sizes it also learns from the rows of its buffers that were never written.
    sizes = {"batch_size_advantage": 2, "batch_size_strategy": 2, "memory_capacity": 1000}
    solver = deep_cfr.DeepCFRSolver(game, (8,), (8,), num_iterations=1, num_traversals=1, **sizes)
    np.random.seed(0)
    _, _, loss = solver.solve()
    state = played(game.new_initial_state(), 0)
    assert np.isfinite(loss) and sorted(solver.action_probabilities(state)) == state.legal_actions()


def test_ismcts_plays_a_small_game_at_our_table():
    game, bot, rng = Game(0, variant="mini"), ISMCTSAgent(simulations=10), np.random.default_rng(0)
    while not game.is_over:
        game.step(bot.act(game.view(0), rng) if game.actor == 0 else game.legal_actions()[0])
    assert game.winner is not None


def test_a_game_with_few_deals_and_the_whole_deck_keeps_to_its_stated_chance_outcomes():
    cast = "assassin thief wizard king bishop merchant navigator warlord"  # who draws 4 cards, in over 10,000 ways
    game = load(players=2, crown=0, cast=cast, house_rules="starting_cards:0")
    assert max(len(state.legal_actions()) for state in states_of_random_games(game, 1)) <= game.max_chance_outcomes()
