from citadels_agents.networks.cpu_threads import torch_threads

__all__ = ["torch_threads"]
