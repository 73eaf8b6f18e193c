"""The compiled code of `trunk.py` and `heads.py` as steps of torch's graph. `plain.py` computes the same anywhere."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from citadels_agents.networks.cpu_threads import KERNEL_THREADS
from citadels_agents.networks.sparse import heads, plain, trunk
from citadels_agents.networks.sparse.forward import ACTIONS
from citadels_agents.networks.sparse.plan import MAX_FEATURES, LayerPlan
from citadels_agents.threads import in_shares
from citadels_env.bot_api import sparse_layout

_LEAST_SHARE = 128  # observations; fewer take less time than waking a thread
_ALL_ACTIONS = np.zeros((0, 0), np.int64)


class IrregularError(Exception):
    """An input is not as the engine writes it, and needs plain torch."""


def can_compile(plan: LayerPlan, actions: int, observations: Tensor, *floats: Tensor) -> bool:
    return (
        plan.rows[0] <= MAX_FEATURES
        and plan.rows[0] + plan.rows[plan.layers] <= np.iinfo(np.int16).max
        and actions == ACTIONS
        and observations.shape[1:] == (sparse_layout.LENGTH,)
        and observations.dtype == torch.int16
        and observations.is_cpu
        and all(each.is_cpu and each.dtype == torch.float32 for each in floats)
    )


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


def _empty(*shape: int) -> Tensor:
    return torch.empty(shape, dtype=torch.float32, device="cpu")


def _threads(count: int) -> int:
    return max(1, min(KERNEL_THREADS.get(), count // _LEAST_SHARE))


def _summed_gradient(add: Callable[[slice, np.ndarray], None], count: int, weights: Tensor, part: slice) -> Tensor:
    """`add(share, gradient)` adds to zeros for this `part` of the weights. Each thread has its own."""
    total = _empty(len(weights)).numpy()

    def work(share: slice) -> np.ndarray:
        mine = _empty(len(total[part])).numpy() if share.start else total
        mine.fill(0)
        add(share, mine if share.start else mine[part])
        return mine

    for other in in_shares(work, count, _threads(count))[1:]:
        total[part] += other
    return torch.from_numpy(total)


def _differentiable(outputs: Any, inputs: Sequence[Tensor], slopes: Any) -> list[Tensor | None]:
    """Gradients that have gradients of their own, as `create_graph=True` asks."""
    found = iter(
        torch.autograd.grad(outputs, [each for each in inputs if each.requires_grad], slopes, create_graph=True)
    )
    return [next(found) if each.requires_grad else None for each in inputs]


class Trunk(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weights: Tensor, plan: LayerPlan, observations: Tensor) -> Tensor:
        count, width = len(observations), int(plan.width[plan.layers])
        units = _empty(count * plan.units).numpy()
        constants = plan, _array(weights), _array(observations)

        def work(share: slice) -> bool:
            return bool(trunk.forward.unchecked(*constants, share.start, share.stop, units))

        if not all(in_shares(work, count, _threads(count))):
            raise IrregularError
        last = torch.from_numpy(units[len(units) - count * width :].reshape(count, width))
        context.plan, context.units = plan, units
        context.save_for_backward(weights, observations, last)  # so that torch notices a change to one of them
        return last

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        plan, (weights, observations, _) = context.plan, context.saved_tensors
        if torch.is_grad_enabled():
            return *_differentiable(plain.trunk(plan, weights, observations), [weights], slopes), None, None
        later = [table[:-1].T.flatten() for table in plain.tables(plan, weights)[1:-1]]
        constants = plan, _array(torch.cat([weights[:0], *later])), _array(observations)
        by_units = context.units, _array(slopes).ravel()

        def add(share: slice, gradient: np.ndarray) -> None:
            deltas = _empty(trunk.SPAN * plan.units).numpy()
            trunk.backward.unchecked(*constants, share.start, share.stop, *by_units, deltas, gradient)

        return _summed_gradient(add, len(observations), weights, slice(plan.start[plan.layers])), None, None


class Heads(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, weights: Tensor, units: Tensor, plan: LayerPlan, observations: Tensor, wanted: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        count = len(observations)
        if units.shape != (count, plan.width[plan.layers]):
            raise IrregularError
        if wanted is not None and (wanted.ndim, len(wanted), wanted.dtype) != (2, count, torch.int64):
            raise IrregularError
        logits, values = _empty(count, ACTIONS if wanted is None else wanted.shape[1]), _empty(count)
        flat, listed = _array(weights), _ALL_ACTIONS if wanted is None else _array(wanted)
        rows = _array(observations), _array(units), listed, logits.numpy(), values.numpy()

        def work(share: slice) -> bool:
            return bool(heads.forward.unchecked(plan, flat, *(array[share] for array in rows)))

        if not all(in_shares(work, count, _threads(count))):
            raise IrregularError
        context.plan = plan
        context.save_for_backward(weights, units, observations, wanted)
        return logits, values

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        plan, (weights, units, observations, wanted) = context.plan, context.saved_tensors
        if torch.is_grad_enabled():
            # As views, they are inputs apart from each other, although the units came from the weights.
            weights, units = weights.view_as(weights), units.view_as(units)
            outputs = plain.heads(plan, ACTIONS, weights, observations, units, wanted)
            return *_differentiable(outputs, [weights, units], slopes), None, None, None
        tokens, by_units = slice(plan.start[plan.layers], None), _empty(*units.shape)
        flat, listed = _array(weights), _ALL_ACTIONS if wanted is None else _array(wanted)
        rows = _array(observations), _array(units), listed, *map(_array, slopes), by_units.numpy()

        def add(share: slice, gradient: np.ndarray) -> None:
            heads.backward.unchecked(plan, flat, *(array[share] for array in rows), gradient)

        return _summed_gradient(add, len(observations), weights, tokens), by_units, None, None, None
