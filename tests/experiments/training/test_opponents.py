"""In training, a bot is driven and held to account as in a tournament."""

import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import yaml

from citadels_agents import make_agent
from citadels_agents.seats import BotError, Seat
from citadels_env import Game
from citadels_experiments.config_files import load_config
from citadels_experiments.training import Collector, Policy, Seating, TrainConfig
from citadels_experiments.training.loops import GameInPlay
from citadels_experiments.training.watchdog import watched
from tests.agents.networks.models import random_model
from tests.experiments import tournament_bots
from tests.experiments.command_line import run
from tests.experiments.tournaments import BOTS, COMPILED_BOTS
from tests.experiments.training.tiny import TINY
from tests.project import run_python

SHORT = {"max_rounds": 2}
SLOW = pytest.mark.integration


class Chronicler:
    """Checks its log against the table, and plays by how often it has been asked."""

    checked = 0

    def reset(self, seat, options):
        self.asked = 0

    def act(self, view, rng):
        events = view.events()
        built = [[e.subject for e in events if e.kind == "build" and e.seat == seat] for seat in range(view.players)]
        assert sum(event.kind == "round" for event in events) == view.round
        assert all(set(city) <= set(names) for city, names in zip(view.cities, built, strict=True))
        assert all(not event.secrets or view.seat in event.audience for event in events)
        Chronicler.checked += any(view.cities)
        self.asked += 1
        return view.legal_actions()[(self.asked + rng.integers(2)) % len(view.legal_actions())]


def collector_with(*opponents):
    return Collector([Seating(SHORT, dict(enumerate(opponents, 1)))] * 3)


def test_a_python_opponent_sees_its_events_beside_compiled_ones():
    collector, Chronicler.checked = collector_with(make_agent("random"), Chronicler(), make_agent("greedy")), 0
    rollout = collector.collect(Policy(random_model().network), 100, np.random.default_rng(0), teacher=Chronicler())
    assert len(rollout.results) > 3
    assert Chronicler.checked > 20


def test_a_compiled_opponent_is_reset_before_each_game():
    seats = []

    class Resetting(type(make_agent("greedy"))):
        def reset(self, seat, options):
            seats.append(seat)

    rollout = collector_with(Resetting()).collect(Policy(random_model().network), 200, np.random.default_rng(0))
    games = len(rollout.results) // 3  # three seats learn
    assert set(seats) == {1}
    assert 3 < games <= len(seats) <= games + 3


def test_a_batch_of_answers_without_end_is_a_fault():
    game = Game(0)
    with pytest.raises(BotError, match="too many actions for 1 views"):
        Seat(tournament_bots.Endless(), game.actor, game.options).act(game, np.random.default_rng(0))


def test_a_bots_file_is_found_beside_the_config(tmp_path):
    shutil.copy(BOTS, tmp_path / "mine.py")
    (tmp_path / "config.yaml").write_text("agents: {a: 'mine.py:Plain'}\nleague: {a: 1, 'mine.py:Seated': 1}")
    config = TrainConfig.model_validate(load_config(tmp_path / "config.yaml", TrainConfig).model_dump())
    assert [config.bot(name).file for name in config.league] == [str(tmp_path / "mine.py")] * 2


@pytest.fixture
def budget(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny.yaml").write_text(yaml.safe_dump(TINY | {"move_seconds": 0.5}))
    return ["--config", "tiny.yaml", "--out", "run"]


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("Faulty,fault=raises", "the bot 'target' could not play: it raised ZeroDivisionError"),
        pytest.param("Faulty,fault=loops", "it took longer than the time limit of 0.5 s", marks=SLOW),
        pytest.param("Faulty,fault=crashes", "it crashed its process (exit status 9)", marks=SLOW),
        pytest.param("NeverReady", "the bot 'target' cannot be made: it took longer", marks=SLOW),
    ],
)
def test_a_fault_in_exploit_is_named_and_leaves_no_process(budget, capsys, bot, message):
    before = set(psutil.Process().children(recursive=True))
    limit = ["--set", "start_seconds=0.5"] if bot == "NeverReady" else []
    result = run(capsys, "exploit", f"{BOTS}:{bot}", *budget, *limit)
    assert result.status == 2
    assert message in result.err
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_bot_that_only_draws_random_numbers_is_not_making_progress():
    games, until = np.zeros(2, GameInPlay.dtype), time.monotonic() + 2

    def draw():
        while time.monotonic() < until:
            games["seating"]["rng"]["counter"] += 1
            time.sleep(0.001)

    with pytest.raises(BotError, match="time limit"):
        watched([SimpleNamespace(move_seconds=0.1, bot_name="stuck")], games, draw)


@SLOW
def test_a_compiled_opponent_that_hangs_is_named(budget):
    done = run_python("-m", "citadels_experiments", "exploit", f"{COMPILED_BOTS}:Stuck", *budget)
    assert done.returncode == 2
    assert "the bot 'target' could not play: it took longer than the time limit of 0.5 s" in done.stderr
