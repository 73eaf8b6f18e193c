"""The compiled code of `trunk.py` and `heads.py` as a step of torch's graph. `plain.py` computes the same anywhere."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from citadels_agents.networks.autograd import as_array, empty, graph_of_gradients, is_cpu_float
from citadels_agents.networks.cpu_threads import KERNEL_THREADS
from citadels_agents.networks.sparse import heads, plain, trunk
from citadels_agents.networks.sparse.forward import ACTIONS
from citadels_agents.networks.sparse.plan import MAX_FEATURES, LayerPlan
from citadels_agents.threads import in_shares
from citadels_env.bot_api import sparse_layout

_LEAST_SHARE = 128  # observations; fewer take less time than waking a thread
_ALL_ACTIONS = np.zeros((0, 0), np.int64)


class NetworkPart(NamedTuple):
    has_trunk: bool  # which gives the last layer's units
    has_heads: bool  # which take them, and give the logits and the values


TRUNK, HEADS, WHOLE = NetworkPart(True, False), NetworkPart(False, True), NetworkPart(True, True)


class _IrregularError(Exception):
    """An observation is not as the engine writes it, or a chosen row or a wanted action does not exist."""


def run(
    part: NetworkPart,
    plan: LayerPlan,
    actions: int,
    weights: Tensor,
    observations: Tensor,
    units: Tensor | None = None,
    wanted: Tensor | None = None,
    chosen: Tensor | None = None,
) -> tuple[Tensor, ...]:
    """Compiled code takes the inputs that it was made for. Plain torch takes all others, and reports their faults."""
    count = len(observations if chosen is None else chosen)
    if (
        plan.rows[0] <= MAX_FEATURES
        and plan.rows[0] + plan.rows[plan.layers] <= np.iinfo(np.int16).max
        and actions == ACTIONS
        and is_cpu_float(weights)
        and weights.shape == (plan.weights,)
        and (observations.shape[1:], observations.dtype) == ((sparse_layout.LENGTH,), torch.int16)
        and (units is None or (is_cpu_float(units) and units.shape == (count, plan.width[plan.layers])))
        and (wanted is None or (wanted.ndim, len(wanted), wanted.dtype) == (2, count, torch.int64))
    ):
        try:
            return tuple(_Compiled.apply(weights, units, part, plan, observations, wanted, chosen))
        except _IrregularError:
            pass
    return _plain(part, plan, actions, weights, _taken(observations, chosen), units, wanted)


def _taken(observations: Tensor, chosen: Tensor | None) -> Tensor:
    return observations if chosen is None else observations.index_select(0, chosen)


def _plain(
    part: NetworkPart,
    plan: LayerPlan,
    actions: int,
    weights: Tensor,
    observations: Tensor,
    units: Any,
    wanted: Tensor | None,
) -> tuple[Tensor, ...]:
    if part.has_trunk:
        units = plain.trunk(plan, weights, observations)
    return plain.heads(plan, actions, weights, observations, units, wanted) if part.has_heads else (units,)


def _threads(count: int) -> int:
    return max(1, min(KERNEL_THREADS.get(), count // _LEAST_SHARE))


class _Compiled(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        weights: Tensor,
        given: Tensor | None,
        part: NetworkPart,
        plan: LayerPlan,
        observations: Tensor,
        wanted: Tensor | None,
        chosen: Tensor | None,
    ) -> tuple[Tensor, ...]:
        flat, seen = as_array(weights), as_array(observations)
        order = np.arange(len(seen)) if chosen is None else as_array(chosen)
        if order.dtype != np.int64 or order.ndim != 1 or (order.view(np.uint64) >= len(seen)).any():
            raise _IrregularError
        count, width = len(order), plan.width[plan.layers]
        units = empty(count * plan.units).numpy() if given is None else as_array(given).ravel()
        last = units[len(units) - count * width :].reshape(count, width)
        listed = _ALL_ACTIONS if wanted is None else as_array(wanted)
        if part.has_heads:
            outputs = [empty(count, ACTIONS if wanted is None else wanted.shape[1]), empty(count)]
        else:
            outputs = [torch.from_numpy(last)]
        rows = order, last, listed, *map(as_array, outputs)

        def work(share: slice) -> None:
            if part.has_trunk and not trunk.forward.unchecked(plan, flat, seen, order, share.start, share.stop, units):
                raise _IrregularError
            if part.has_heads and not heads.forward.unchecked(
                plan, flat, seen, part.has_trunk, *[array[share] for array in rows]
            ):
                raise _IrregularError

        in_shares(work, count, _threads(count))
        context.kept = part, plan, order, units, last
        # Torch notices a later change to what is saved, and the trunk's output is a window on the `units`.
        context.save_for_backward(weights, given, observations, wanted, chosen, None if part.has_heads else outputs[0])
        return tuple(outputs)

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        part, plan, order, units, last = context.kept
        weights, given, observations, wanted, chosen, _ = context.saved_tensors
        if torch.is_grad_enabled():
            # As views, they are inputs apart from each other, although the units came from the weights.
            weights, given = weights.view_as(weights), torch.empty(0) if given is None else given.view_as(given)
            outputs = _plain(part, plan, ACTIONS, weights, _taken(observations, chosen), given, wanted)
            return *graph_of_gradients(outputs, [weights, given], slopes), *[None] * 5
        flat, seen = as_array(weights), as_array(observations)
        by_last = empty(*last.shape).numpy() if part.has_heads else as_array(slopes[0])
        rows = order, last, _ALL_ACTIONS if wanted is None else as_array(wanted), *map(as_array, slopes), by_last

        def work(share: slice) -> np.ndarray:
            gradient = empty(len(flat)).zero_().numpy()
            if part.has_heads:
                heads.backward.unchecked(plan, flat, seen, *[array[share] for array in rows], gradient)
            if part.has_trunk:
                inputs = plan, flat, seen, order, share.start, share.stop, units, by_last.ravel()
                trunk.backward.unchecked(*inputs, empty(trunk.room_needed(plan)).numpy(), gradient)
            return gradient

        total, *others = in_shares(work, len(order), _threads(len(order)))

        def add_up(share: slice) -> None:
            for other in others:
                total[share] += other[share]

        if others:
            in_shares(add_up, len(total), 1 + len(others))
        return torch.from_numpy(total), None if given is None else torch.from_numpy(by_last), *[None] * 5
