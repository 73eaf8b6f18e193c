"""Studies whose runs train in the test's own process, which spares the seconds that starting one takes."""

import errno
import json
import shutil
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
import torch

from citadels_agents import make_agent
from citadels_agents.networks.model import Model, weights_of
from citadels_experiments.errors import UserError
from citadels_experiments.reports.page import render_html
from citadels_experiments.runs import workers
from citadels_experiments.runs.workers import Workers
from citadels_experiments.solving import nash_conv
from citadels_experiments.study import StudyResults, run_study, runner, tasks
from citadels_experiments.study.devices import own_device
from citadels_experiments.study.records import RunRecord
from citadels_experiments.study.report import describe
from citadels_experiments.training import TrainConfig, train
from citadels_experiments.training.trainer import Draw
from tests.experiments.command_line import run
from tests.experiments.study.studies import STUDY, models, train_here
from tests.experiments.training.tiny import same_arrays
from tests.project import SAMPLES

ONE_RUN = STUDY | {"sweep": {}, "seeds": [1]}


@pytest.fixture(scope="module", autouse=True)
def in_this_process():
    with pytest.MonkeyPatch.context() as patch:
        train_here(patch)
        yield


@pytest.fixture(scope="module")
def study(tmp_path_factory, in_this_process):
    return run_study(STUDY, tmp_path_factory.mktemp("study"))


def test_a_run_is_what_train_makes_of_its_setting_and_seed(study, tmp_path):
    setting = study.summary["settings"][1]
    assert (setting["set"], setting["seeds"]) == ({"gae_lambda": 0.85}, [1, 2, 3])
    trainer = train(TrainConfig.model_validate(STUDY["train"] | {"gae_lambda": 0.85, "seed": 2}), tmp_path, quiet=True)
    stored = Model.load(study.folder / setting["folders"][1] / "model.safetensors")
    assert same_arrays(weights_of(stored.network), weights_of(trainer.model.network))
    rate = setting["win_rate"]["random"]
    assert rate["runs"][1] == trainer.evaluate(make_agent("random"), 60, Draw.FINAL_TEST).win_rate
    assert rate["ci_low"] < rate["mean"] == pytest.approx(np.mean(rate["runs"]))
    curve = setting["curves"]["greedy"]
    assert len(curve["samples"]) == 2
    assert np.shape(curve["runs"]) == (3, 2)


def test_the_frames_hold_the_summary(study):
    assert study.runs().groupby(["gae_lambda", "opponent"]).win_rate.mean().to_dict() == pytest.approx(
        study.settings().set_index(["gae_lambda", "opponent"])["mean"].to_dict()
    )
    assert len(study.curves()) == 4
    assert study.comparisons().groupby("opponent").chance.sum().tolist() == pytest.approx([1, 1])


def test_more_seeds_settings_and_opponents_reuse_the_finished_runs(study, tmp_path):
    run_study(
        STUDY | {"sweep": {}, "variants": {"old": {"gae_lambda": 0.85}}, "seeds": [2], "opponents": "random"}, tmp_path
    )
    before = models(tmp_path)
    grown = run_study(STUDY, tmp_path).summary
    assert before.items() < models(tmp_path).items()
    assert len(models(tmp_path)) == 6
    assert [setting["win_rate"] for setting in grown["settings"]] == [s["win_rate"] for s in study.summary["settings"]]


def test_a_damaged_record_is_made_again(study, tmp_path):
    shutil.copytree(study.folder, tmp_path, dirs_exist_ok=True)
    folder = tmp_path / study.summary["settings"][0]["folders"][0]
    for path in [folder / "study.json", *folder.glob("events.*")]:
        path.write_text("{")
    assert run_study(STUDY, tmp_path).summary == study.summary


def test_a_worker_without_the_folder_sends_its_run_back(study, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "work_on", lambda task: tasks.work_on(replace(task, study=tmp_path / "unseen")))
    setting = run_study(STUDY | {"seeds": [1]}, tmp_path).summary["settings"][0]
    assert setting["win_rate"]["random"]["runs"] == study.summary["settings"][0]["win_rate"]["random"]["runs"][:1]
    assert len(models(tmp_path)) == 2


