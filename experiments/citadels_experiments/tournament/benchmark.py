"""What a tournament costs beyond its games: `python -m citadels_experiments.tournament.benchmark` (Linux or macOS)."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from citadels_agents import make_agent
from citadels_env import play_games

# A config, and the table that the bare engine plays for comparison. Fast bots make the overhead stand out most.
CASES: dict[str, tuple[dict[str, Any], list[str]]] = {
    "greedy against three random": (
        {"agents": ["greedy", "random"], "challenger": "greedy"},
        ["greedy", "random", "random", "random"],
    ),
    "round robin of nine greedy": ({"agents": dict.fromkeys("abcdefghi", "greedy")}, ["greedy"] * 4),
}


def bare_speed(table: list[str], games: int = 200_000) -> float:
    """Games per CPU second."""
    agents, options = [make_agent(kind) for kind in table], {"players": len(table)}
    play_games(agents, [0], options)
    start = time.process_time()
    for seeds in np.arange(games).reshape(-1, 10_000):
        play_games(agents, seeds, options)
    return games / (time.process_time() - start)


def command_cost(config: dict[str, Any], games: int) -> tuple[float, float]:
    """The whole command's CPU seconds and peak megabytes, start-up and report included."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "config.json")
        file.write_text(json.dumps({**config, "games": games}))
        command = [sys.executable, "-m", "citadels_experiments", "tournament", str(file), "--out", folder]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("the tournament failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    for name, (config, table) in CASES.items():
        bare = bare_speed(table)
        command_cost(config, 100)  # compiles whatever is not in the cache
        (_, small), (seconds, large) = (command_cost(config, games) for games in (100_000, 1_000_000))
        print(
            f"{name}: engine {bare:,.0f} games/s, tournament {1e6 / seconds:,.0f} ({1e6 / seconds / bare:.0%}); "
            f"{small:.0f} MB for 100,000 games, {large:.0f} MB for 1,000,000"
        )


if __name__ == "__main__":
    main()
