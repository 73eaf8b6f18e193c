"""A network as a distribution over legal actions.

Of some hundreds of actions, about five are legal at a time. So a policy is a short list for each decision: the
log-probabilities of its legal actions in ascending order, and then padding.
"""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.listed_policy import listed_policy
from citadels_agents.networks.outputs import memory_size, run_network
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.acting import Actor
from citadels_agents.networks.sparse.tracing import own_outputs
from citadels_env import CompiledBot

_LEAST_EXPONENT = -80  # `exp` is many times slower where it underflows


def kl_divergence(log_policy: Tensor, other: Tensor) -> Tensor:
    """[n] KL(policy || other), for two [n, k] lists of log-probabilities."""
    return (log_policy.clamp(min=_LEAST_EXPONENT).exp() * (log_policy - other)).sum(dim=1)


class Policy:
    """A network as a `Collector` plays it.

    If its logits are those of the built-in sparse network, it plays in compiled code on the CPU, whatever its device
    and its other heads. Any other network plays in torch.
    """

    def __init__(self, network: nn.Module) -> None:
        self.network: Any = network
        self.device = next(network.parameters()).device
        self.memory_size = memory_size(network)

    @cached_property
    def is_compiled(self) -> bool:
        return own_outputs(self.network).policy and self.network.spaces == Spaces.current(self.network.spaces.encoding)

    @cached_property
    def lacks_values(self) -> bool:
        """Whether it plays in compiled code but has a value of its own, which that code cannot give."""
        return self.is_compiled and not own_outputs(self.network).value

    @cached_property
    def _actor(self) -> Actor:
        return Actor(self.network)

    def packed(self) -> np.ndarray:
        """The present weights, as the loops take them. Empty unless it `is_compiled`."""
        if not self.is_compiled:
            return np.zeros(0, np.float32)
        self._actor.refresh()
        return self._actor.packed

    def as_bot(self) -> CompiledBot:
        return self._actor.bot()

    def rate(
        self, observations: np.ndarray, legal: np.ndarray, is_legal: np.ndarray, memory: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """[n, k] the log-policy and [n] the values, from torch. The seats' next memories take the place of `memory`."""
        with torch.inference_mode():
            recalled = self.tensor(memory) if self.memory_size and memory is not None else None
            outputs = run_network(self.network, self.tensor(observations), recalled, self.tensor(legal).long())
            if memory is not None and self.memory_size:
                memory[:] = outputs.heads["memory"].cpu().numpy()
            log_policy = listed_policy(outputs.logits, self.tensor(is_legal).sum(dim=1)).log_probs
            return log_policy.cpu().numpy(), outputs.values.cpu().numpy()

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