def test_a_worker_that_cannot_read_the_folder_is_named_before_any_run_starts(tmp_path, monkeypatch):
    def deny(study, attempt):
        raise PermissionError(errno.EACCES, "Permission denied")

    def ask_all(function, *arguments):
        with monkeypatch.context() as patch:
            answers = {"tcp://good": function(*arguments)}
            patch.setattr(tasks, "_shares", deny)
            return answers | {"tcp://bad": function(*arguments)}

    monkeypatch.setattr(workers, "Workers", lambda executor, size, _: Workers(executor, size, ask_all))
    with pytest.raises(UserError, match=r"^the worker tcp://bad cannot read and write .*: Permission denied\nGive"):
        run_study(ONE_RUN, tmp_path)
    assert not models(tmp_path)


def test_runs_share_a_machines_gpus_evenly(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "device", nullcontext)
    with own_device("auto") as first:
        with own_device("cuda") as second, own_device("auto") as third, own_device("cuda:0") as chosen:
            assert [first, second, third, chosen] == ["cuda:0", "cuda:1", "cuda:0", "cuda:0"]
        with own_device("auto") as freed:
            assert freed == "cuda:1"


def test_a_value_that_the_sweep_would_replace_is_refused(tmp_path):
    with pytest.raises(UserError, match="set: gae_lambda is swept too"):
        run_study(STUDY | {"set": {"gae_lambda": 0.5}}, tmp_path)


@pytest.mark.integration
def test_runs_on_a_small_game_are_measured_exactly(tmp_path):
    results = run_study(ONE_RUN | {"set": {"game": {"variant": "tiny", "max_rounds": None}}}, tmp_path)
    exact = nash_conv(make_agent(results.runs().folder[0]), {"variant": "tiny"})
    assert [results.runs().nash_conv[0], results.settings().nash_conv[0]] == pytest.approx([exact] * 2, abs=1e-6)
    assert results.summary["settings"][0]["nash_conv_curve"]["mean"][-1] == pytest.approx(exact, abs=1e-3)


def test_a_failed_run_is_reported_and_the_others_stand(tmp_path, capsys):
    config = STUDY | {"sweep": {}, "variants": {"wild": {"learning_rate": 1e30}, "tame": {}}, "seeds": [1]}
    (tmp_path / "study.json").write_text(json.dumps(config))
    result = run(capsys, "study", tmp_path / "study.json", "--out", tmp_path / "out")
    assert result.status == 1
    assert "wild, seed 1 failed: the loss or the weights stopped being finite" in result.out
    summary = StudyResults(tmp_path / "out").summary
    assert [len(setting["win_rate"]["greedy"]["runs"]) for setting in summary["settings"]] == [0, 1]
    assert "stopped being finite" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_folder_refuses_another_training_config(study):
    with pytest.raises(UserError, match=r"train\.samples is 1000 there and 2000 here"):
        run_study(STUDY | {"set": {"samples": 2000}}, study.folder)


@pytest.mark.parametrize("role", ["opponent", "league", "start_from"])
def test_a_study_is_bound_to_the_models_that_it_reads(role, study, tmp_path, monkeypatch):
    first, second = (study.folder / path for path in list(models(study.folder))[:2])
    live = str(shutil.copy(first, tmp_path / "live.safetensors"))
    uses = {"opponent": {"opponents": {"rival": live}}, "league": {"set": {"league": {live: 1}}}}
    config = ONE_RUN | uses.get(role, {"set": {"start_from": live}})
    run_study(config, tmp_path / "out")
    shutil.copy(second, live)
    with pytest.raises(UserError, match=r"holds runs from before .* changed"):
        run_study(config | {"seeds": [1, 2]}, tmp_path / "out")

    monkeypatch.setattr(runner, "work_on", lambda task: shutil.copy(first, live) and tasks.work_on(task))
    with pytest.raises(UserError, match="changed during the run"):
        run_study(config, tmp_path / "other")


def test_a_study_of_the_second_release_keeps_its_runs(tmp_path, monkeypatch):
    stored = StudyResults(shutil.copytree(SAMPLES / "study_v1", tmp_path / "out"))
    monkeypatch.setattr(runner, "work_on", None)
    again = run_study(stored.summary["config"] | {"seeds": [1]}, stored.folder)
    assert again.runs().win_rate.tolist() == stored.runs().query("seed == 1").win_rate.tolist()


def test_the_first_stored_version_still_opens():
    results = StudyResults(SAMPLES / "study_v1")
    assert list(results.runs().seed.unique()) == [1, 2, 3]
    assert RunRecord.read(results.folder / results.summary["settings"][0]["folders"][0]).tests
    assert "Learning curves" in render_html(describe(results.summary))
