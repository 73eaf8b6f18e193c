"""`python_citadels` against OpenSpiel's own checks, algorithms and bots."""

import copy
import multiprocessing
import pickle
import random
import re
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from citadels_env import Game, GameOptions
from citadels_experiments.tournament import run_tournament
from tests.env.random_play import moments, play_on
from tests.env.secrets import CHOICES_MADE_IN_SECRET, with_other_secrets

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import rl_environment  # noqa: E402
from open_spiel.python.algorithms import evaluate_bots, outcome_sampling_mccfr  # noqa: E402
from open_spiel.python.bots.uniform_random import UniformRandomBot  # noqa: E402
from open_spiel.python.observation import make_observation  # noqa: E402

from citadels_agents.adapters.openspiel import CitadelsBot, ISMCTSAgent, OpenSpielAgent  # noqa: E402
from citadels_agents.adapters.openspiel.parameters import to_parameters  # noqa: E402
from citadels_agents.adapters.openspiel.recall import Play  # noqa: E402

pytestmark = pytest.mark.integration


def load(**parameters):
    return pyspiel.load_game("python_citadels", parameters)


def played(state, steps=10**6, seed=0):
    """After the deal."""
    rng = random.Random(seed)
    while state.play is None:
        state.apply_action(rng.choice(state.legal_actions()))
    for _ in range(steps):
        if state.is_terminal():
            break
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def state_of(game):
    state = load(**to_parameters(game.options)).new_initial_state()
    state.play = Play(game)
    return state


def shown(state, seat):
    return state.information_state_string(seat), state.observation_string(seat), state.observation_tensor(seat)


@pytest.mark.parametrize("players", [2, 4, 8])
def test_random_sim_test_passes(players):
    pyspiel.random_sim_test(load(players=players, max_rounds=6, rng_seed=0), num_sims=1, serialize=False, verbose=False)
    explicit = load(players=players, cast="random", uniques="random", max_rounds=1)
    pyspiel.random_sim_test(explicit, num_sims=1, serialize=True, verbose=False)


def test_sampled_chance_deals_anew_each_time_and_repeats_from_its_seed():
    game = load(rng_seed=0)
    assert game.get_type().chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC
    assert game.new_initial_state().chance_outcomes() == [(0, 1.0)]
    deals = [
        [str(one.new_initial_state().child(0)) for _ in range(5)] for one in (game, load(rng_seed=0), load(rng_seed=1))
    ]
    assert deals[0] == deals[1]
    assert len(set(deals[0] + deals[2])) == 10


def first_hands(game, seed):
    env = rl_environment.Environment(game)
    env.seed(seed)
    return [env.reset() and str(env.get_state) for _ in range(3)]


def test_the_seed_of_an_environment_fixes_its_deals():
    game = load()
    assert first_hands(game, 1) == first_hands(game, 1) == first_hands(load(), 1)
    assert len({*first_hands(game, 1), *first_hands(game, 2)}) == 6


def test_workers_get_games_and_states_by_pickle_and_deal_by_their_own_seeds():
    game, states = load(), [played(load(variant=name).new_initial_state(), 3) for name in ("none", "tiny")]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(first_hands, [game] * 2, [1, 2])) == [first_hands(game, 1), first_hands(game, 2)]
        assert list(map(str, pool.map(played, states))) == list(map(str, map(played, states)))


@pytest.mark.parametrize("parameters", [{}, {"explicit_chance": True, "rng_seed": 0}])
def test_the_history_fixes_the_state(parameters):
    game = load(**parameters)
    assert game.get_type().chance_mode == pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC
    state, again = played(game.new_initial_state(), 60), game.new_initial_state()
    for action in state.history():
        again.apply_action(action)
    assert str(again) == str(state) != str(played(game.new_initial_state(), 60, seed=1))


def test_it_is_the_engines_game_with_the_win_reward():
    state = played(load(players=3).new_initial_state())
    game = Game(state.play.game.seed, players=3)
    for action in state.history()[9:]:
        game.step(action)
    assert state.returns() == [1 if seat == game.winner else -0.5 for seat in range(3)]
    assert state.observation_tensor(1) == game.view(1).observation().tolist()


@pytest.mark.parametrize(("parameters", "steps"), [({"rng_seed": 0}, 70), ({}, 70), ({"variant": "mini"}, 4)])
def test_a_copy_made_in_any_way_goes_on_alike_and_leaves_the_original(parameters, steps):
    game = load(**parameters)
    state = played(game.new_initial_state(), steps)
    before = shown(state, 1)
    copies = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    copies.append(game.deserialize_state(state.serialize()))
    ends = [(played(one).history(), shown(one, 1)) for one in copies]
    assert shown(state, 1) == before
    assert ends == [(played(state).history(), shown(state, 1))] * 5


