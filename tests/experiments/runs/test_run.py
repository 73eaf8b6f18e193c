"""What a new kind of experiment gets from `Run`."""

import signal
import threading
import time

import pytest

from citadels_experiments.errors import UserError
from citadels_experiments.runs import DamagedError, RunFolder
from tests.experiments.runs.lengths import measure_lengths, play

GAMES = 12


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return measure_lengths("greedy", GAMES, tmp_path_factory.mktemp("undisturbed"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_on_a_signal_and_resumes_with_what_it_lacks(how, undisturbed, tmp_path):
    def until_the_sixth(task):
        if task[1] == 5:
            while len(list(RunFolder(tmp_path).journal("games.jsonl"))) < 5:
                time.sleep(0.01)
            signal.pthread_kill(threading.main_thread().ident, how)
            time.sleep(0.2)
        return play(task)

    with pytest.raises(KeyboardInterrupt):
        measure_lengths("greedy", GAMES, tmp_path, until_the_sixth)
    assert not (tmp_path / "lengths.json").exists()
    played = []
    resumed = measure_lengths("greedy", GAMES, tmp_path, lambda task: played.append(task[1]) or play(task), workers=2)
    assert (resumed, sorted(played)) == (undisturbed, list(range(5, GAMES)))


def test_it_is_bound_to_its_config_and_to_its_bots_code(tmp_path):
    def nothing(task):
        return {"moves": 0}

    (tmp_path / "mine.py").write_text("class Bot: ...")
    measure_lengths(f"{tmp_path}/mine.py:Bot", 2, tmp_path / "out", nothing)
    with pytest.raises(UserError, match="games is 2 there and 3 here"):
        measure_lengths(f"{tmp_path}/mine.py:Bot", 3, tmp_path / "out", nothing)
    (tmp_path / "mine.py").write_text("class Bot: pass")
    with pytest.raises(UserError, match="from before the code of 'Bot' changed"):
        measure_lengths(f"{tmp_path}/mine.py:Bot", 2, tmp_path / "out", nothing)


@pytest.mark.integration
def test_it_runs_on_a_cluster(undisturbed, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        assert measure_lengths("greedy", GAMES, tmp_path, scheduler=cluster.scheduler_address) == undisturbed


def test_a_kill_between_a_checksum_and_its_file_leaves_the_old_file_good(tmp_path):
    for content in ("old", "new"):
        RunFolder(tmp_path).write("result", content)
    (tmp_path / "result").write_text("old")
    assert RunFolder(tmp_path).read("result") == b"old"


def test_a_strict_journal_forgives_only_a_line_that_a_kill_has_torn(tmp_path):
    path = tmp_path / "costs.jsonl"
    path.write_text('{"cost": 1}\n{"co\n{"cost": 2}\n{"cost')  # as an earlier release left it after two kills
    RunFolder(tmp_path).journal(path.name, strict=True).append({"cost": 3})
    assert [line["cost"] for line in RunFolder(tmp_path).journal(path.name, strict=True)] == [1, 2, 3]
    whole = path.read_text()
    path.write_text(whole.replace('"cost": 3', '"cost": 7'))
    with pytest.raises(DamagedError, match=path.name):
        RunFolder(tmp_path).journal(path.name, strict=True)
    path.write_text(whole)
    RunFolder(tmp_path).seal(path.name)
    path.write_text(whole[:-5])
    with pytest.raises(DamagedError, match=path.name):
        RunFolder(tmp_path).journal(path.name, strict=True)
