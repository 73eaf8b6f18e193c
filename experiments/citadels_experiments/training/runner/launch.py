"""Several processes on this machine. They meet through a file and talk over loopback alone, unlike torchrun's."""

import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch.multiprocessing

from citadels_experiments._support.signals import handling
from citadels_experiments.errors import RunError, UserError
from citadels_experiments.runs import Run
from citadels_experiments.training.config import TrainConfig
from citadels_experiments.training.processes import Membership
from citadels_experiments.training.runner.run import train_in


def train_in_processes(config: TrainConfig, out: Path, count: int) -> None:
    """As `train`. Whatever ends one of the processes ends them all, and is raised here."""
    if sys.platform == "win32":
        raise UserError("several processes need Linux or macOS, where they can be kept to loopback")
    errors = torch.multiprocessing.get_context("spawn").SimpleQueue()
    with tempfile.TemporaryDirectory(prefix="citadels-") as scratch:
        arguments = config, out, count, f"file://{scratch}/meeting", errors
        group = torch.multiprocessing.spawn(_work, arguments, count, join=False)

        def pass_on(*_: object) -> None:
            for process in group.processes:
                process.terminate()

        try:
            with handling("SIGINT", "SIGTERM", handler=pass_on):
                while not group.join():
                    pass
        except torch.multiprocessing.ProcessExitedException as error:
            if errors.empty():
                raise (KeyboardInterrupt if error.exit_code == -signal.SIGTERM else RunError(str(error))) from None
        except torch.multiprocessing.ProcessRaisedException as error:
            if errors.empty():
                raise RunError(str(error).strip()) from None
    if not errors.empty():
        raise errors.get()


def _work(rank: int, config: TrainConfig, out: Path, count: int, meeting_point: str, errors: Any) -> None:
    os.environ["GLOO_SOCKET_IFNAME"] = os.environ["NCCL_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    try:
        with Run(out, "training", progress=rank == 0) as run:
            train_in(run, config, Membership(rank, count, rank, meeting_point))
    except KeyboardInterrupt:  # All stop after the same update, and the first must be left to save.
        errors.put(KeyboardInterrupt())
    except (UserError, RunError) as error:
        errors.put((UserError if isinstance(error, UserError) else RunError)(str(error)))
        sys.exit(1)
