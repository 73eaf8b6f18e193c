import signal
import subprocess
import sys
import time

import psutil
import pytest
import yaml

from citadels_experiments.training import Trainer
from citadels_experiments.training.snapshots import section
from tests.experiments.training.interruptions import stored
from tests.experiments.training.tiny import TINY, same_arrays, tiny
from tests.project import run_python

pytestmark = [pytest.mark.integration, pytest.mark.skipif(sys.platform == "win32", reason="needs Linux or macOS")]

OWN = "tests.experiments.training.own_networks"
SETTINGS = {"league": {"self": 1, "past": 1}, "samples": 3000, "algorithm": f"{OWN}:Agreeing"}


def test_two_processes_train_one_network_on_loopback_stop_together_and_resume_exactly(tmp_path):
    (tmp_path / "two.yaml").write_text(yaml.safe_dump(TINY | SETTINGS))
    command = ["-m", "citadels_experiments", "train", tmp_path / "two.yaml", "--processes", "2", "--out"]
    done = run_python(*command, tmp_path / "unbroken")
    assert (done.returncode, done.stdout.count("on cpu in 2 processes")) == (0, 1), done.stderr
    header, unbroken = stored(tmp_path / "unbroken")

    with psutil.Popen([sys.executable, *command, tmp_path / "broken"], stdout=subprocess.DEVNULL) as first:
        while not (tmp_path / "broken/checkpoint.safetensors").exists() and first.poll() is None:
            time.sleep(0.01)
        sockets = [each for process in [first, *first.children()] for each in process.net_connections()]
        first.send_signal(signal.SIGINT)
    assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} in ({"127.0.0.1"}, {"::1"})
    assert first.returncode == 130
    assert stored(tmp_path / "broken")[0]["samples"] < header["samples"]
    assert "Resuming" in run_python(*command, tmp_path / "broken").stdout
    assert same_arrays(stored(tmp_path / "broken")[1], unbroken)

    alone = Trainer(tiny(**SETTINGS))
    alone.restore(unbroken)
    assert same_arrays(section(alone.snapshot(), "learner"), section(unbroken, "learner"))
