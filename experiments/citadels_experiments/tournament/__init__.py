"""Tournaments: which bot is better, and how sure are we? See docs/tournaments.md."""

from citadels_experiments.tournament.results import Results
from citadels_experiments.tournament.runner import BotFaultError, run_tournament

__all__ = ["BotFaultError", "Results", "run_tournament"]
