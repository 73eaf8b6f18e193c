"""A config with a `first_stage`."""

import shutil

import pytest

from citadels_agents import make_agent
from citadels_experiments.config_files import check_config
from citadels_experiments.errors import UserError
from citadels_experiments.study import run_study
from citadels_experiments.training import TrainConfig, Trainer, train
from tests.experiments.study.studies import STUDY, train_here
from tests.experiments.training.interruptions import Killed, before_update, kill, stored
from tests.experiments.training.tiny import TINY, same_arrays, tiny

FIRST = {"samples": 500, "league": {"greedy": 1}, "entropy": 0.2}


@pytest.fixture(scope="module")
def by_hand(tmp_path_factory):
    folder = tmp_path_factory.mktemp("by_hand")
    train(tiny(**FIRST), folder / "one", quiet=True)
    train(tiny(start_from=folder / "one"), folder / "two", quiet=True)
    return stored(folder / "two")[1]


@pytest.mark.parametrize("update", [2, 4], ids=["in the first stage", "in the second"])
def test_the_stages_equal_two_runs_though_they_are_killed_and_moved(by_hand, tmp_path, monkeypatch, update):
    config = tiny(first_stage=FIRST)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        before_update(patch, update, kill)
        train(config, tmp_path / "here", quiet=True)
    shutil.move(tmp_path / "here", tmp_path / "there")
    train(config, tmp_path / "there", quiet=True)
    assert same_arrays(stored(tmp_path / "there")[1], by_hand)
    made_by = TrainConfig.model_validate(make_agent(tmp_path / "there").model.origin["config"])
    assert made_by.identity() == config.identity()


def test_a_stage_replaces_its_keys_whole_and_shares_the_others():
    stages = tiny(seed=3, league={"self": 1}, first_stage=FIRST | {"first_stage": {"samples": 300}}).stages()
    assert [(stage.seed, stage.samples, list(stage.league)) for stage in stages] == [
        (3, 300, ["greedy"]),
        (3, 500, ["greedy"]),
        (3, 1000, ["self"]),
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"first_stage": {"entropi": 1}}, "first_stage.*entropi"),
        ({"first_stage": {"samples": -1}}, "first_stage.samples"),
        ({"first_stage": {"rollout": 64}}, "first_stage.*cannot be larger than rollout"),
        ({"first_stage": FIRST, "start_from": "ppo"}, "move start_from"),
        ({"first_stage": FIRST, "evaluation": {"opponents": ["nobody"]}}, "nobody"),
        ({"first_stage": FIRST, "league": {"nobody": 1}}, "nobody"),
    ],
)
def test_a_mistake_in_either_stage_is_named_before_any_training(tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        train(check_config(TINY | changes, TrainConfig, "config"), tmp_path / "run", quiet=True)
    assert not (tmp_path / "run").exists()


def test_the_folder_of_another_run_is_left_alone(tmp_path):
    train(tiny(samples=256), tmp_path, quiet=True)
    with pytest.raises(UserError, match="belongs to another config"):
        train(tiny(samples=256, first_stage=FIRST), tmp_path, quiet=True)
    assert not (tmp_path / "first_stage").exists()


def test_a_bare_trainer_does_not_skip_the_first_stage():
    with pytest.raises(UserError, match="needs a folder"):
        Trainer(tiny(first_stage=FIRST))


def test_each_run_of_a_study_has_a_first_stage_with_its_own_seed(tmp_path, monkeypatch):
    train_here(monkeypatch)
    study = run_study(STUDY | {"sweep": {}, "set": {"first_stage": FIRST}, "seeds": [4, 5]}, tmp_path)
    stages = sorted(tmp_path.glob("runs/*/*/first_stage"))
    assert ([make_agent(stage).model.origin["config"]["seed"] for stage in stages], len(study.failures)) == ([4, 5], 0)
