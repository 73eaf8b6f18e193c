"""Wherever its runs train, and whatever happens to it, a study ends with the same summary."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from citadels_agents import make_agent
from citadels_agents.networks.model import weights_of
from citadels_experiments.errors import UserError
from citadels_experiments.study import run_study, runner
from citadels_experiments.study.tasks import work_on
from tests.experiments.study.studies import STUDY, models
from tests.experiments.test_tournament_interruptions import is_alive, wait_until
from tests.experiments.training.tiny import same_arrays
from tests.project import environment

pytestmark = pytest.mark.integration

LONGER = STUDY | {"set": {"samples": 4000}, "seeds": [1, 2]}
OWN_ALGORITHM = "from citadels_experiments.training.algorithms.ppo import PPO\nclass Mine(PPO): ..."
COUNTING_LOSS = """
import os

calls = 0


def loss(batch, log):
    global calls
    calls += 1
    with open(log, "a") as file:
        print(calls, os.environ.get("MALLOC_TRIM_THRESHOLD_"), file=file)
    return batch.loss
"""


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    results = run_study(LONGER, tmp_path_factory.mktemp("undisturbed"))
    assert not results.failures
    return results


def test_a_cluster_gives_the_same_run_with_an_algorithm_of_ones_own(undisturbed, tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "mine.py").write_text(OWN_ALGORITHM)
    changes = {"variants": {"mine": {"algorithm": "mine.py:Mine"}}, "seeds": [2], "sweep": {"gae_lambda": [0.7]}}
    (tmp_path / "study.json").write_text(json.dumps(LONGER | changes))
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        runs = run_study(tmp_path / "study.json", tmp_path / "out", scheduler=cluster.scheduler_address).runs()
    usual = undisturbed.runs().query("seed == 2 and gae_lambda == 0.7")
    assert runs.win_rate.tolist() == usual.win_rate.tolist()
    assert same_arrays(*(weights_of(make_agent(each.folder.iloc[0]).model.network) for each in (runs, usual)))

    (tmp_path / "mine.py").write_text(OWN_ALGORITHM + "\n")
    with pytest.raises(UserError, match=r"holds runs from before the file .*mine\.py changed"):
        run_study(tmp_path / "study.json", tmp_path / "out")


def test_users_code_travels_to_a_worker_and_starts_afresh_in_each_run(tmp_path, monkeypatch):
    """The worker is as one of Dask's on another machine: it has that variable, and lacks the file."""
    code, log, first_calls = tmp_path / "mine.py", tmp_path / "log", []

    def elsewhere(task):
        monkeypatch.setenv("MALLOC_TRIM_THRESHOLD_", "65536")
        code.unlink(missing_ok=True)
        log.unlink()
        outcome = work_on(task)
        first_calls.append(log.read_text().splitlines()[0])
        return outcome

    code.write_text(COUNTING_LOSS)
    monkeypatch.setattr(runner, "work_on", elsewhere)
    changes = {"set": {"loss": {"type": f"{code}:loss", "log": str(log)}}, "sweep": {}, "seeds": [1, 2]}
    assert not run_study(STUDY | changes, tmp_path / "out").failures
    assert first_calls == ["1 None", "1 None"]


def test_a_study_that_is_stopped_and_then_killed_goes_on_with_two_workers(undisturbed, tmp_path):
    config, out = tmp_path / "study.json", tmp_path / "out"
    config.write_text(json.dumps(LONGER))
    command = [sys.executable, "-m", "citadels_experiments", "study", config, "--out", out]
    for how, started in [(signal.SIGTERM, 2), (signal.SIGKILL, 3)]:
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment()) as process:
            wait_until(lambda started=started: len(models(out)) >= started or process.poll() is not None)
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(how)
            message = process.stderr.read()
        assert process.returncode != 0
        assert "Traceback" not in message
        assert how == signal.SIGKILL or f"To resume: citadels study {config} --out {out}" in message
        wait_until(lambda children=children: not any(map(is_alive, children)))
        assert not (out / "summary.json").exists()
    assert run_study(config, out, workers=2).summary == undisturbed.summary
