"""`heuristic`: hand-written play, whose judgement sits in named weights."""

from citadels_agents.heuristic.agent import HeuristicAgent
from citadels_agents.heuristic.styles import STYLES
from citadels_agents.heuristic.weights import WEIGHTS

__all__ = ["STYLES", "WEIGHTS", "HeuristicAgent"]
