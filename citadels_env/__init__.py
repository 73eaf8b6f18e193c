"""Citadels (2016) as a research environment: a compiled rules engine, views, and single and batched environments."""

from citadels_env import citadels_v0
from citadels_env.actions import ACTIONS, Action, IllegalActionError
from citadels_env.arena import play_game, play_games
from citadels_env.batch import BatchEnv, BatchOutput
from citadels_env.compiled_bots import CompiledBot
from citadels_env.engine.cards import Character, District, DistrictType
from citadels_env.engine.codes import Decision
from citadels_env.events import Event
from citadels_env.game import OUTCOME, SCORE_PARTS, Game
from citadels_env.observations import Layout, observation_layout
from citadels_env.options import ENV_VERSION, GameOptions
from citadels_env.replays import Replay, ReplayError
from citadels_env.view import View

__all__ = [
    "ACTIONS",
    "ENV_VERSION",
    "OUTCOME",
    "SCORE_PARTS",
    "Action",
    "BatchEnv",
    "BatchOutput",
    "Character",
    "CompiledBot",
    "Decision",
    "District",
    "DistrictType",
    "Event",
    "Game",
    "GameOptions",
    "IllegalActionError",
    "Layout",
    "Replay",
    "ReplayError",
    "View",
    "citadels_v0",
    "observation_layout",
    "play_game",
    "play_games",
]
