"""The bots read the game's numbers, and the adapters pass them on."""

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.adapters.gym_env import CitadelsGymEnv
from citadels_agents.adapters.vector_env import CitadelsVectorEnv
from citadels_env import GameOptions, play_games
from citadels_env.options import UNIQUE_NAMES
from tests.env.stress import random_options
from tests.env.table import Table, seat

ABSENT = set(UNIQUE_NAMES) - set(GameOptions().fixed_uniques)
DEARER = {name: {"cost": cost + 1} for name, cost in GameOptions().numbers.cost.items() if name not in ABSENT}


def choice(bot, table):
    return str(make_agent(bot).act(table.view(table.actor), np.random.default_rng(0)))


@pytest.mark.parametrize("bot", ["greedy", "heuristic", "mcts"])
def test_a_bot_keeps_the_card_that_the_house_rules_make_better(bot):
    for better, worse in (("manor", "docks"), ("docks", "manor")):
        rules = {"districts": {better: {"cost": 4, "points": 20}, worse: {"cost": 3, "points": 0}}}
        table = Table(seat("thief", gold=4), seat("warlord"), deck="manor docks", house_rules=rules)
        assert choice(bot, table.play("name king, gather cards")) == f"choose {better}"


def test_heuristic_gathers_whichever_the_house_rules_make_richer():
    def table(**rules):
        return Table(seat("bishop", hand="palace", city="library"), house_rules=rules)

    assert choice("heuristic", table(gather_gold=6, gather_cards=1)) == "gather gold"
    assert choice("heuristic", table(gather_gold=1, gather_cards=8)) == "gather cards"


@pytest.mark.parametrize("rules", [{"city_size": 5}, {"city_size": 9}, {"districts": DEARER}], ids=["5", "9", "dearer"])
def test_heuristic_stays_above_par_against_greedy(rules):
    lineup = [make_agent("heuristic"), *[make_agent("greedy")] * 3]
    won = play_games(lineup, range(1000), {"house_rules": rules})["winner"] == 0
    assert won.mean() - 1.96 * won.std() / np.sqrt(len(won)) > 0.25


def test_the_bots_finish_games_under_random_house_rules():
    bots = [make_agent("heuristic"), make_agent("greedy"), make_agent("mcts", simulations=4)]
    for number in range(40):
        options = random_options(number, house_rules=True) | {"max_rounds": 30}
        outcomes = play_games((bots * 3)[: options["players"]], [number], options)
        assert outcomes["winner"][0] < options["players"]


def test_gymnasium_plays_by_them():
    env = CitadelsGymEnv(house_rules={"starting_gold": 40}, crown=0, seat=0)
    env.reset(seed=0)
    assert env.game.stashes == [40] * 4
    envs = CitadelsVectorEnv(2, house_rules={"starting_gold": 40}, crown=0, seat=0)
    observations, _ = envs.reset(seed=0)
    richer, _ = CitadelsVectorEnv(2, house_rules={"starting_gold": 80}, crown=0, seat=0).reset(seed=0)
    assert set(np.round(richer[richer != observations].astype(float), 4)) == {round(80 / 85, 4)}
