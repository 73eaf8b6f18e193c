"""A sparse network as it plays the games that it learns from.

Its weights are rounded to 16 bits, since reading them is the cost. That moves a logit by about a thousandth.
"""

from typing import Annotated, Any

import numpy as np

from citadels_agents.networks.sparse.bot import choose, packed
from citadels_agents.networks.sparse.forward import Verdict, evaluator, observe
from citadels_agents.networks.sparse.kernels import Halves, Numbers, Vector
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.networks.sparse.plan import PLAN_FLOATS, LayerPlan
from citadels_env.bot_api import CompiledBot, State
from citadels_env.compiled_bots import aligned_zeros
from citadels_env.compiling import array_of, entry
from citadels_env.compiling.scratch import laid_over
from citadels_env.compiling.vectors import BLOCK

_Words = Annotated[Any, array_of(np.uint32)]
# These are bits of a float32.
_HALF_STEP = 2**15  # of a bfloat16
_LARGE_ENOUGH, _TINY = 0x70000000, 0x10000000  # What is under 2^-95 becomes that, since subnormal numbers are slow.
_evaluate, _plan_of = evaluator(Halves), laid_over(LayerPlan)


class Actor:
    """A copy on the CPU of a network's weights, wherever they are. `decide` reads it as `packed`."""

    def __init__(self, network: SparseNetwork) -> None:
        self._network = network
        self.packed = aligned_zeros(PLAN_FLOATS + network.plan.weights // 2)
        self.packed.view(np.uint8)[: len(network.plan.data)] = network.plan.data
        self.refresh()

    def refresh(self) -> None:
        """Take the network's present weights. `packed` stays where it is."""
        _round(self._weights().view(np.uint32), self.packed[PLAN_FLOATS:].view(np.uint32))

    def bot(self) -> CompiledBot:
        """The network as it is now, as a player for other seats."""
        return CompiledBot(choose, (1,), data=packed(self._network.plan, self._weights()))

    def _weights(self) -> np.ndarray:
        return self._network.weights.float().numpy(force=True)


@entry
def _round(floats: _Words, pairs: _Words) -> None:
    """A word's low half is one weight. Its high half is chosen so that the whole word comes nearest to another."""
    for at in range(0, len(floats), BLOCK):
        low, high, out = floats[at:], floats[at + BLOCK // 2 :], pairs[at // 2 :]
        for lane in range(BLOCK // 2):
            tail, wanted = (low[lane] + _HALF_STEP) >> 16, high[lane] if high[lane] & _LARGE_ENOUGH else _TINY
            out[lane] = (wanted - tail + _HALF_STEP) & 0xFFFF0000 | tail


@entry
def decide(actor: Vector, g: State, observation: Numbers, answer: Verdict) -> None:
    """Write the observation of the seat that must decide, and what an `Actor.packed` makes of it."""
    observe(_plan_of(actor), g, g.actor, observation)
    _evaluate(_plan_of(actor), actor[PLAN_FLOATS:].view(np.uint16), observation, answer)
