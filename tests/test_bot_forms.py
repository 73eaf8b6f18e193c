"""Every form of bot goes through every entry point, plays as the same bot, and fails with the same message."""

import io
import json
import re
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import yaml

from citadels_agents import make_agent
from citadels_env import Game, Replay
from citadels_experiments.config_files import check_config
from citadels_experiments.exploit import exploit
from citadels_experiments.tournament import run_tournament
from citadels_experiments.training import TrainConfig, train
from tests.agents.networks.models import model_with_logits
from tests.experiments.command_line import run

SOURCE = """
class Miser:
    def __init__(self, likes="gather gold"):
        self.likes = likes

    def act(self, view, rng):
        return self.likes if self.likes in map(str, view.legal_actions()) else view.legal_actions()[0]
"""
TABLE = {"players": 2, "max_rounds": 2}
BUDGET = {"samples": 16, "envs": 2, "rollout": 16, "minibatch": 16, "game": TABLE, "device": "cpu"}
BUDGET |= {"network": {"type": "mlp", "hidden": [4]}, "evaluation": {"opponents": [], "games": 2}}


def a_notebooks_class():
    class Drawer:
        def act(self, view, rng):
            return "gather cards" if "gather cards" in map(str, view.legal_actions()) else view.legal_actions()[0]

    return Drawer


SLOW = pytest.mark.integration
# Each with the only way in which it ever gathers, if it has one.
FORMS = [
    pytest.param("Greedy", None, id="name"),
    pytest.param("heuristic, style=rusher", None, id="name with parameters"),
    pytest.param("mine.py:Miser,likes=gather cards", "gather cards", id="file", marks=SLOW),
    pytest.param("forms_bot:Miser", "gather gold", id="module", marks=SLOW),
    pytest.param(a_notebooks_class(), "gather cards", id="class", marks=SLOW),
    pytest.param("run,lr=1/model.safetensors", "gather cards", id="model file"),
    pytest.param("run", "gather cards", id="run's folder", marks=SLOW),
    pytest.param({"type": "mine.py:Miser", "likes": "gather cards"}, "gather cards", id="mapping", marks=SLOW),
]
MISTAKES = [
    ("gredy", "unknown bot 'gredy'. Did you mean 'greedy'?"),
    ("heuristic,stile=rusher", "Did you mean 'style'?"),
    ("mcts simulations=5", "write its parameters as in 'mcts,key=value,key=value'"),
    ("mcts,simulations=5,simulations=6", "'simulations' is given twice"),
    ("mine.py", "name the bot's class too, as in 'mine.py:Bot'"),
    ("lost.py:Bot", "there is no file lost.py"),
    ("runs/lost", "there is no model file at runs/lost"),
]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "forms_bot", raising=False)
    for file in ("mine.py", "forms_bot.py"):
        Path(file).write_text(SOURCE)
    for folder in ("run", "run,lr=1"):
        model_with_logits({"gather cards": 100}).save(Path(folder, "model.safetensors"))
    Path("budget.yaml").write_text(yaml.safe_dump(BUDGET))


def by_make_agent(bot, **_):

    game, agent = Game(0, **TABLE), make_agent(bot)
    while not game.is_over:
        game.step(agent.act(game.view(game.actor), np.random.default_rng(0)))
    return list(map(str, game.history))


def by_gymnasium(bot, **_):
    env = gymnasium.make("Citadels-v0", opponents=bot, seat=0, **TABLE)
    env.reset(seed=0)
    while not env.game.is_over:
        env.step(env.game.legal_actions()[0])
    return moves_of(1, Replay.from_game(env.game))


def by_vector_env(bot, **_):
    envs = gymnasium.make_vec("Citadels-v0", 2, opponents=[bot], **TABLE)
    envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(axis=1))


def by_tournament(bot, **_):
    config = {"games": 2, "game": TABLE, "replays": 0, "agents": {"it": bot, "other": "random"}, "challenger": "it"}
    return moves_of(0, run_tournament(config, "tournament").replay(0, policies=False))


def by_training(bot, **_):
    train(check_config(BUDGET | {"agents": {"it": bot}, "league": {"it": 1}}, TrainConfig, "config"), "out", True)


def by_exploit(bot, capsys, **_):
    if isinstance(bot, str):
        command(
            capsys, "exploit", bot, "--config", "budget.yaml", "--games", 2, "--method", "train", "--out", "exploit"
        )
    else:
        exploit(bot, TrainConfig(**BUDGET), "exploit", games=2, quiet=True, method="train")
    assert json.loads(Path("exploit/exploit.json").read_text())["games"] == 2


def by_play(bot, capsys, monkeypatch):
    if isinstance(bot, str):  # a command line holds only text
        monkeypatch.setattr(sys, "stdin", io.StringIO("1\n" * 12))
        command(capsys, "play", "--bot", bot, "--hints", "random", "--players", 2, "--seed", 1, "--save", "game.json")
        return moves_of(1, Replay.load("game.json"))


def command(capsys, *arguments):
    result = run(capsys, *arguments)
    if result.status == 2:
        raise ValueError(result.err)
    assert result.status == 0, result.err


def moves_of(seat, replay):
    return [frame.action for frame in replay.frames if frame.seat == seat]


ENTRY_POINTS = [by_make_agent, by_gymnasium, by_vector_env, by_tournament, by_training, by_exploit, by_play]


@pytest.mark.parametrize(("bot", "gathers"), FORMS)
def test_every_form_of_bot_plays_through_every_entry_point(bot, gathers, capsys, monkeypatch):
    for entry_point in ENTRY_POINTS:
        moves = entry_point(bot, capsys=capsys, monkeypatch=monkeypatch)
        if gathers and moves is not None:
            assert {"gather gold", "gather cards"} & set(moves) == {gathers}, entry_point.__name__


@pytest.mark.parametrize("entry_point", ENTRY_POINTS)
def test_a_mistake_gets_the_same_message_everywhere(entry_point, capsys, monkeypatch):
    for bot, message in MISTAKES:
        with pytest.raises(ValueError, match=re.escape(message)):
            entry_point(bot, capsys=capsys, monkeypatch=monkeypatch)
