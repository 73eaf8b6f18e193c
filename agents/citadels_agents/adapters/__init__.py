"""One learning seat against bots, in the forms that trainers expect.

The modules `sb3` and `export` import torch, so they are not imported here.
"""

from citadels_agents.adapters.gym_env import CitadelsGymEnv
from citadels_agents.adapters.vector_env import CitadelsVectorEnv

__all__ = ["CitadelsGymEnv", "CitadelsVectorEnv"]
