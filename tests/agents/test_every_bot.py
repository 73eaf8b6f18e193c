"""What holds for every built-in bot, whatever its strength."""

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.driving.naming import BUILT_IN
from citadels_env import Game
from tests.env.random_play import ALL_DECISIONS, moments
from tests.env.secrets import with_other_secrets

KINDS = [kind for kind in BUILT_IN if kind not in ("solution", "llm", "openspiel_ismcts")]  # those need more
SMALL_BUDGET = {"mcts": {"simulations": 20}, "champion": {"simulations": 8}}


@pytest.fixture(scope="module")
def choices():
    """Two games at each kind of decision, each with a real choice."""
    found = {kind: [] for kind in sorted(ALL_DECISIONS - {"game_over"})}
    for game in moments(each=40):
        if len(game.legal_actions()) > 1 and game.round > 1:
            found[game.decision].append(game)
    assert [kind for kind, games in found.items() if len(games) < 2] == []
    return [game for games in found.values() for game in (games[0], games[-1])]


@pytest.mark.parametrize("kind", KINDS)
def test_at_every_decision_the_choice_is_legal_and_depends_on_the_seed_but_on_no_secret(kind, choices):
    bot, other = (make_agent(kind, **SMALL_BUDGET.get(kind, {})) for _ in range(2))
    for seed, game in enumerate(choices):
        twin = with_other_secrets(game, game.actor, seed)
        choice = bot.act(game.view(game.actor), np.random.default_rng(seed))
        assert choice in game.legal_actions(), game.decision
        assert other.act(twin.view(game.actor), np.random.default_rng(seed)) == choice, game.decision


@pytest.mark.parametrize("kind", KINDS)
def test_a_seat_with_nothing_to_decide_gets_an_error(kind):
    game = Game(0, crown=0)
    with pytest.raises(ValueError, match="seat 1"):
        make_agent(kind).act(game.view(1), np.random.default_rng(0))


def test_a_bot_is_found_however_its_name_is_typed():
    assert type(make_agent(" Greedy ")) is type(make_agent("citadels_agents.greedy:GreedyAgent"))


@pytest.mark.parametrize(
    ("kind", "parameters", "message"),
    [
        ("gredy", {}, "greedy"),
        ("greedy", {"depth": 2}, "takes no parameters"),
        ("mcts", {"simulation": 2}, "simulations"),
        ("no_such_module:Bot", {}, "cannot import"),
        ("citadels_agents.greedy:Gredy", {}, "GreedyAgent"),
        ("fractions:Fraction", {}, "no method act"),
    ],
)
def test_a_mistake_in_naming_a_bot_says_what_is_valid(kind, parameters, message):
    with pytest.raises(ValueError, match=message):
        make_agent(kind, **parameters)
