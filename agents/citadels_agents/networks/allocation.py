"""A limit on what a network's constructor allocates, since a config or a file's header may ask for any size."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from citadels_env.common.memory import check_memory

_FACTORIES = (torch.empty, torch.zeros, torch.ones, torch.rand, torch.randn)
_SMALL = 2**20  # numbers that are always granted


class AllocationLimit(TorchFunctionMode):
    """Raises a ValueError before a tensor is made that memory cannot hold, or that brings the total past `numbers`."""

    def __init__(self, what: str, numbers: float = math.inf) -> None:
        super().__init__()
        self._what, self._numbers, self._made = what, numbers, 0

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in _FACTORIES:
            count = math.prod(kwargs.get("size", args[0] if args and isinstance(args[0], Sequence) else args))
            self._made += count
            if self._made > self._numbers + _SMALL:
                raise ValueError(f"{self._what} needs more than the {self._numbers:,} weights that are stored")
            if count > _SMALL:
                check_memory(4 * count, self._what)
        return func(*args, **kwargs)
