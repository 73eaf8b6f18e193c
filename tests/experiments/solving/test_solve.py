import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import Game
from citadels_experiments.solving import nash_conv
from citadels_experiments.tournament import run_tournament
from tests.project import SAMPLES

TINY = {"variant": "tiny"}


def result_in(folder):
    return json.loads(Path(folder, "solution.json").read_text())


def test_tiny_is_solved_and_needs_mixing(solved_tiny):
    result = result_in(solved_tiny)
    assert result["nash_conv"] <= 0.001
    assert result["information_sets_with_a_choice"] >= 500
    assert result["histories"] <= 200_000
    assert result["likeliest_only_nash_conv"] >= 0.05
    assert result["uniform_nash_conv"] >= 0.3
    assert all(found["nash_conv"] < 0.01 for found in result["observations"].values())
    assert all(sum(row["picks"].values()) == pytest.approx(1) for row in result["first_picks"])


def test_the_folder_is_a_bot_that_wins_the_games_value(solved_tiny):
    bot, rng, games = make_agent(str(solved_tiny)), np.random.default_rng(0), 1500
    payoffs = []
    for seed in range(games):
        game = Game(seed, **TINY)
        while not game.is_over:
            game.step(bot.act(game.view(game.actor), rng))
        payoffs.append(1 if game.winner == 0 else -1)
    assert np.mean(payoffs) == pytest.approx(result_in(solved_tiny)["value"], abs=4 / games**0.5)


@pytest.mark.integration
def test_the_folder_plays_in_a_tournament(solved_tiny, tmp_path):
    config = {"game": TINY, "games": 200, "agents": {"solved": str(solved_tiny), "random": "random"}}
    assert run_tournament(config, tmp_path).summary["agents"]["solved"]["ci_low"] > 0.5


def test_the_bot_refuses_another_game_and_a_game_without_its_past(solved_tiny):
    bot, game = make_agent(solved_tiny), Game(0, **TINY)
    with pytest.raises(ValueError, match="plays only the game that was solved"):
        bot.policy(Game(0, variant="mini").view(0))
    with pytest.raises(ValueError, match="needs a game's log"):
        bot.policy(Game.from_record(game.record.copy(), game.options).view(0))


def test_a_stored_solution_is_still_an_equilibrium():
    """It holds the rules of `tiny`, and the numbering of its information sets, as they were released."""
    assert nash_conv(make_agent(SAMPLES / "solve_v1"), TINY) == pytest.approx(
        result_in(SAMPLES / "solve_v1")["nash_conv"]
    )


@pytest.mark.parametrize("keep", [0, 1000, -1])
def test_a_damaged_policy_is_named(solved_tiny, tmp_path, keep):
    file = shutil.copytree(solved_tiny, tmp_path / "copy") / "solution.npz"
    file.write_bytes(file.read_bytes()[:keep])
    with pytest.raises(ValueError, match=r"solution\.npz"):
        make_agent(str(file.parent))


def test_the_command_shows_the_first_picks_and_says_when_it_stopped_short(citadels):
    status, output = citadels("solve tiny --set iterations=3")
    assert status == 0
    assert all(words in output for words in ("On offer", "Assassin", "above the target of 0.001"))
    assert "Convergence" in Path("runs/tiny/report.html").read_text()
    assert citadels("solve tiny")[0] == 2  # That folder has another config's result.


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("first_game", "too large to solve: its histories number roughly 10^"),
        ("mini --set game.max_rounds=4", "too large to solve: its histories number roughly 10^"),
        ("tiny --set game.players=3", "is for 2 players"),
        ("tiny --set game.cast=[assassin,thief,seer,king]", "it has the Seer"),
        ("tyni", "tiny, mini"),
    ],
)
def test_a_game_that_cannot_be_solved_is_refused(citadels, arguments, message):
    status, output = citadels(f"solve {arguments} --out run")
    assert (status, message in output, Path("run").exists()) == (2, True, False), output
