"""What the steps of torch's graph that run as compiled code have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor


def is_cpu_float(*tensors: Tensor) -> bool:
    return all(each.is_cpu and each.dtype == torch.float32 for each in tensors)


def as_array(tensor: Tensor) -> np.ndarray:
    """For use where torch records no gradients, as in a step's `forward` and `backward`."""
    return tensor.contiguous().numpy()


def empty(*shape: int) -> Tensor:
    """Float32s on the CPU, whatever torch's defaults are. They start at a cache line, unlike NumPy's."""
    return torch.empty(shape, dtype=torch.float32, device="cpu")


def graph_of_gradients(outputs: Any, inputs: Sequence[Tensor], slopes: Any) -> list[Tensor | None]:
    """Gradients that have gradients of their own, as `create_graph=True` asks. The `outputs` come from plain torch."""
    wanted = [each for each in inputs if each.requires_grad]
    found = iter(torch.autograd.grad(outputs, wanted, slopes, create_graph=True))
    return [next(found) if each.requires_grad else None for each in inputs]
