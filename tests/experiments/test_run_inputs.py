"""A run is bound to the content of all that its bots read, and says which network played."""

import hashlib
import json
import shutil
import sys

import pandas as pd
import pytest

from citadels_agents import make_agent
from citadels_agents.model_files import DEFAULT_MODEL, SHIPPED_MODELS, model_path
from citadels_experiments.config_files import check_config
from citadels_experiments.errors import UserError
from citadels_experiments.runs import RunFolder
from citadels_experiments.runs.inputs import FILE, Inputs
from citadels_experiments.tournament import Results, run_tournament
from citadels_experiments.training import TrainConfig, train
from tests.agents.networks.models import model_with_logits
from tests.experiments.tournaments import against_greedy, contents
from tests.experiments.training.tiny import tiny
from tests.project import SAMPLES

V0_SHA256 = "196365c3415436f3893a7adfdf724cafd6210d9b0fdb4eb9fd6d7eb8beba7a92"
SHORT = {"players": 2, "max_rounds": 2}
BOT = """
from pathlib import Path

import helper


class Bot:
    def __init__(self, log_file):
        self.log_file, self.place = log_file, helper.PLACE

    def act(self, view, rng):
        import late

        with open(self.log_file, "a") as log:
            log.write(".")
        return view.legal_actions()[self.place * late.PLACE * int(Path(__file__).with_name("data.txt").read_text())]
"""


def write_project(folder, place=0):
    folder.mkdir()
    files = {"bot.py": BOT, "helper.py": f"PLACE = {place}", "late.py": "PLACE = 1", "data.txt": "1", "log.txt": ""}
    for name, text in files.items():
        (folder / name).write_text(text)
    return {"type": f"{folder}/bot.py:Bot", "log_file": str(folder / "log.txt")}


def test_a_model_that_is_replaced_during_a_tournament_stops_it(tmp_path, monkeypatch):
    live, write = tmp_path / "live.safetensors", RunFolder.write
    model_with_logits({"gather gold": 9}).save(live)
    first = live.read_bytes()

    def write_and_retrain(folder, name, content):
        write(folder, name, content)
        if name.endswith(".parquet"):
            model_with_logits({"gather cards": 9}).save(live)

    config = against_greedy(str(live), games=16, shard_games=2, game=SHORT)
    with monkeypatch.context() as patch, pytest.raises(UserError, match="checkpoint of 'mine' changed during the run"):
        patch.setattr(RunFolder, "write", write_and_retrain)
        run_tournament(config, tmp_path / "out")
    live.write_bytes(first)
    results = run_tournament(config, tmp_path / "out")
    moves = {
        frame.action
        for game in range(16)
        for frame in results.replay(game, policies=False).frames
        if frame.seat == game % 2
    }
    assert "gather gold" in moves and "gather cards" not in moves
    assert results.summary["bots"]["mine"]["network"] == {
        "name": str(live),
        "sha256": hashlib.sha256(first).hexdigest(),
    }

    model_with_logits({"gather cards": 9}).save(live)
    with pytest.warns(UserWarning, match="checkpoint of 'mine' has changed"):
        assert not any(frame.note for frame in results.replay(0).frames[1:])


@pytest.mark.parametrize("edited", ["helper.py", pytest.param("late.py", marks=pytest.mark.integration), "data.txt"])
def test_a_tournament_does_not_resume_after_a_change_to_what_its_bot_imports_or_opens(tmp_path, edited):
    config, out = against_greedy(write_project(tmp_path / "a"), shard_games=4, game=SHORT), tmp_path / "out"
    run_tournament(config, out)  # its log changes all the time, which is no reason to stop
    (out / "games.parquet/0000000000004.parquet").unlink()
    before = contents(out)
    (tmp_path / "a" / edited).write_text((tmp_path / "a" / edited).read_text() + "\n")
    with pytest.raises(UserError, match=f"the file .*{edited} changed"):
        run_tournament(config, out)
    assert contents(out) == before