def test_each_copy_of_a_game_goes_on_with_the_same_series_of_deals():
    game = load(rng_seed=0)
    played(game.new_initial_state(), 1)
    twins = [game, pickle.loads(pickle.dumps(game)), copy.copy(game), copy.deepcopy(game)]
    assert len({str(twin.new_initial_state().child(0)) for twin in twins}) == 1


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"cast": "assassin,thief, magician,king,bishop,merchant,architect,warlord", "encoding": "(Compact)"},
        {"cast": "First=Game", "rules": "warlord_opponents_only,\nwarlord_own_full_cost"},
        {"house_rules": "city_size:5, districts.castle.cost:3"},
        {"variant": "Tiny", "explicit_chance": True},
    ],
)
def test_a_game_and_state_that_were_saved_load_however_the_parameters_were_typed(parameters):
    game = load(**parameters)
    state = played(game.new_initial_state(), 2)
    loaded_game, loaded = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    assert (loaded_game, loaded_game.options) == (game, game.options)
    assert shown(played(loaded), 1) == shown(played(state), 1)


def test_the_whole_game_refuses_to_give_an_information_state_tensor():
    game = load()
    state = played(game.new_initial_state(), 0)
    assert not game.get_type().provides_information_state_tensor
    for ask in (state.information_state_tensor, game.information_state_tensor_size):
        with pytest.raises(pyspiel.SpielError, match="no information-state tensor"):
            ask()


def test_an_illegal_action_changes_nothing():
    state = played(load().new_initial_state(), 5)
    before = state.history(), shown(state, state.current_player())
    with pytest.raises(ValueError, match="cannot play"):
        state.apply_action(311)
    assert (state.history(), shown(state, state.current_player())) == before


def test_strings_and_tensors_depend_on_no_secret():
    for number, game in enumerate(moments()[::6]):
        for seat in {game.actor or 0, number % game.players}:
            assert shown(state_of(game), seat) == shown(state_of(with_other_secrets(game, seat, number)), seat)


def test_a_secret_choice_is_in_the_choosers_information_state_alone():
    compared = set()
    for game in moments()[::3]:
        if game.decision in CHOICES_MADE_IN_SECRET - {"decoy_warrant", "decoy_threat"}:
            state, legal = state_of(game), game.legal_actions()
            first, last = state.child(legal[0]), state.child(legal[-1])
            if len(legal) > 1 and first.play.game.called == last.play.game.called == game.called:
                involved = {game.actor, game.pending.get("seat"), first.current_player()}
                assert first.information_state_string(game.actor) != last.information_state_string(game.actor)
                for seat in set(range(game.players)) - involved:
                    assert shown(first, seat) == shown(last, seat)
                    compared.add(game.decision)
    assert compared >= {"pick", "keep_card", "wizard_card", "museum_card"}


def test_a_seat_recalls_the_order_of_choices_that_leave_no_trace():
    game = next(game for game in moments() if game.decision == "decoy_warrant" and game.pending["choices_left"] == 2)
    (a, b, *_), state, seat = game.legal_actions(), state_of(game), game.actor
    first, second = state.child(a).child(b), state.child(b).child(a)
    assert first.observation_string(seat) == second.observation_string(seat)
    assert first.view(seat).events() == second.view(seat).events()
    assert first.information_state_string(seat) != second.information_state_string(seat)


def test_an_information_state_holds_every_earlier_event_and_choice():
    state, rng, choices = played(load(cast="random").new_initial_state(), 0), random.Random(0), []
    while not state.is_terminal():
        action = rng.choice(legal := state.legal_actions())
        if state.current_player() == 0 and len(legal) > 1:
            choices.append(state.action_to_string(action))
            state.information_state_string(0)
        state.apply_action(action)
    log, rest = state.information_state_string(0).split("Your choices so far: ")
    assert log.splitlines() == [str(event) for event in state.play.game.events(0)]
    assert rest.splitlines()[0] == ", ".join(choices)


def test_a_resampled_state_looks_the_same_and_holds_nothing_of_the_others():
    for number, game in enumerate(moments()[::10]):
        state = played(state_of(game), 3)
        seat, other = number % game.players, (number + 1) % game.players
        sample = state.resample_from_infostate(seat, pyspiel.UniformProbabilitySampler(number, 0, 1))
        assert shown(sample, seat) == shown(state, seat)
        assert sample.legal_actions(seat) == state.legal_actions(seat)
        assert sample.history() == []
        twin = state.clone()
        twin.play.game, twin.play.choices[other] = with_other_secrets(state.play.game, seat, number), (1, 2)
        twins = twin.resample_from_infostate(seat, pyspiel.UniformProbabilitySampler(number, 0, 1))
        assert (str(twins), shown(twins, other)) == (str(sample), shown(sample, other))
        assert sample.information_state_string(other).startswith("".join(f"{e}\n" for e in sample.view(other).events()))


def test_resampled_states_vary():
    state = played(load().new_initial_state(), 30)
    assert len({str(state.resample_from_infostate(0, random.Random(seed).random)) for seed in range(5)}) == 5


def test_an_observer_that_the_game_cannot_give_is_refused():
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert make_observation(load(), public) is None


