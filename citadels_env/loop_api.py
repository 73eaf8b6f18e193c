"""What this project's own compiled loops over whole games need of the engine, beyond `bot_api`.

These names can deal a game and read its secrets, so no bot may use them. They are not in the manual, and may change.
"""

from citadels_env.engine.cards import ALL_BASICS
from citadels_env.engine.districts.building import MONUMENT_CITY_LIMIT
from citadels_env.engine.encoding import Vector, write_secrets
from citadels_env.engine.loops.batch import BatchSettings, observe
from citadels_env.engine.loops.bots import NO_BOT, Bots, Parameters, SeatedBots, bot_choice, seed_bots
from citadels_env.engine.loops.choices import Choice, Cursor, write_choices
from citadels_env.engine.loops.games import next_choice
from citadels_env.engine.payoffs import was_cut_short
from citadels_env.engine.phases.setup import Setup
from citadels_env.engine.play import new_game

__all__ = [
    "ALL_BASICS",
    "MONUMENT_CITY_LIMIT",
    "NO_BOT",
    "BatchSettings",
    "Bots",
    "Choice",
    "Cursor",
    "Parameters",
    "SeatedBots",
    "Setup",
    "Vector",
    "bot_choice",
    "new_game",
    "next_choice",
    "observe",
    "seed_bots",
    "was_cut_short",
    "write_choices",
    "write_secrets",
]
