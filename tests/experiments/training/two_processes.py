"""Run under torchrun: trains into a folder, where each process also leaves its own weights and games."""

import json
import signal
import sys
from pathlib import Path

import numpy as np
import psutil

from citadels_agents.networks.model import weights_of
from citadels_experiments.training import Trainer, train
from tests.experiments.training.tiny import tiny

update = Trainer.update


def watched_update(trainer):
    rank = trainer.processes.rank
    if stop_at == trainer.updates + 1 and rank == 1:
        signal.raise_signal(signal.SIGTERM)
    measures = update(trainer)
    np.savez(folder.parent / f"{folder.name}_weights_{rank}", **weights_of(trainer.model.network))
    sockets = [each for process in (psutil.Process(), psutil.Process().parent()) for each in process.net_connections()]
    (folder.parent / f"addresses_{rank}.json").write_text(json.dumps([each.laddr.ip for each in sockets]))
    return measures


if __name__ == "__main__":
    folder, stop_at = Path(sys.argv[1]), int(sys.argv[2])
    Trainer.update = watched_update
    try:
        train(tiny(league={"self": 1, "past": 1}), folder)
    except KeyboardInterrupt:
        print("interrupted")
    threads = [name.read_text() for name in Path("/proc/self/task").glob("*/comm")]
    assert not any("gloo" in name for name in threads), "one of Gloo's threads could abort the process as it exits"
