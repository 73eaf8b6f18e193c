"""Large arrays whose memory is used again. The system clears each fresh page, at a cost like that of playing a game."""

import math
import weakref
from collections import defaultdict

import numpy as np
from numpy.typing import DTypeLike


class Recycler:
    """An array's memory comes back only when no view of it is left, so whoever keeps one keeps its contents."""

    def __init__(self) -> None:
        self._free: defaultdict[int, list[np.ndarray]] = defaultdict(list)  # by size in bytes

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        free = self._free[size]
        memory = free.pop() if free else np.empty(size, np.uint8)
        lent = np.frombuffer(memory.data, dtype)  # Through a buffer, or else views would refer to `memory` itself.
        weakref.finalize(lent, free.append, memory)
        return lent.reshape(shape)
