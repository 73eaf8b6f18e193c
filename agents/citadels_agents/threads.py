"""Sharing compiled work, which releases the GIL, among threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

T = TypeVar("T")


@cache
def _pool(helpers: int, process: int) -> ThreadPoolExecutor:
    """`process` is only a part of the key, since threads do not survive a fork."""
    return ThreadPoolExecutor(helpers, thread_name_prefix="citadels")


def in_shares(work: Callable[[slice], T], count: int, threads: int) -> list[T]:
    """`work(share)` for equal shares of `range(count)`. The caller's thread takes the first."""
    shares = [slice(count * thread // threads, count * (thread + 1) // threads) for thread in range(threads)]
    others = [_pool(threads - 1, os.getpid()).submit(work, share) for share in shares[1:]]
    try:
        first = work(shares[0])
    except BaseException:
        wait(others)
        raise
    return [first, *(other.result() for other in others)]
