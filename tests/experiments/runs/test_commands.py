"""What all the commands that open a run have in common."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from citadels_experiments.dataset import write_dataset
from citadels_experiments.errors import UserError
from citadels_experiments.tournament import Results, run_tournament
from tests.experiments.command_line import run
from tests.experiments.test_tournament_interruptions import wait_until
from tests.experiments.tournaments import against_greedy, users_bot
from tests.project import ROOT, SAMPLES, environment

CONFIG = {"games": 12, "replays": 1, "shard_games": 4, "agents": ["greedy", "random"]}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return run_tournament(CONFIG, tmp_path_factory.mktemp("finished")).folder


@pytest.mark.parametrize(
    "line",
    [
        ["tournament", "quickstart"],
        ["study", "selfplay_ablation"],
        ["tune"],
        ["dataset", SAMPLES / "tournament_v1"],
        ["exploit", "greedy", "--method", "search"],
    ],
    ids=lambda line: line[0],
)
def test_a_thousand_workers_are_refused(line, tmp_path, capsys):
    result = run(capsys, *line, "--out", tmp_path / "out", "--workers", "1000")
    assert (result.status, "workers" in result.err) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize("name", ["0000000000000 copy.parquet", "0000000000002.parquet", "0000000000012.parquet"])
def test_a_shard_copied_under_another_name_is_refused(finished, name, has_checksums, tmp_path):
    out = shutil.copytree(finished, tmp_path / "out")
    shutil.copy(out / "games.parquet/0000000000000.parquet", out / "games.parquet" / name)
    if not has_checksums:
        (out / "checksums.jsonl").unlink()
    for use in (Results(out).games, lambda: write_dataset(out, tmp_path / "rows"), lambda: run_tournament(CONFIG, out)):
        with pytest.raises(UserError, match=name):
            use()


def test_extract_keeps_a_replay_that_is_there(finished, capsys):
    featured = Results(finished).summary["replays"][0]
    before = (finished / featured["file"]).stat().st_mtime_ns
    assert run(capsys, "extract", finished, featured["game"]).status == 0
    assert (finished / featured["file"]).stat().st_mtime_ns == before


def test_a_finished_tournament_keeps_its_thinking_times(tmp_path):
    first, again = (run_tournament(CONFIG | {"timed_games": 1}, tmp_path).summary for _ in range(2))
    assert first["matchups"][0]["agents"]["greedy"]["thinking_seconds"] > 0
    assert again == first


@pytest.mark.integration
def test_a_forfeit_past_those_told_in_full_is_shown_at_its_step(tmp_path, monkeypatch):
    config = against_greedy(users_bot("Faulty", fault="raises"), games=4, on_fault="forfeit")
    (fault,) = run_tournament(config, tmp_path / "told").summary["faults"]
    monkeypatch.setattr("citadels_experiments.tournament.shards.MAX_FAULTS_KEPT", 0)
    replays = (
        results.replay(fault["game"], policies=False)
        for results in (Results(tmp_path / "told"), run_tournament(config, tmp_path / "untold"))
    )
    told, untold = ([step for step, frame in enumerate(replay.frames) if frame.note] for replay in replays)
    assert untold == told == [fault["step"] + 1]


@pytest.mark.integration
def test_the_manuals_cluster_listens_only_on_loopback(tmp_path):
    pytest.importorskip("distributed")
    manual = "\n".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/*.md")))
    lines = [shlex.split(line, comments=True) for line in re.findall(r"^dask .*", manual, re.MULTILINE)]
    for words in lines:
        assert all(words[words.index(flag) + 1].startswith("127.0.0.1") for flag in ("--host", "--dashboard-address"))

    def ports(process):
        sockets = psutil.Process(process.pid).net_connections()
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):  # Dask's start runs some brief ones.
                sockets += child.net_connections()
        return [port.laddr for port in sockets if port.status == psutil.CONN_LISTEN]

    def start(words, *more):
        command = [sys.executable, "-m", *words, *more]
        return subprocess.Popen(command, cwd=tmp_path, env=environment(), stderr=subprocess.DEVNULL)

    # Free ports stand in for 8786 and 8787.
    first, second = ([word.replace(":8787", ":0") for word in words] for words in lines[:2])
    with start(first, "--port", "0", "--scheduler-file", "scheduler.json") as scheduler:
        words = [word for word in second if not word.startswith("tcp://")]
        with start(words, "--scheduler-file", "scheduler.json") as worker:
            try:
                wait_until(lambda: len(ports(worker)) >= 3)  # the nanny's, the worker's own and its dashboard's
                assert {port.ip for port in ports(scheduler) + ports(worker)} == {"127.0.0.1"}
            finally:
                worker.terminate()
                scheduler.terminate()
