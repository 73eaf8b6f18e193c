import math

import pytest
import torch

from citadels_env import Game
from tests.agents.networks.models import random_model

RICH = {"gold": 9, "city": ["palace", "keep"]}
POOR = {"gold": 1, "hand": ["temple", "manor"], "city": ["tavern"]}


def outputs(model, second, third):
    game = Game.from_position({"players": [{"characters": ["warlord"]}, second, third, {}]})
    with torch.no_grad():
        logits, value = model.network(torch.from_numpy(game.view(0).observation())[None])
    return dict(zip(model.spaces.actions, logits[0].tolist(), strict=True)), value.item()


def test_opponents_who_change_places_take_their_logits_with_them():
    model = random_model(network="shared")
    with torch.no_grad():  # leave only the shared part of the seat logits
        model.network.policy.weight[model.network.seat_actions] = 0
        model.network.policy.bias[model.network.seat_actions] = 0
    (before, value_before), (after, value_after) = outputs(model, RICH, POOR), outputs(model, POOR, RICH)
    assert before["seat +1"] != pytest.approx(before["seat +2"], abs=1e-3)
    assert after == pytest.approx(before | {"seat +1": before["seat +2"], "seat +2": before["seat +1"]}, abs=1e-4)
    assert value_after == pytest.approx(value_before, abs=1e-4)


def test_districts_of_one_cost_and_type_share_weights():
    model = random_model(network="shared")
    torch.nn.init.zeros_(model.network.policy.weight)
    torch.nn.init.zeros_(model.network.policy.bias)
    logits, _ = outputs(model, RICH, POOR)
    assert logits["build market"] == pytest.approx(logits["build trading_post"])  # both trade, cost 2
    assert logits["build market"] != pytest.approx(logits["build docks"])
    assert logits["build market"] != pytest.approx(logits["choose market"])


@pytest.mark.parametrize(("settings", "expected"), [({}, 0), ({"activation": "tanh"}, math.tanh(-2))])
def test_an_mlp_applies_its_activation(settings, expected):
    network = random_model(hidden=[1], **settings).network
    torch.nn.init.constant_(network.trunk[0].bias, -2)
    assert network.trunk(torch.zeros(1, network.trunk[0].in_features)).item() == pytest.approx(expected)


def test_an_unknown_activation_is_refused():
    with pytest.raises(ValueError, match=r"unknown activation 'gelu'.*relu, tanh"):
        random_model(activation="gelu")