def test_a_finished_tournament_is_not_replaced_when_its_games_are_gone_and_its_bot_has_changed(tmp_path):
    model_with_logits({}).save(tmp_path / "live.safetensors")
    config = against_greedy(str(tmp_path / "live.safetensors"), games=2, game=SHORT)
    summary = run_tournament(config, tmp_path / "out").summary
    shutil.rmtree(tmp_path / "out/games.parquet")
    model_with_logits({"gather gold": 1}).save(tmp_path / "live.safetensors")
    with pytest.raises(UserError, match="from before the checkpoint of 'mine' changed"):
        run_tournament(config, tmp_path / "out")
    assert Results(tmp_path / "out").summary == summary


def test_training_does_not_resume_after_a_change_to_an_opponent(tmp_path):
    model_with_logits({}).save(tmp_path / "rival.safetensors")
    config = tiny(samples=256, league={str(tmp_path / "rival.safetensors"): 1}, evaluation={"opponents": []})
    train(config, tmp_path / "out", quiet=True)
    model_with_logits({"gather gold": 1}).save(tmp_path / "rival.safetensors")
    with pytest.raises(UserError, match=r"holds a checkpoint from before the checkpoint of .*rival.* changed"):
        train(config, tmp_path / "out", quiet=True)


def test_a_project_may_be_moved_but_not_changed_on_the_way(tmp_path):
    (tmp_path / "helper.py").touch()
    saved = Inputs({f"{FILE}{tmp_path}/gone/helper.py": "old"})
    Inputs({f"{FILE}{tmp_path}/helper.py": "old"}).resume(saved, "out", "games")
    with pytest.raises(UserError, match=r"helper\.py changed"):
        Inputs({f"{FILE}{tmp_path}/helper.py": "new"}).resume(saved, "out", "games")


def test_two_versions_of_a_bot_each_get_the_modules_beside_them(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    bots = [make_agent(write_project(tmp_path / name, place)) for name, place in (("old", 0), ("new", -1))]
    del sys.modules["helper"]
    assert [bot.place for bot in bots] == [0, -1]


def test_the_first_network_keeps_its_name_unless_a_path_has_that(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert hashlib.sha256(make_agent("ppo", checkpoint="v0").path.read_bytes()).hexdigest() == V0_SHA256
    (tmp_path / "v0").mkdir()
    assert model_path("v0").absolute() == tmp_path / "v0/model.safetensors"


def test_a_new_tournament_and_its_replays_say_which_network_played(tmp_path):
    results = run_tournament(against_greedy("ppo", games=2, game=SHORT), tmp_path)
    network = {"name": DEFAULT_MODEL, "sha256": hashlib.sha256(SHIPPED_MODELS[DEFAULT_MODEL].read_bytes()).hexdigest()}
    assert results.summary["bots"]["mine"]["network"] == network
    assert results.replay(0, policies=False).frames[0].note == {"networks": {"mine": network}}


@pytest.mark.integration
def test_a_tournament_of_the_first_release_reopens_and_resumes_with_the_first_network(tmp_path):
    out = shutil.copytree(SAMPLES / "tournament_ppo_v1", tmp_path / "out")
    stored, first = Results(out).games(), make_agent("ppo", checkpoint="v0")
    replay = Results(out).replay(0)
    game = replay.first_game()
    for frame in replay.frames[1:]:
        if frame.note:
            assert frame.note["policy"] == pytest.approx(first.policy(game.view(game.actor)), abs=1e-3)
        game.step(frame.action)
    assert any(frame.note for frame in replay.frames)

    (out / "games.parquet/0000000000002.parquet").unlink()
    config = {"games": 4, "shard_games": 2, "replays": 0, "game": SHORT, "agents": ["ppo", "greedy"]}
    resumed = run_tournament(config, out)
    pd.testing.assert_frame_equal(resumed.games(list(stored.columns)), stored)
    assert resumed.summary["bots"]["ppo"]["network"] == {"name": "v0", "sha256": V0_SHA256}


def test_a_training_run_of_the_first_release_resumes_against_the_first_network(tmp_path):
    out = shutil.copytree(SAMPLES / "training_ppo_v1", tmp_path / "out")
    config = json.loads((out / "run.json").read_text())["identity"] | {"evaluation": {"opponents": []}, "device": "cpu"}
    trainer = train(check_config(config, TrainConfig, "config"), out, quiet=True)
    assert trainer.opponents["ppo"].path == SHIPPED_MODELS["v0"]
    assert make_agent(out).model.origin["networks"] == {"ppo": {"name": "v0", "sha256": V0_SHA256}}
