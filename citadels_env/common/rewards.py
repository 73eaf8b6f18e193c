"""The rewards paid when a game ends."""

from citadels_env.common.names import lookup
from citadels_env.engine.payoffs import Reward

REWARDS = tuple(reward.name.lower() for reward in Reward)


def reward_code(name: str) -> Reward:
    """`win`: +1, and the others share -1. `rank`: even steps from +1 for first to -1 for last. `score`: the points."""
    return Reward(REWARDS.index(lookup(name, REWARDS, "reward")))
