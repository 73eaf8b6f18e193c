from collections import Counter

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.base import stated_policy
from citadels_agents.greedy import GreedyAgent
from citadels_agents.heuristic.agent import chances_of_highest
from citadels_env import Game
from citadels_experiments.solving import is_small, nash_conv, network_nash_conv
from citadels_experiments.solving.measures import policy_of, tree_of
from tests.env.random_play import play_on

TINY = {"variant": "tiny"}
SMALLEST = TINY | {"house_rules": {"starting_cards": 0, "starting_gold": 0}}


def test_only_games_like_the_variants_are_small():
    assert all(map(is_small, [TINY, {"variant": "mini"}, SMALLEST]))
    assert not any(map(is_small, [{}, {"players": 2}, {"variant": "mini", "max_rounds": 100}]))


@pytest.mark.parametrize("name", ["random", "greedy", "heuristic", "heuristic,weights.mixing=5"])
def test_a_built_in_bot_plays_the_policy_that_it_states(name):
    bot, rng, moves, mixed = make_agent(name), np.random.default_rng(0), 200, 0
    for number in range(40):
        options = [TINY, {"variant": "mini"}, {"cast": "random", "uniques": "random"}][number % 3]
        game = play_on(Game(number, **options), number, steps=number % 4 * (1 if "variant" in options else 9))
        view = game.view(game.actor)
        policy, played = stated_policy(bot)(view), Counter(str(bot.act(view, rng)) for _ in range(moves))
        assert sum(policy.values()) == pytest.approx(1)
        for action in map(str, view.legal_actions()):
            chance = policy.get(action, 0)
            assert played[action] / moves == pytest.approx(
                chance, abs=5 * abs(chance * (1 - chance) / moves) ** 0.5 + 1e-9
            )
        mixed += len(played) > 1
    assert mixed


def test_the_chance_that_an_even_draw_is_the_highest():
    # The second passes the first only if both fall in [1, 2], and then half of the time: 1/2 x 1/2 x 1/2.
    low, high = np.array([1, 0, -np.inf, 0]), np.array([3, 2, -np.inf, 1])
    assert chances_of_highest(low, high) == pytest.approx([7 / 8, 1 / 8, 0, 0])


def test_a_subclass_that_acts_otherwise_has_not_stated_its_policy():
    class Contrary(GreedyAgent):
        def act(self, view, rng):
            return view.legal_actions()[-1]

    with pytest.raises(ValueError, match="states its policy"):
        nash_conv(Contrary(), TINY)


def test_a_policy_that_is_no_distribution_is_refused():
    class Careless:
        def policy(self, view):
            return {"gather gold": 1}

    with pytest.raises(ValueError, match="does not share 1 among the legal actions"):
        nash_conv(Careless(), TINY)


def test_a_bot_with_a_memory_is_shown_its_earlier_choices():
    class Counting:
        def reset(self, seat, options):
            self.decisions = []

        def policy(self, view):
            self.decisions.append(view.decision)
            assert self.decisions[0] == "pick"
            assert self.decisions.count("pick") == 1
            return {view.legal_actions()[len(self.decisions) % 2]: 1}

    tree = tree_of(SMALLEST)
    takes_second = policy_of(Counting(), tree)[tree.first[:-1] + 1]
    assert takes_second.tolist() == [len(tree.earlier(index)) % 2 == 0 for index in range(len(tree))]


def test_a_network_is_judged_alike_by_its_observations_and_as_a_bot():
    bot = make_agent("ppo")
    assert network_nash_conv(bot.probabilities, bot.spaces.encoding, SMALLEST) == pytest.approx(
        nash_conv(bot, SMALLEST), abs=1e-6
    )
