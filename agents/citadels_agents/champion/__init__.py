"""Search guided by a trained network. This package imports torch."""

from citadels_agents.champion.agent import ChampionAgent

__all__ = ["ChampionAgent"]
