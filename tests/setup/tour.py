"""Use every library that the package depends on, through the commands, at the smallest size.

It runs in the current folder, and in seconds even with `NUMBA_DISABLE_JIT=1`: `python -m tests.setup.tour`.
"""

import importlib
import json
import pkgutil
from pathlib import Path

import numpy as np

import citadels_agents
import citadels_env
import citadels_experiments
from citadels_experiments import cli
from citadels_experiments.tournament import Results
from tests.experiments.training.tiny import TINY
from tests.project import SAMPLES

NEED_AN_EXTRA_OR_RUN = ("sb3", "openspiel", "__main__")
TOURNAMENT = {"games": 8, "game": {"max_rounds": 1}, "agents": ["greedy", "random", "heuristic", "v0"], "replays": 1}
TUNING = ["generations=1", "population=4", "games=4", "greedy_games=0", "tables=[{players: 4, max_rounds: 2}]"]


def citadels(*arguments, status=0):
    try:
        cli.main(list(map(str, arguments)))
    except SystemExit as end:
        assert (end.code or 0) == status, arguments


def main():
    for package in (citadels_env, citadels_agents, citadels_experiments):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not set(module.name.split(".")) & set(NEED_AN_EXTRA_OR_RUN):
                importlib.import_module(module.name)
    citadels("--help")
    for command in cli.build_app().registered_commands:
        citadels(command.name, "--help")

    Path("table.yaml").write_bytes((SAMPLES / "table_v1.yaml").read_text("utf-8").encode("utf-16"))
    citadels("score", "table.yaml")
    citadels("replay", SAMPLES / "replay_v1.json", "--html", "replay.html")
    assert len(Results(SAMPLES / "tournament_v1").games()) > 0

    Path("tournament.json").write_text(json.dumps(TOURNAMENT))
    citadels("tournament", "tournament.json", "--out", "results", "--set", "gmaes=1", status=2)
    citadels("tournament", "tournament.json", "--out", "results", "--workers", "1")
    assert len(Results("results").games()) >= 8 and Path("results/report.html").exists()

    Path("training.json").write_text(json.dumps(TINY | {"samples": 256}))
    citadels("train", "training.json", "--out", "run")
    view = citadels_env.Game(seed=0, crown=0).view(0)
    assert citadels_agents.make_agent("run").act(view, np.random.default_rng(0)) in view.legal_actions()
    citadels("tune", "tune_heuristic", "--out", "tuned", *(f"--set={change}" for change in TUNING))

    env = citadels_env.citadels_v0.env(render_mode="rgb_array")
    env.reset(seed=0)
    assert env.render().ndim == 3


if __name__ == "__main__":
    main()
