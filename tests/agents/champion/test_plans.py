import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.champion.turn_tree import turn_plans
from citadels_env import ACTIONS, Game
from tests.agents.networks.models import model_with_logits
from tests.env.random_play import moments


def kings_last_turn():
    """Gold and income make the 5 that the Palace costs. That completes the city, and nothing less beats 22 points."""
    king = {"characters": ["king"], "gold": 1, "hand": ["palace", "prison"]}
    king["city"] = ["manor", "castle", "temple", "tavern", "church", "docks"]
    leader = {"characters": ["magician"], "gold": 0, "city": ["cathedral", "fortress", "town_hall", "harbor", "manor"]}
    players = [king, leader, {"characters": ["thief"]}, {"characters": ["assassin"]}]
    game = Game.from_position({"players": players}, max_rounds=1)
    while game.actor:
        game.step("gather gold")
        game.step("end turn")
    return game.view(0)


def named(plan):
    return [str(ACTIONS[step]) for step in plan["steps"][: plan["length"]]]


def test_orders_of_play_with_one_effect_are_one_plan():
    view = kings_last_turn()
    (plan,) = (plan for plan in turn_plans(view)[0] if named(plan)[-1] == "build palace")
    assert sorted(named(plan)) == ["build palace", "gather gold", "take income"]
    openings = [str(action) for place, action in enumerate(view.legal_actions()) if plan["openings"] >> place & 1]
    assert (openings, plan["lead"], plan["may_end"]) == (["gather gold", "take income"], 14 + 5 + 4 - 22, True)


def test_at_any_decision_each_legal_action_is_a_plan_and_the_longer_ones_follow():
    for game in moments(each=2):
        if not game.is_over:
            view = game.view(game.actor)
            plans, count = turn_plans(view)[0], len(view.legal_actions())
            assert [named(plan) for plan in plans[:count]] == [[str(action)] for action in view.legal_actions()]
            assert (plans["length"][count:] > 1).all()
            assert (plans["steps"][:, 0] == np.array(view.legal_actions())[plans["first"]]).all()


@pytest.mark.parametrize("simulations", [16, 1000])
def test_search_finds_a_win_that_takes_three_moves_of_which_the_network_dislikes_each(tmp_path, simulations):
    model_with_logits({"end turn": 50, "gather cards": 40}).save(tmp_path / "model.safetensors")
    champion = make_agent("champion", checkpoint=tmp_path, simulations=simulations)
    best = champion.search(kings_last_turn(), np.random.default_rng(0)).actions[0]
    assert (str(best.action), best.values) == ("gather gold", (1, 0, 0, 0))
