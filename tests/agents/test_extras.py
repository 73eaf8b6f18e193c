"""A feature that needs an extra says so."""

import importlib
import sys

import pytest

from citadels_agents import make_agent


@pytest.fixture(autouse=True)
def without_extras(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("citadels_agents.adapters.openspiel")]:
        monkeypatch.delitem(sys.modules, name)
    for name in ("openai", "pyspiel", "open_spiel"):
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.parametrize(
    ("bot", "extra"), [("llm,base_url=http://127.0.0.1:1/v1,model=m", "llm"), ("openspiel_ismcts", "openspiel")]
)
def test_a_bot_says_what_to_install(bot, extra):
    with pytest.raises(ValueError, match=rf"pip install .*\[{extra}\]"):
        make_agent(bot)


def test_the_openspiel_game_says_what_to_install():
    with pytest.raises(ImportError, match=r"pip install .*\[openspiel\]"):
        importlib.import_module("citadels_agents.adapters.openspiel")
