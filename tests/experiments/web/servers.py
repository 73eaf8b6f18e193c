"""A server on this machine's loopback, in a thread of the test's process, and a person who plays on it."""

import errno
import hashlib
import http.client
import json
import os
import threading
from contextlib import contextmanager
from typing import NamedTuple

from citadels_agents.specs import BotSpec
from citadels_env import Replay
from citadels_experiments.play.match import Match, MatchSeats, SaveFile
from citadels_experiments.play.web.bots import OfferedBots
from citadels_experiments.play.web.lobby import Lobby
from citadels_experiments.play.web.server import LOOPBACK, Server, listen

ADA, BEN, GREEDY = {"name": "Ada"}, {"name": "Ben"}, {"bot": "greedy"}


class Reply(NamedTuple):
    status: int
    text: str
    headers: dict

    @property
    def data(self):
        assert self.status < 400, self.text
        return json.loads(self.text)


class Site:
    def __init__(self, port, folder):
        self.port, self.folder, self.url = port, folder, f"http://{LOOPBACK}:{port}"

    def request(self, path, body=None, **headers):
        """`body` is data to post as JSON, or bytes."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Content-Type": "application/json"} | {key.replace("_", "-"): v for key, v in headers.items()}
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=600)
        try:
            connection.request("GET" if body is None else "POST", path, content, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.read().decode(), reply.headers)
        finally:
            connection.close()

    def links(self, *seats, **options):
        """The first person's link, and the others' invitations."""
        return [link["link"] for link in self.request("/api/tables", {"seats": seats, **options}).data["links"]]

    def table(self, *seats, **options):
        own, *invitations = self.links(*seats, **options)
        return [Person(self, own), *map(self.join, invitations)]

    def join(self, invitation, name=""):
        return Person(self, self.request(f"/api{invitation}", {"name": name}).data["link"])

    def file(self, link):
        return self.folder / self.request(f"/api{link}/guide").data["file"]


class Person:
    def __init__(self, site, link):
        self.site, self.link = site, link

    def request(self, route="", body=None):
        return self.site.request(f"/api{self.link}{route}", body)

    def state(self):
        """The state once no bot is to move."""
        people, state = self.request("/guide").data["people"], self.request().data
        while state["scene"]["table"]["actor"] not in (None, *people):
            state = self.request(f"?after={state['version']}").data
        return state

    def move(self, state=None, action=None):
        state = state or self.state()
        return self.request("/move", {"ticket": state["ticket"], "action": action or first_choice(state)})

    def finish(self):
        while (state := self.state())["decision"]:
            assert self.move(state).status == 200
        return state

    def replay(self):
        return Replay.load(self.site.file(self.link))


def first_choice(state):
    return state["decision"]["choices"][0]["action"]


def saved_table(folder, game, names=("Ada", "Ben", "Cy", "Di"), number=0):
    """The game as a server would have left it, with a person in every seat. Returns their links."""
    tokens = [f"{number:012}{seat:032}" for seat in range(game.players)]
    hashes = [hashlib.sha256(token.encode()).hexdigest() for token in tokens]
    seating = MatchSeats.of([None] * game.players).model_copy(update={"link_hashes": hashes})
    file = SaveFile(folder / f"game-{number:012}.json", is_new=True)
    Match(game, names[: game.players], seating, {}, file).save()
    file.close()
    return [f"/seat/{token}" for token in tokens]


@contextmanager
def full_disk(monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        yield


@contextmanager
def serving(folder, bots=("greedy",), hints="greedy", port=0, seed=1, max_tables=100, seconds=600):
    roster = OfferedBots([BotSpec.parse(bot) for bot in bots], BotSpec.parse(hints), seconds)
    with listen(LOOPBACK, port) as listener:
        server = Server(Lobby(folder, roster, max_tables, seed), listener)
        thread = threading.Thread(target=server.run_until_stopped)
        site = Site(listener.getsockname()[1], folder)
        thread.start()
        try:
            site.request("/")
            yield site
        finally:
            server.should_exit = True
            thread.join()
