"""Whether a subclass of `SparseNetwork` keeps its policy and its value, so that compiled code can stand in for it."""

import copy
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from citadels_agents.networks.sparse.network import SparseNetwork


class Own(NamedTuple):
    """Which of a network's outputs are those of `SparseNetwork`, for the same `weights`."""

    policy: bool
    value: bool


def own_outputs(network: nn.Module) -> Own:
    """Follows tensors through a copy's `forward`. To compare numbers would miss a new layer that starts at zero."""
    kind = type(network)
    if kind is SparseNetwork:
        return Own(True, True)
    if not isinstance(network, SparseNetwork) or bool(getattr(network, "memory_size", 0)):
        return Own(False, False)
    if any(getattr(kind, name) is not getattr(SparseNetwork, name) for name in ("trunk", "heads")):
        return Own(False, False)
    with torch.inference_mode(False), torch.no_grad(), torch.random.fork_rng(devices=[]):
        probe: Any = copy.deepcopy(network).cpu().eval()
        numbers = network.spaces.blank(2)
        numbers[:, :2] = 1, network.spaces.slices["action"].start
        seen = torch.from_numpy(numbers)
        units = probe.trunk(seen)
        ours, trunk, heads = probe.heads(seen, units), probe.trunk, probe.heads
        probe.trunk = lambda observation: units if _same(observation, seen) else trunk(observation)
        probe.heads = lambda observation, last: (
            ours if _same(observation, seen) and _same(last, units) else heads(observation, last)
        )
        logits, values, *_ = probe(seen)
    return Own(_same(logits, ours[0]), _same(values.reshape(-1), ours[1]))


def _same(found: Tensor, made: Tensor) -> bool:
    """The very numbers, never written to since they were made. `detach` keeps them."""
    return found.is_set_to(made) and not made._version
