"""Which GPU a run of a study trains on."""

import itertools
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import torch

from citadels_env.compiling import cache
from citadels_experiments.errors import UserError
from citadels_experiments.runs.output_folder import exclusive


@contextmanager
def own_device(name: str) -> Iterator[str]:
    """With several GPUs, `auto` and `cuda` become the next one in turn. Any other name stays.

    A machine's runs each hold the first free lock of a numbered row, so they share the GPUs evenly even if they belong
    to different workers of a cluster.
    """
    if name not in ("auto", "cuda") or (count := torch.cuda.device_count()) < 2:
        yield name
        return
    with ExitStack() as stack:
        for turn in itertools.count():
            with suppress(UserError):
                stack.enter_context(exclusive(cache.folder() / "gpus" / f"{socket.gethostname()}-{turn}.lock", "busy"))
                break
        stack.enter_context(torch.cuda.device(turn % count))  # or each run would also take memory on the first
        yield f"cuda:{turn % count}"
