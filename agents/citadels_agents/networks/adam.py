"""Adam, with the clipping of the gradient in the same pass over the weights."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.cpu_threads import KERNEL_THREADS
from citadels_agents.networks.sparse.kernels import Vector
from citadels_agents.threads import in_shares
from citadels_env.compiling import entry
from citadels_env.compiling.vectors import BLOCK, lane_sum, load, multiply_add, zeros

_LEAST_SHARE = 2**17  # weights; fewer take less time than waking a thread
_TINY = np.float32(1e-30)  # A smaller moment becomes 0, since arithmetic on subnormal numbers is slow.


class FusedAdam(torch.optim.Adam):
    """Torch's Adam, whose `clipped_step` is compiled code for float32 weights on the CPU."""

    def __init__(self, parameters: Iterable[Tensor], lr: float = 1e-3, eps: float = 1e-8) -> None:
        parameters = list(parameters)
        # A fused kernel walks memory, so it would pair a column-major weight with another's restored moments.
        plain = all(each.is_contiguous() and each.is_floating_point() and not each.is_mps for each in parameters)
        super().__init__(parameters, lr=lr, eps=eps, fused=plain)

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Without the hooks for torch's profiler and compiler, which cost nearly as much as a step."""
        if not set_to_none:
            super().zero_grad(set_to_none)
            return
        for group in self.param_groups:
            for weights in group["params"]:
                weights.grad = None


def clipped_step(optimizer: torch.optim.Optimizer, max_norm: float) -> Tensor:
    """Scale the gradient down to `max_norm` if it is longer, and step. Returns the length that it had."""
    parameters = [each for group in optimizer.param_groups for each in group["params"] if each.grad is not None]
    if not _can_compile(optimizer, parameters):
        norm = nn.utils.clip_grad_norm_(parameters, max_norm)
        optimizer.step()
        return norm
    length = math.sqrt(sum(_sum_of_squares.unchecked(_flat(each.grad)) for each in parameters))
    for each in parameters:
        _step(each, optimizer.state[each], optimizer.param_groups[0], min(max_norm / (length + 1e-6), 1))
    return torch.tensor(length)


def _can_compile(optimizer: torch.optim.Optimizer, parameters: list[Any]) -> bool:
    group, *others = optimizer.param_groups
    if type(optimizer) is not FusedAdam or others or group["weight_decay"] or group["amsgrad"] or group["maximize"]:
        return False
    return all(
        tensor.is_cpu and tensor.dtype == torch.float32 and not tensor.is_sparse and tensor.is_contiguous()
        for each in parameters
        for tensor in (each, each.grad)
    )


def _flat(tensor: Tensor) -> np.ndarray:
    return tensor.detach().view(-1).numpy()


def _step(weights: Any, state: dict[str, Tensor], group: dict[str, Any], scale: float) -> None:
    if not state:
        state.update(step=torch.zeros(()), exp_avg=torch.zeros_like(weights), exp_avg_sq=torch.zeros_like(weights))
    arrays = [_flat(each) for each in (weights, weights.grad, state["exp_avg"], state["exp_avg_sq"])]
    if any(array.shape != arrays[0].shape or array.dtype != np.float32 for array in arrays):
        raise ValueError("the optimiser's state does not fit the weights")
    state["step"].numpy()[...] += 1
    steps, (first, second) = float(state["step"]), group["betas"]
    correction = math.sqrt(1 - second**steps)
    numbers = scale, first, second, float(group["lr"]) * correction / (1 - first**steps), group["eps"] * correction
    threads = max(1, min(KERNEL_THREADS.get(), weights.numel() // _LEAST_SHARE))
    in_shares(lambda share: _adam.unchecked(*(array[share] for array in arrays), *numbers), weights.numel(), threads)
    torch.autograd.graph.increment_version(weights)


@entry
def _sum_of_squares(numbers: Vector) -> float:
    blocks, total = len(numbers) & -BLOCK, zeros()
    for at in range(0, blocks, BLOCK):
        total = multiply_add(load(numbers, at), load(numbers, at), total)
    rest = 0.0
    for number in numbers[blocks:]:
        rest += number * number
    return float(lane_sum(total)) + rest


@entry
def _adam(
    weights: Vector,
    gradient: Vector,
    means: Vector,
    squares: Vector,
    scale: float,
    first: float,
    second: float,
    rate: float,
    eps: float,
) -> None:
    """`rate` and `eps` already hold the corrections for the moments' bias."""
    for index in range(len(weights)):
        slope = gradient[index] * np.float32(scale)
        mean = np.float32(first) * means[index] + np.float32(1 - first) * slope
        square = np.float32(second) * squares[index] + np.float32(1 - second) * slope * slope
        means[index] = mean = np.float32(0) if abs(mean) < _TINY else mean
        squares[index] = square = np.float32(0) if square < _TINY else square
        weights[index] -= np.float32(rate) * mean / (np.sqrt(square) + np.float32(eps))
