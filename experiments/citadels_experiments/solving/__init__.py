"""Small games, exactly: their equilibria, and how far any policy is from one."""

from citadels_experiments.solving.measures import is_small, nash_conv, network_nash_conv

__all__ = ["is_small", "nash_conv", "network_nash_conv"]
