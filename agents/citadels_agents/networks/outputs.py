"""How any network is called.

It is a torch module, built as `Class(spaces, **settings)`. It maps observations [n, spaces.size] to unmasked logits
[n, len(spaces.actions)] and to values [n], the return that the observing seat expects. A third output may be a dict of
further heads. A recurrent network has a `memory_size`, takes the seats' memories [n, memory_size] as a second argument,
and returns the next ones as the head "memory".
"""

from collections.abc import Mapping
from typing import NamedTuple

from torch import Tensor, nn

from citadels_agents.networks.sparse.network import SparseNetwork


class Outputs(NamedTuple):
    logits: Tensor  # [n, actions], or [n, k] if only some were asked for
    values: Tensor  # [n]
    heads: Mapping[str, Tensor]


def memory_size(network: nn.Module) -> int:
    """0 unless the network is recurrent."""
    return int(getattr(network, "memory_size", 0))


def run_network(
    network: nn.Module,
    observations: Tensor,
    memory: Tensor | None,
    legal: Tensor | None = None,
    rows: Tensor | None = None,
) -> Outputs:
    """One decision for each row, in float32 whatever the network computes in. None is the memory at a game's start.

    Given [n, k] `legal` actions, the logits are those of these alone. Given [n] `rows`, only those observations
    are read, which spares the sparse network a copy.
    """
    if type(network) is SparseNetwork:
        logits, values = network.whole(observations, legal, rows)
        return Outputs(logits.float(), values.float(), {})
    observations = observations if rows is None else observations.index_select(0, rows)
    if size := memory_size(network):
        memory = observations.new_zeros(len(observations), size).float() if memory is None else memory
        logits, values, heads = network(observations, memory)
        heads = {**heads, "memory": heads["memory"].float()}
    else:
        logits, values, *rest = network(observations)
        heads = rest[0] if rest else {}
    return Outputs((logits if legal is None else logits.gather(1, legal)).float(), values.float().reshape(-1), heads)
