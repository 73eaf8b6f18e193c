import json
import shutil

import numpy as np
import pytest
import yaml
from scipy.special import softmax

from citadels_agents import make_agent
from citadels_agents.mcts.features import FEATURES, Feature
from citadels_env import GameOptions
from citadels_experiments import fit_evaluation
from citadels_experiments.config_files import load_config
from citadels_experiments.runs import RunFolder
from citadels_experiments.runs.progress import Progress
from citadels_experiments.tuning import cma_es
from citadels_experiments.tuning.cma_es import TuneConfig, tune
from citadels_experiments.tuning.trials import Trials
from tests.experiments.command_line import run
from tests.project import SAMPLES

SAMPLE = SAMPLES / "weights_v1.json"
TINY = {"generations": 3, "population": 6, "games": 4, "greedy_games": 2, "tune": ["crown", "tempo"]}


def test_the_default_weights_are_the_stored_result_of_the_shipped_config():
    result = json.loads(SAMPLE.read_text())
    assert result["generations"] == load_config("tune_heuristic", TuneConfig).generations
    assert make_agent("heuristic").weights == result["weights"]


def test_the_command_prints_a_bot_and_saves_its_weights(tmp_path, capsys):
    settings = [word for key, value in TINY.items() for word in ("--set", f"{key}={value}")]
    status, out, _ = run(capsys, "tune", "--out", tmp_path, *settings)
    printed, saved = yaml.safe_load(out), json.loads((tmp_path / "weights.json").read_text())
    assert status == 0
    assert saved.keys() == json.loads(SAMPLE.read_text()).keys()
    assert make_agent(printed.pop("type"), **printed).weights == saved["weights"]


def test_only_the_named_weights_move_and_workers_change_nothing(tmp_path):
    one, two = (tune(TuneConfig(**TINY), tmp_path / str(workers), workers) for workers in (1, 2))
    assert one == two
    assert {name for name, value in make_agent("heuristic").weights.items() if one[name] != value} == {"crown", "tempo"}


def test_a_spoilt_weight_moves_back(tmp_path):
    """A bot that values an unseen card above three coins draws when it should take gold."""
    config = TuneConfig(generations=8, population=8, games=40, spread=3, start={"card": 7}, tune=["card", "crown"])
    assert tune(config, tmp_path)["card"] < 6


def stop_after_one_generation(out):
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Progress, "advance", interrupt)
        tune(TuneConfig(**TINY), out)


def test_an_interrupted_second_run_keeps_the_first_result(tmp_path):
    tune(TuneConfig(**TINY), tmp_path)
    first = (tmp_path / "weights.json").read_text()
    stop_after_one_generation(tmp_path)
    assert (tmp_path / "weights.json").read_text() == first


def test_a_stopped_run_plays_only_the_generations_that_it_lacks(tmp_path, monkeypatch):
    whole = tune(TuneConfig(**TINY), tmp_path / "whole")
    stop_after_one_generation(tmp_path / "stopped")
    with (tmp_path / "stopped/trials.jsonl").open("a") as file:
        file.write('{"version": 1, "cand')
    trials, fitness = [], cma_es._fitness
    monkeypatch.setattr(cma_es, "_fitness", lambda *given, **named: trials.append(1) or fitness(*given, **named))
    assert tune(TuneConfig(**TINY), tmp_path / "stopped") == whole
    assert len(trials) == 2 * TINY["population"]


def test_stored_trials_open(tmp_path):
    shutil.copy(SAMPLES / "trials_v1.jsonl", tmp_path / "trials.jsonl")
    assert Trials(RunFolder(tmp_path)).gains(np.array([[0.0, 1.0], [2.0, 3.0]])) == [0.25, -1.5]


def test_a_stored_folder_with_checksums_opens(tmp_path):
    out = shutil.copytree(SAMPLES / "tuning_v1", tmp_path / "out")
    assert RunFolder(out).read_json("weights.json")["generations"] == 3
    assert len(list(RunFolder(out).journal("trials.jsonl", strict=True))) == 3
    (out / "weights.json").write_text("{}")
    assert not RunFolder(out).intact("weights.json")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("tune=[crwon, tempo]", "Did you mean 'crown'"),
        ("tune=[crown]", "at least two weights"),
        ("start.gold=-1", "'gold' must be a number from 0"),
        ("tables=[{players: 9}]", "players"),
        ("tables=[{player: 4}]", "player"),
        ("generations=1e9", "generations: should be less than or equal to 10000"),
    ],
)
def test_a_mistake_is_named(tmp_path, capsys, setting, message):
    status, _, err = run(capsys, "tune", "--out", tmp_path / "out", "--set", setting)
    assert (status, message in err) == (2, True), err
    assert not (tmp_path / "out").exists()


def test_the_fit_recovers_known_coefficients():
    rng = np.random.default_rng(0)
    truth, samples = rng.normal(0, 0.2, FEATURES), []
    for players in (2, 5):
        features = rng.normal(size=(5000, players, FEATURES))
        samples.append((features, rng.multinomial(1, softmax(features @ truth, axis=1)).argmax(axis=1)))
    assert fit_evaluation.fit(samples) == pytest.approx(truth, abs=0.06)


def test_a_fit_to_real_games_finds_that_points_win():
    last_stage = fit_evaluation.collect([GameOptions(players=4)], 4000)[0]
    assert fit_evaluation.fit(last_stage)[Feature.SCORE] > 0
