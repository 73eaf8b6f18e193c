"""Where training runs: the device, and the group of processes that train together, which may be just one."""

import importlib
import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Self

import torch
import torch.distributed as dist
from torch import nn

from citadels_experiments.errors import UserError

# The other processes wait while the first one evaluates, which may take far longer than NCCL's usual ten minutes.
# One that dies is noticed by the launcher.
PATIENCE = timedelta(days=20)


@dataclass(frozen=True)
class Membership:
    """One process's place in its group."""

    rank: int = 0
    count: int = 1
    local_rank: int = 0  # among those on its machine
    meeting_point: str = "env://"

    @classmethod
    def from_torchrun(cls) -> Self:
        if not (dist.is_available() and dist.is_torchelastic_launched()):
            return cls()
        return cls(int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"]), int(os.environ["LOCAL_RANK"]))


def choose_device(name: str, fault_on: Callable[[torch.device], str | None], local_rank: int = 0) -> torch.device:
    """`auto` takes CUDA, MPS or the CPU: the first on which a trial step has no fault.

    The processes on a machine take its GPUs in turn, unless `name` has a number.
    """
    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    found = {"cuda": torch.device("cuda", local_rank % gpus)} if gpus else {}
    found |= {"mps": torch.device("mps")} if torch.backends.mps.is_available() else {}
    if name in ("auto", "cpu"):
        return next((each for each in found.values() if name == "auto" and not fault_on(each)), torch.device("cpu"))
    device = found.get(name) or torch.device(name)
    if device.type not in found or (device.index or 0) >= max(gpus, 1):
        there = f"{gpus} CUDA devices" if device.type == "cuda" else "no MPS device"
        raise UserError(f"device: {name} is needed, but torch finds {there} here; use auto or cpu")
    if fault := fault_on(device):
        raise UserError(f"device: the network cannot learn on {name}; use auto or cpu. Torch says: {fault}")
    return device


@dataclass(frozen=True)
class Processes:
    """The processes that train one network. All of them must make the same calls in the same order."""

    device: torch.device
    rank: int = 0
    count: int = 1
    uses_nccl: bool = False  # or else Gloo, through the CPU's memory

    @property
    def leads(self) -> bool:
        """Whether this is the one process that prints and writes files."""
        return self.rank == 0

    def average_gradients(self, parameters: Sequence[nn.Parameter]) -> None:
        if self.count == 1:
            return
        gradients = [torch.zeros_like(each) if each.grad is None else each.grad for each in parameters]
        flat = self._shared(torch.cat([gradient.flatten() for gradient in gradients]))
        dist.all_reduce(flat)
        parts = (flat.to(self.device) / self.count).split([each.numel() for each in parameters])
        for each, gradient in zip(parameters, parts, strict=True):
            each.grad = gradient.view_as(each).to(each.dtype)

    def share_buffers(self, module: nn.Module) -> None:
        """Give every process the first one's buffers, such as running means, since only those are saved."""
        for buffer in module.buffers() if self.count > 1 else ():
            shared = self._shared(buffer)
            dist.broadcast(shared, src=0)
            buffer.copy_(shared)

    def gather(self, value: Any) -> list[Any]:
        """Every process's value, by rank."""
        values = [value] * self.count
        if self.count > 1:
            dist.all_gather_object(values, value)
        return values

    def _shared(self, tensor: torch.Tensor) -> torch.Tensor:
        return (tensor if self.uses_nccl else tensor.cpu()).contiguous()


def can_use_nccl(places: Sequence[tuple[str, torch.device]]) -> bool:
    """For each process's machine and device. NCCL needs a GPU for each, and refuses two processes on one."""
    return all(device.type == "cuda" for _, device in places) and len(set(places)) == len(places)


@contextmanager
def join_processes(device: torch.device, member: Membership) -> Iterator[Processes]:
    if member.count == 1:
        yield Processes(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    # The optimiser imports this later, when its default arguments would keep the group for good. Gloo's threads would
    # then outlive the group's end, and can abort the process as it exits.
    importlib.import_module("torch.distributed.nn")
    has_nccl = device.type == "cuda" and dist.is_nccl_available()  # which connects only when it is first used
    backend = "cpu:gloo,cuda:nccl" if has_nccl else "gloo"
    dist.init_process_group(backend, member.meeting_point, PATIENCE, member.count, member.rank)
    try:
        processes = Processes(device, member.rank, member.count)
        places = processes.gather((socket.gethostname(), device))
        yield replace(processes, uses_nccl=has_nccl and can_use_nccl(places))
    finally:
        dist.destroy_process_group()
