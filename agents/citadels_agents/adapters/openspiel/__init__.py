"""Importing this registers the game `python_citadels` with OpenSpiel. It needs the `openspiel` extra."""

try:
    import pyspiel
except ImportError as error:
    raise ImportError('OpenSpiel needs the `openspiel` extra: pip install "citadels-env[openspiel]"') from error

from citadels_agents.adapters.openspiel.bots import CitadelsBot, OpenSpielAgent
from citadels_agents.adapters.openspiel.game import GAME_TYPE, CitadelsGame
from citadels_agents.adapters.openspiel.ismcts import ISMCTSAgent

__all__ = ["CitadelsBot", "ISMCTSAgent", "OpenSpielAgent"]

pyspiel.register_game(GAME_TYPE, CitadelsGame)
