"""How long `citadels serve` keeps a person waiting, with many tables in play."""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any

from citadels_experiments.errors import RunError

TABLES = 20
LIMIT_SECONDS = 0.2


@contextmanager
def server(bot: str) -> Iterator[tuple[str, int]]:
    """The host and port of the real command, in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--port", "0", "--games", folder, "--bot", bot, "--hints", "greedy", "--seed", "0"]
        command = [sys.executable, "-m", "citadels_experiments", "serve", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                if not (process.stdout and (address := re.search(r"//(.+):(\d+)/", process.stdout.readline()))):
                    raise RunError("the server that was to be timed did not start")
                yield address[1], int(address[2])
            finally:
                process.terminate()


def waits(address: tuple[str, int], bot: str, pause: float, seconds: float) -> list[float]:
    """At each table one person plays three bots at random, game after game, pausing for `pause` on average.

    A wait runs from sending a move until that person's next decision arrives, so it has the bots' moves and the saves.
    A person who pauses has the page show each step of the bots. One who never does has set its pace to instant.
    """
    until = time.perf_counter() + seconds

    def play(table: int) -> list[float]:
        rng, times = random.Random(table), []
        while time.perf_counter() < until:
            with closing(_Person(address, bot, watches=pause > 0)) as person:
                while person.state["decision"] and time.perf_counter() < until:
                    time.sleep(rng.uniform(0, 2 * pause))
                    start = time.perf_counter()
                    person.move(rng.choice(person.state["decision"]["choices"])["action"])
                    times.append(time.perf_counter() - start)
        return times

    with ThreadPoolExecutor(TABLES) as pool:
        return [wait for times in pool.map(play, range(TABLES)) for wait in times]


class _Person:
    """Makes the requests that the page makes."""

    def __init__(self, address: tuple[str, int], bot: str, watches: bool) -> None:
        self._connection, self._query = HTTPConnection(*address), "?" + "beats" * watches
        table = self._request("/api/tables", {"seats": [{"name": "Person"}, *[{"bot": bot}] * 3]})
        self._path = "/api" + table["links"][0]["link"]
        self._follow(self._request(self._path + self._query))

    def move(self, action: str) -> None:
        move = {"action": action, "ticket": self.state["ticket"], "log": self._lines}
        self._follow(self._request(f"{self._path}/move{self._query}", move))

    def close(self) -> None:
        self._connection.close()

    def _follow(self, state: dict[str, Any]) -> None:
        self.state, self._lines = state, state["log_start"] + len(state["log"])
        if not state["decision"] and not state["scene"]["table"]["ending"]:
            self._follow(self._request(f"{self._path}{self._query}&log={self._lines}&after={state['version']}"))

    def _request(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        content = None if body is None else json.dumps(body).encode()
        self._connection.request("POST" if content else "GET", path, content, {"Content-Type": "application/json"})
        reply = self._connection.getresponse()
        if reply.status >= 400:
            raise RunError(f"the server refused a request: {reply.read().decode()}")
        return dict(json.load(reply))
