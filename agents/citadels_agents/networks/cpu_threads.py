"""How many threads a network computes with on the CPU. Each setting lasts for one `with` block."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch

KERNEL_THREADS = ContextVar("kernel_threads", default=1)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    if before == count:
        yield
        return
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def kernel_threads(count: int) -> Iterator[None]:
    """For the sparse network's compiled code. Leave torch one thread meanwhile: its idle ones spin on the cores."""
    token = KERNEL_THREADS.set(count)
    try:
        yield
    finally:
        KERNEL_THREADS.reset(token)
