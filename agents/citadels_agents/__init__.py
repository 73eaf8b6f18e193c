"""Bots for Citadels. Importing this package never imports torch."""

from citadels_agents.base import Agent, CompiledAgent
from citadels_agents.registry import agent_types, make_agent

__all__ = ["Agent", "CompiledAgent", "agent_types", "make_agent"]
