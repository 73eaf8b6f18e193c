"""`mcts`: information-set Monte Carlo tree search."""

from citadels_agents.mcts.agent import MCTSAgent

__all__ = ["MCTSAgent"]