@pytest.mark.parametrize(
    "options",
    [
        {"players": 2, "crown": 1, "max_rounds": 7, "rules": "basic_guide"},
        {"cast": "random", "uniques": "random", "rank9": True, "rules": {"warlord_opponents_only": True}},
        {"cast": Game(0).cast, "uniques": Game(0, cast="cunning_agents").uniques, "rank9": False},
        {"house_rules": {"city_size": 5, "districts": {"castle": {"cost": 3, "copies": 2}}}},
        {"variant": "mini", "max_rounds": 100, "rules": "official", "house_rules": {"deck": {"market": 3}}},
    ],
)
def test_every_option_survives_a_game_string(options):
    assert pyspiel.load_game(str(load(**to_parameters(GameOptions(**options))))).options == GameOptions(**options)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"players": 9}, "players"),
        ({"cast": "frist_game"}, "first_game"),
        ({"house_rules": "city_size 5"}, "city_size:5"),
        ({"house_rules": "city_size:5 city_size:6"}, "twice"),
        ({"house_rules": "districts.museum.cost:1"}, "would do nothing"),
        ({"encoding": "compakt"}, "compact"),
        ({"player": 2}, "player"),
    ],
)
def test_a_bad_parameter_is_refused(parameters, message):
    with pytest.raises((ValueError, pyspiel.SpielError), match=re.escape(message)):
        load(**parameters)


def test_our_bots_play_in_openspiels_matches():
    game, ours = load(players=2), CitadelsBot("greedy", seed=0)
    theirs = UniformRandomBot(1, np.random.RandomState(0))
    returns = [evaluate_bots.evaluate_bots(game.new_initial_state(), [ours, theirs], np.random)[0] for _ in range(5)]
    bots = [ours, ISMCTSAgent(simulations=2).make_bot(game, 1, 0)]
    returns.append(pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)[0])
    assert set(returns) <= {1, -1} and sum(returns) > 0


def test_an_openspiel_bot_at_our_table_gets_its_true_information_state_and_no_secret():
    seen = []

    class Recorder(UniformRandomBot):
        def step(self, state):
            seen.append((state.information_state_string(), str(state)))
            return super().step(state)

    class Agent(OpenSpielAgent):
        def make_bot(self, game, seat, seed):
            return Recorder(seat, np.random.RandomState(seed))

    state, agent, truth = played(load(max_rounds=3).new_initial_state(), 0), Agent(), []
    while not state.is_terminal():
        if state.current_player() != 0:
            played(state, 1, seed=len(state.history()))
            continue
        if len(state.legal_actions()) > 1:
            truth.append((state.information_state_string(), str(state)))
        state.apply_action(agent.act(state.view(0), np.random.default_rng(len(truth))))
    assert [known for known, _ in seen] == [known for known, _ in truth]
    assert all(invented != real for (_, invented), (_, real) in zip(seen, truth, strict=True))


@pytest.mark.parametrize("stored", [{"house_rules": {"districts": {"museum": {"cost": 1}}}}, {"rules": {}}])
def test_an_openspiel_bot_plays_by_the_very_options_of_our_table(stored):
    games = []

    class Agent(OpenSpielAgent):
        def make_bot(self, game, seat, seed):
            games.append(game)
            return pyspiel.make_uniform_random_bot(seat, seed)

    game, agent = Game(0, **GameOptions(players=2, crown=0, max_rounds=1).as_dict() | stored), Agent()
    while not game.is_over:
        game.step(agent.act(game.view(0), np.random.default_rng(0)) if game.actor == 0 else game.legal_actions()[0])
    assert [pickle.loads(pickle.dumps(each)).options for each in games] == [game.options]


def test_the_engines_rollouts_value_a_state_as_openspiels_do():
    from citadels_agents.adapters.openspiel.ismcts import EngineRollouts

    over = state_of(play_on(Game(0)))
    assert EngineRollouts(3, 0).evaluate(over).tolist() == pytest.approx(over.returns())
    start = state_of(Game(0, players=2))
    before, values = str(start), EngineRollouts(200, 0).evaluate(start)
    assert str(start) == before
    assert values.sum() == pytest.approx(0) and abs(values[0]) < 0.5


def test_ismcts_plays_a_tournament_that_repeats(tmp_path):
    agents = {"ismcts": {"type": "openspiel_ismcts", "simulations": 4}, "random": {"type": "random"}}
    config = {"games": 2, "game": {"players": 2, "max_rounds": 3}, "agents": agents, "replays": 0}
    first, second = (run_tournament(config, tmp_path / name).games() for name in "ab")
    assert len(first) == 4 and first.equals(second)


def test_outcome_sampling_mccfr_runs_on_a_game_of_one_round():
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(load(players=2, max_rounds=1))
    for _ in range(3):
        solver.iteration()
    policy = solver.average_policy().action_probabilities(played(load(players=2, max_rounds=1).new_initial_state(), 0))
    assert sum(policy.values()) == pytest.approx(1)
