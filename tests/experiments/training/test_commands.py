import json
import shutil
from pathlib import Path

import pytest
import yaml

from citadels_agents import make_agent
from citadels_experiments.config_files import SHIPPED_CONFIGS, load_config
from citadels_experiments.training import TrainConfig, Trainer
from tests.experiments.command_line import run
from tests.experiments.training.tiny import TINY


@pytest.fixture
def citadels(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds tiny.yaml, and returns its status and output."""
    monkeypatch.chdir(tmp_path)
    Path("tiny.yaml").write_text(yaml.safe_dump(TINY))

    def run_line(line):
        status, out, err = run(capsys, *line.split())
        return status, out + err

    return run_line


def test_train_writes_a_model_and_applies_overrides(citadels):
    status, output = citadels("train tiny.yaml --set seed=3 --set network.hidden=[4,4] --set game.players=3")
    assert status == 0
    assert "against greedy, wins" in output
    model = make_agent("ppo", checkpoint="runs/tiny/model.safetensors").model
    assert (model.origin["config"]["seed"], model.settings, model.spaces.options["players"]) == (
        3,
        {"hidden": [4, 4]},
        3,
    )


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("sampels=5", "Did you mean 'samples'"),
        ("samples=0", "samples: should be greater than 0"),
        ("game.player=3", "Did you mean 'players'"),
        ("game.players=9", "game: "),
        ("game.cast=random", "compact"),
        ("tables=[{players:\t2},{players:\t3}]", "mixing tables needs `encoding: universal`"),
        ("league.gready=1", "greedy"),
        ("league.mcts=1", "stays an unseen opponent"),
        ("league.self=0", "at least one share"),
        ("league={self:\t1,greedy:\t0.001}", "raise envs"),
        ("evaluation.opponents=[gredy]", "greedy"),
        ("minibatch=999", "cannot be larger than rollout"),
        ("network=resnet", "choose from mlp, shared"),
        ("network=shared", "universal"),
        ("network=missing_module:Net", "cannot import the network"),
        ("network=torch.nn:Identity", "must return a pair"),
        ("network.hidden=wide", "hidden must list"),
        ("network.depth=3", "unexpected keyword argument 'depth'"),
        ("start_from=nowhere", "no model file at nowhere"),
        ("device=cuda:99", "cuda:99 is needed"),
    ],
)
def test_a_mistake_exits_2_and_leaves_no_folder(citadels, capsys, override, message):
    result = run(capsys, "train", "tiny.yaml", "--out", "run", "--set", override)
    assert result.status == 2
    assert message in result.err
    assert not Path("run").exists()


def test_a_config_typed_loosely_is_the_same_config(tmp_path):
    (tmp_path / "clean.yaml").write_text("samples: 2000\nencoding: universal\nreward: win\ngame: {players: 3}")
    (tmp_path / "loose.yaml").write_text("samples: '2000'\nencoding: Universal\nreward: Win\ngame: {players: '3'}")
    assert load_config(tmp_path / "loose.yaml", TrainConfig) == load_config(tmp_path / "clean.yaml", TrainConfig)


def test_a_diverging_run_exits_1(citadels):
    status, output = citadels("train tiny.yaml --set learning_rate=1e30")
    assert status == 1
    assert "stopped being finite" in output
    assert not Path("runs/tiny/model.safetensors").exists()


def test_the_quick_config_starts_from_random_weights():
    config = load_config("ppo_quick", TrainConfig)
    assert config.start_from is None
    assert config.warm_start.samples == 0


@pytest.mark.integration
@pytest.mark.parametrize(
    "name",
    [
        "ppo_quick",
        "exploit",
        "ppo_networks",
        "selfplay_quick",
        "selfplay_v2",
        "selfplay_general",
        "ppo_general",
        "ppo_general_2",
    ],
)
def test_the_shipped_configs_train(name):
    config = load_config(name, TrainConfig, ["rollout=256", "minibatch=256", "device=cpu", "start_from=null"])
    for trainer in map(Trainer, config.stages()):
        trainer.update()
        assert trainer.samples >= 256


def test_a_run_goes_on_with_a_shipped_config_as_it_was_when_the_run_began(citadels):
    small = "--set rollout=256 --set minibatch=256 --set evaluation.games=4 --set samples="
    shutil.copy(SHIPPED_CONFIGS / "edition_1" / "selfplay_quick.yaml", "then.yaml")
    assert citadels(f"train then.yaml --out old {small}256")[0] == 0
    Path("old/checksums.jsonl").unlink()
    stored = json.loads(Path("old/run.json").read_text())
    Path("old/run.json").write_text(json.dumps({key: stored[key] for key in ("version", "kind", "identity")}))

    for samples in (1000, 2000):
        for folder, encoding in (("old", "sparse"), ("new", "sparse_v2")):
            assert citadels(f"train selfplay_quick --out {folder} {small}{samples}")[0] == 0
            model = make_agent(folder).model
            assert (model.spaces.encoding, model.origin["samples"] >= samples) == (encoding, True)


@pytest.mark.parametrize(("changes", "expected"), [([], 16384), (["rollout=4e3"], 1000), (["minibatch=512"], 512)])
def test_a_minibatch_under_1_is_a_share_of_the_rollout(changes, expected):
    assert load_config("selfplay_quick", TrainConfig, changes).minibatch == expected
