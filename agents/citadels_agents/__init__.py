"""Bots for Citadels, and `Citadels-v0`, in which one seat learns against them. Importing this never imports torch."""

import gymnasium

from citadels_agents.base import Agent, CompiledAgent
from citadels_agents.specs import make_agent

__all__ = ["Agent", "CompiledAgent", "make_agent"]

# The environment makes its own checks. A wrapper would hide `action_masks`, which Gymnasium does not forward.
gymnasium.register(
    "Citadels-v0",
    entry_point="citadels_agents.adapters.gym_env:CitadelsGymEnv",
    vector_entry_point="citadels_agents.adapters.vector_env:CitadelsVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
