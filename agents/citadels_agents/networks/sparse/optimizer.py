"""An optimiser for the sparse network that needs far fewer samples than Adam does."""

from collections.abc import Sequence
from typing import Any

import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from citadels_agents.networks.sparse.factors import factors_of
from citadels_agents.networks.sparse.network import SparseNetwork

_EPSILON = 1e-5
_SECOND_DECAY = 0.999
_EARLY, _MEASURE_EVERY, _INVERT_EVERY = 10, 4, 20  # steps; an early one does both
_COVARIANCE_DECAY = 0.9
_DAMPING = 0.01  # of the mean eigenvalue, added to each
_COMMON = 32  # directions among the features


class WhitenedAdam(torch.optim.Optimizer):
    """Adam on the `factors` of each table, with a step that is then whitened as in Shampoo, and keeps its length.

    Without whitening, a few directions among the units take nearly all of every step. Any weights besides the
    network's tables get plain Adam.
    """

    def __init__(self, network: SparseNetwork, parameters: Sequence[nn.Parameter], lr: float, momentum: float) -> None:
        super().__init__(parameters, {"lr": lr, "momentum": momentum})
        self._network = network
        features, tokens = (_Factors(each, network.weights.device) for each in factors_of(network.spaces))
        self._factors = {0: features, len(network.hidden): tokens}  # by table

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        (group,), tables = self.param_groups, self._network.tables
        for weights, gradient in ((each, each.grad) for each in group["params"] if each.grad is not None):
            state = self.state[weights]
            state["steps"] = state.get("steps", 0) + 1
            if weights is not self._network.weights:
                weights.sub_(_adam(gradient, state, "own", group["momentum"]), alpha=group["lr"])
                continue
            for index, (table, slopes) in enumerate(zip(tables(weights), tables(gradient), strict=True)):
                table.sub_(self._step_of(index, slopes, state, group["momentum"]), alpha=group["lr"])

    def _step_of(self, index: int, slopes: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
        if factors := self._factors.get(index):
            plain = factors.spread(_adam(factors.gather(slopes), state, str(index), momentum))
            plain = plain if index else _without_the_common(plain, slopes, state)
            step = plain @ _whitener(plain, state, f"{index}_columns", 1 / 2)
        else:
            plain = _adam(slopes, state, str(index), momentum)
            step = plain @ _whitener(plain, state, f"{index}_columns", 1 / 4)
            step = _whitener(step.T, state, f"{index}_rows", 1 / 4) @ step
        return step.mul_(plain.norm() / (step.norm() + 1e-12))


class _Factors:
    """Products with a sparse [row, factor] matrix, as an operation that every device has."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self._by_row, self._by_factor = (
            [torch.tensor(array, device=device) for array in (each.indices, each.indptr[:-1], each.data)]
            for each in (matrix, matrix.T.tocsr())
        )

    def gather(self, by_row: Tensor) -> Tensor:
        return _product(self._by_factor, by_row)

    def spread(self, by_factor: Tensor) -> Tensor:
        return _product(self._by_row, by_factor)


def _product(matrix: list[Tensor], table: Tensor) -> Tensor:
    columns, starts, weights = matrix
    return embedding_bag(columns, table, starts, mode="sum", per_sample_weights=weights.to(table.dtype))


def _adam(slopes: Tensor, state: dict[str, Any], name: str, momentum: float) -> Tensor:
    """The step for a learning rate of 1."""
    if f"{name}_mean" not in state:
        state[f"{name}_mean"], state[f"{name}_square"] = torch.zeros_like(slopes), torch.zeros_like(slopes)
    slopes = slopes + 1e-15  # Moments that decay to 0 would pass through the subnormal numbers, which are slow.
    mean = state[f"{name}_mean"].lerp_(slopes, 1 - momentum)
    square = state[f"{name}_square"].lerp_(slopes.square_(), 1 - _SECOND_DECAY)
    correction = (1 - _SECOND_DECAY ** state["steps"]) ** 0.5
    step: Tensor = torch.div(mean, torch.sqrt(square, out=slopes).add_(_EPSILON * correction), out=slopes)
    return step.mul_(correction / (1 - momentum ** state["steps"]))


def _without_the_common(step: Tensor, slopes: Tensor, state: dict[str, Any]) -> Tensor:
    """Whitening among the features, of which there are too many for a covariance: only its top directions are damped.

    Those are what most observations share, so a step along them moves every output at once.
    """
    steps = state["steps"]
    if steps == 1:
        drawn = torch.randn(len(step), _COMMON, generator=torch.Generator().manual_seed(0))
        state["directions"], state["sketch"] = drawn.to(step), 0
    if steps < _EARLY or steps % _MEASURE_EVERY == 0:
        state["sketch"] = _COVARIANCE_DECAY * state["sketch"] + slopes @ (slopes.T @ state["directions"])
    if steps < _EARLY or steps % _INVERT_EVERY == 0:  # one round of subspace iteration
        directions, triangle = torch.linalg.qr(state["sketch"].float().cpu())
        values = triangle.diagonal().abs() + 1e-20
        state["directions"], state["sketch"] = directions.to(step), (directions * values).to(step)
        state["damping"] = (1 - (values.min() / values).sqrt())[:, None].to(step)
    return torch.addmm(step, state["directions"], state["damping"] * (state["directions"].T @ step), alpha=-1)


def _whitener(step: Tensor, state: dict[str, Any], name: str, power: float) -> Tensor:
    """The covariance of the columns of recent steps, to the power of minus `power`."""
    steps = state["steps"]
    if steps < _EARLY or steps % _MEASURE_EVERY == 0:
        state[f"{name}_covariance"] = _COVARIANCE_DECAY * state.get(f"{name}_covariance", 0) + step.T @ step
    if steps < _EARLY or steps % _INVERT_EVERY == 0:
        # MPS has no `eigh`. A run that has diverged must get as far as the check that says so.
        values, vectors = torch.linalg.eigh(state[f"{name}_covariance"].float().cpu().nan_to_num(0, 0, 0))
        values = values.clamp(min=0) + _DAMPING * values.mean() + 1e-20
        state[f"{name}_whitener"] = ((vectors * values.pow(-power)) @ vectors.T).to(step)
    whitener: Tensor = state[f"{name}_whitener"]
    return whitener
