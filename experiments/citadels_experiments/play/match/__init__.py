"""People and bots in one game that is saved as it goes: the flow that `citadels play` and `citadels serve` share."""

from citadels_experiments.play.match.flow import Match, SaveError
from citadels_experiments.play.match.player import Player
from citadels_experiments.play.match.save_file import SaveFile
from citadels_experiments.play.match.saved_game import MatchSeats, SavedGame

__all__ = ["Match", "MatchSeats", "Player", "SaveError", "SaveFile", "SavedGame"]
