"""Positions: a game as plain data. `docs/environment.md` describes the format."""

from citadels_env.positions.describing import describe
from citadels_env.positions.loading import Loader

__all__ = ["Loader", "describe"]
