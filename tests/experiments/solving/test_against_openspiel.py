"""OpenSpiel walks `tiny` through the adapter, with its own information states and its own best response."""

import json

import pytest

from citadels_agents import make_agent
from citadels_agents.base import stated_policy
from citadels_env.actions import to_action
from citadels_experiments.solving import nash_conv

pytestmark = pytest.mark.integration
pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import policy  # noqa: E402
from open_spiel.python.algorithms import exploitability  # noqa: E402

import citadels_agents.adapters.openspiel  # noqa: E402, F401  It registers the game.


class BotPolicy(policy.Policy):
    def __init__(self, game, bot):
        super().__init__(game, [0, 1])
        self.ask, self.known = stated_policy(bot), {}

    def action_probabilities(self, state, player_id=None):
        key = state.information_state_string()
        if key not in self.known:
            chances = {int(to_action(name)): p for name, p in self.ask(state.view(state.current_player())).items()}
            self.known[key] = {int(action): chances[action] for action in state.legal_actions()}
        return self.known[key]


@pytest.fixture(scope="module")
def game():
    return pyspiel.load_game("python_citadels", {"variant": "tiny", "explicit_chance": True})


@pytest.mark.parametrize("name", ["random", "ppo", "solution"])
def test_openspiels_nash_conv_is_ours(name, game, solved_tiny):
    bot = make_agent(solved_tiny if name == "solution" else name)
    theirs = BotPolicy(game, bot)
    assert exploitability.nash_conv(game, theirs) == pytest.approx(nash_conv(bot, {"variant": "tiny"}), abs=1e-6)
    assert len(theirs.known) == json.loads((solved_tiny / "solution.json").read_text())["information_sets"]
