import os

import pytest

from citadels_env import Game
from tests.agents.llm.mock_server import MockServer


@pytest.fixture
def server(monkeypatch):
    pytest.importorskip("openai")
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    with MockServer() as server:
        yield server


@pytest.fixture
def view():
    """The first turn of a game, where gold or cards may be gathered."""
    game = Game(0, players=2)
    while game.decision != "turn":
        game.step(game.legal_actions()[0])
    return game.view(game.actor)
