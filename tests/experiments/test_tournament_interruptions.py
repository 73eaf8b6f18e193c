"""Whatever happens to a run, the results are those of an undisturbed one."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from citadels_experiments.errors import UserError
from citadels_experiments.tournament import run_tournament, runner
from tests.experiments.command_line import run
from tests.experiments.tournaments import assert_same_results, contents, users_bot
from tests.project import environment

# The second matchup's bot dawdles, so that there is time to interfere.
CONFIG = {
    "games": 32,
    "replays": 0,
    "shard_games": 4,
    "agents": {"greedy": "greedy", "random": "random", "slow": users_bot("Plain", pause=0.001)},
    "challenger": ["random", "slow"],
}
SHARDS, MIDWAY = 16, 9


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return run_tournament(CONFIG, tmp_path_factory.mktemp("undisturbed")).folder


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def saved_shards(out):
    return sorted(out.glob("games.unfinished/*.parquet"))


def assert_unfinished(out):
    assert not {"summary.json", "report.html", "games.parquet"} & {path.name for path in out.iterdir()}


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.integration
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_resumes(tmp_path, undisturbed, how):
    config, out = tmp_path / "config.json", tmp_path / "out"
    config.write_text(json.dumps(CONFIG))
    command = [sys.executable, "-m", "citadels_experiments", "tournament", config, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment()) as process:
        try:
            wait_until(lambda: len(saved_shards(out)) >= MIDWAY or process.poll() is not None)
            process.send_signal(signal.SIGSTOP)
            children, before = psutil.Process(process.pid).children(), contents(out)
            with pytest.raises(UserError, match="in progress"):
                run_tournament(config, out)
            assert contents(out) == before
        finally:
            process.send_signal(how)
            process.send_signal(signal.SIGCONT)
        message = process.stderr.read()
    assert process.returncode != 0
    assert "Traceback" not in message
    assert how == signal.SIGKILL or f"To resume: citadels tournament {config} --out {out}" in message
    assert_unfinished(out)
    wait_until(lambda: not any(map(is_alive, children)))

    kept = {path.name: path.stat().st_mtime_ns for path in saved_shards(out)}
    assert MIDWAY <= len(kept) < SHARDS
    run_tournament(config, out, workers=2)
    assert kept == {name: (out / "games.parquet" / name).stat().st_mtime_ns for name in kept}
    assert_same_results(undisturbed, out)


def has_begun(process, out):
    """Whether the command has claimed its folder, and worked for a while since."""
    wait_until(lambda: (out / "run.json").exists() or process.poll() is not None)
    time.sleep(2)
    return process.poll() is None


@pytest.mark.integration
@pytest.mark.parametrize(
    ("how", "line"),
    [
        (signal.SIGINT, ["tournament", "quickstart", "--set", "agents={a: greedy, b: 'mcts,simulations=1e9'}"]),
        (signal.SIGTERM, ["tune", "--set", "games=5e5"]),
    ],
)
def test_a_stop_does_not_wait_for_hours_of_games(tmp_path, how, line):
    command = [sys.executable, "-m", "citadels_experiments", *line, "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment()) as process:
        try:
            assert has_begun(process, tmp_path), process.stderr.read()
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(how)
            assert "Interrupted" in process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert not any(map(is_alive, children))


def test_a_run_resumes_with_the_shards_that_it_has_whatever_their_size(tmp_path, monkeypatch):
    """The default size depends on how the bots are played, which may change from one release to the next."""
    config = {"games": 40, "replays": 0, "agents": ["greedy", "random"]}
    with monkeypatch.context() as patch:
        patch.setattr(runner._Tournament, "_shard_games", lambda run, matchup: 12)
        rows = run_tournament(config, tmp_path).games()
    (tmp_path / "games.parquet/0000000000012.parquet").unlink()
    assert run_tournament(config, tmp_path).games().equals(rows)


@pytest.mark.parametrize("victim", ["0000000000008.parquet", "report.html", "summary.json"])
def test_a_full_disk_fails_the_run_and_it_resumes(tmp_path, monkeypatch, capsys, victim):
    config = {**CONFIG, "challenger": "random", "fields": "greedy"}
    (tmp_path / "config.json").write_text(json.dumps(config))
    write_bytes = Path.write_bytes

    def until_full(path, content):
        if victim in path.name:
            write_bytes(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        result = run(capsys, "tournament", tmp_path / "config.json", "--out", tmp_path / "out")
    assert result.status == 1
    assert "No space left on device\nThe games saved so far are kept" in result.err
    assert_unfinished(tmp_path / "out")
    assert_same_results(
        run_tournament(config, tmp_path / "out").folder, run_tournament(config, tmp_path / "new").folder
    )


@pytest.mark.integration
def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path, undisturbed):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        ThreadPoolExecutor(1) as background,
    ):
        run = background.submit(run_tournament, CONFIG, tmp_path, scheduler=cluster.scheduler_address)
        wait_until(lambda: len(saved_shards(tmp_path)) >= MIDWAY or run.done())
        busy = next(state for state in list(cluster.scheduler.workers.values()) if state.processing)
        os.kill(busy.pid, signal.SIGKILL)
        assert len(saved_shards(tmp_path)) < SHARDS
        assert_same_results(undisturbed, run.result().folder)
