import json
from pathlib import Path

import numpy as np
import pytest

from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT
from citadels_experiments.training.snapshots import section
from tests.experiments.training.tiny import same_arrays
from tests.project import run_python

HERE = Path(__file__).parent


def torchrun(folder, stop_at=0):
    done = run_python(HERE / "loopback_torchrun.py", HERE / "two_processes.py", folder, str(stop_at))
    assert done.returncode == 0, done.stderr
    return done.stdout, CHECKPOINT_FORMAT.read(folder / "checkpoint.safetensors")[1]


@pytest.mark.integration
def test_two_processes_train_one_network_stop_together_and_resume_exactly(tmp_path):
    output, unbroken = torchrun(tmp_path / "unbroken")
    assert output.count("on cpu in 2 processes") == 1
    for rank in range(2):
        weights = np.load(tmp_path / f"unbroken_weights_{rank}.npz")
        assert same_arrays(dict(weights), section(unbroken, "learner.weights.network"))
        addresses = json.loads((tmp_path / f"addresses_{rank}.json").read_text())
        assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}
    assert not same_arrays(section(unbroken, "collector.0"), section(unbroken, "collector.1"))
    assert unbroken["count.updates"] == 4  # as in one process: 1,000 samples in rollouts of 256

    output, stopped = torchrun(tmp_path / "broken", stop_at=2)
    assert output.count("interrupted") == 2
    assert stopped["count.updates"] == 2
    output, resumed = torchrun(tmp_path / "broken")
    assert "Resuming" in output
    assert same_arrays(resumed, unbroken)
