"""People and bots in one game that is saved as it goes: the flow that `citadels play` and `citadels serve` share."""

from citadels_experiments.play.match.flow import Match
from citadels_experiments.play.match.player import Player
from citadels_experiments.play.match.saving import SavedGame, SaveFile

__all__ = ["Match", "Player", "SaveFile", "SavedGame"]
