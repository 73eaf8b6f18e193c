import shutil
import signal

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from citadels_agents import make_agent
from citadels_agents.networks.model import weights_of
from citadels_env import ENV_VERSION
from citadels_experiments.errors import UserError
from citadels_experiments.training import PPO, TrainConfig, Trainer, train
from citadels_experiments.training.runner import read_curves
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT
from citadels_experiments.training.snapshots import section
from citadels_experiments.training.trainer import DivergedError
from tests.experiments.training.interruptions import Killed, before_update, kill, stored
from tests.experiments.training.tiny import curve, same_arrays, tiny
from tests.project import SAMPLES

# Every kind of state at once: a league with snapshots, a critic, and a user's network.
STATEFUL = {
    "samples": 1500,
    "league": {"self": 1, "past": 1, "greedy": 1},
    "snapshots": {"every": 256, "keep": 3},
    "privileged_critic": [8],
    "network": {"type": "tests.agents.networks.models:Linear", "dropout": 0.2},
    "warm_start": {"teacher": "random", "samples": 100},
    "checkpoint_every": 512,
    "evaluation": {"games": 4, "every": 256},
}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    train(tiny(**STATEFUL), folder, quiet=True)
    return folder


@pytest.mark.parametrize(
    ("event", "raised", "updates_saved"),
    [
        (lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt, 4),
        (lambda: signal.raise_signal(signal.SIGTERM), KeyboardInterrupt, 4),
        (kill, Killed, 2),
    ],
    ids=["ctrl-c", "sigterm", "kill"],
)
def test_a_resumed_run_equals_an_unbroken_one(unbroken, tmp_path, monkeypatch, event, raised, updates_saved):
    with monkeypatch.context() as patch, pytest.raises(raised):
        before_update(patch, 4, event)
        train(tiny(**STATEFUL), tmp_path, quiet=True)
    assert stored(tmp_path)[1]["count.updates"] == updates_saved
    # TensorBoard reads files in the order of their names, which tell apart only whole seconds.
    next(tmp_path.glob("events.*")).rename(tmp_path / "events.out.tfevents.0")

    before_update(monkeypatch, updates_saved, lambda: pytest.fail("repeated a saved update"))
    train(tiny(**STATEFUL), tmp_path, quiet=True)
    assert same_arrays(stored(tmp_path)[1], stored(unbroken)[1])
    assert curve(tmp_path, "train/loss") == curve(unbroken, "train/loss")


def test_a_run_logs_what_researchers_watch(unbroken):
    tags = set(EventAccumulator(str(unbroken)).Reload().Tags()["scalars"])
    assert {f"train/{name}" for name in ("policy_loss", "value_loss", "entropy", "kl")} <= tags
    assert {"speed/samples_per_second", "win_rate/greedy", "pick_rate/king"} <= tags


def test_the_files_hold_the_final_weights_and_say_how_they_were_made(tmp_path):
    trainer = train(tiny(), tmp_path, quiet=True)
    model = make_agent("ppo", checkpoint=tmp_path).model
    assert same_arrays(weights_of(model.network), weights_of(trainer.model.network))
    for origin in (model.origin, stored(tmp_path)[0]):
        assert origin["config"] == tiny(default_model="v2").model_dump(mode="json")
        assert origin["env_version"] == ENV_VERSION
        assert origin["samples"] == trainer.samples
        assert "commit" in origin


@pytest.mark.parametrize("damage", ["lost", "cut short", "older"])
def test_a_finished_run_trains_no_more_but_makes_its_model_good(tmp_path, monkeypatch, damage):
    train(tiny(keep_every=500), tmp_path, quiet=True)
    path = tmp_path / "model.safetensors"
    whole, older = path.read_bytes(), min((tmp_path / "models").iterdir(), key=lambda each: int(each.stem))
    weights = weights_of(make_agent(tmp_path).model.network)
    path.write_bytes(older.read_bytes() if damage == "older" else whole[:100])
    if damage == "lost":
        path.unlink()
    monkeypatch.delattr(Trainer, "update")
    train(tiny(threads=2, evaluation={"opponents": []}), tmp_path, quiet=True)
    assert same_arrays(weights_of(make_agent(tmp_path).model.network), weights)


def test_a_model_whose_checkpoint_was_deleted_is_never_replaced(tmp_path):
    train(tiny(samples=256), tmp_path, quiet=True)
    model = (tmp_path / "model.safetensors").read_bytes()
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(UserError, match=r"checkpoint\.safetensors is missing.*start_from"):
        train(tiny(), tmp_path, quiet=True)
    assert (tmp_path / "model.safetensors").read_bytes() == model


def test_the_evaluations_outlast_the_loss_of_the_tensorboard_file(unbroken, tmp_path):
    folder = shutil.copytree(unbroken, tmp_path / "run", ignore=shutil.ignore_patterns("events.*"))
    assert read_curves(folder) == {"win_rate/greedy": curve(unbroken, "win_rate/greedy")}


def test_a_non_finite_loss_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    before_update(monkeypatch, 3, lambda: monkeypatch.setattr(PPO, "rewards", lambda _, each: each.values + np.nan))
    with pytest.raises(
        DivergedError, match=r"stopped being finite in update 3\. The checkpoint at \d+ samples is kept"
    ):
        train(tiny(), tmp_path, quiet=True)
    header, state = stored(tmp_path)
    assert state["count.updates"] == 2
    model = make_agent("ppo", checkpoint=tmp_path).model
    assert model.origin["samples"] == header["samples"]
    assert same_arrays(weights_of(model.network), section(state, "learner.weights.network"))


def test_a_damaged_checkpoint_is_reported_and_left_alone(tmp_path):
    train(tiny(), tmp_path, quiet=True)
    path = tmp_path / "checkpoint.safetensors"
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:-1] + bytes([whole[-1] ^ 1])):
        path.write_bytes(damaged)
        with pytest.raises(UserError, match=r"checkpoint\.safetensors is damaged.*good copy"):
            train(tiny(), tmp_path, quiet=True)
        assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"env_version": 999}, "version 999 of the environment"),
        ({"version": 3}, "reads up to version 2"),
        ({"config": tiny(seed=9, clip=0.1).model_dump(mode="json")}, "another config: it differs in seed, clip"),
    ],
)
def test_a_mismatched_checkpoint_is_refused(tmp_path, changes, message):
    train(tiny(), tmp_path, quiet=True)
    header, state = stored(tmp_path)
    CHECKPOINT_FORMAT.write(tmp_path / "checkpoint.safetensors", header | changes, state)
    with pytest.raises(UserError, match=message):
        train(tiny(), tmp_path, quiet=True)


def test_another_config_cannot_take_over_a_folder(unbroken):
    with pytest.raises(UserError, match="seed is 0 there and 1 here"):
        train(tiny(**STATEFUL, seed=1), unbroken, quiet=True)


@pytest.mark.parametrize("sample", ["checkpoint_v1.safetensors", "checkpoint_v2.safetensors"])
def test_a_stored_checkpoint_still_opens(sample):
    header, state = CHECKPOINT_FORMAT.read(SAMPLES / sample)
    trainer = Trainer(TrainConfig.model_validate(header["config"]))
    trainer.restore(state)
    assert same_arrays(section(trainer.snapshot(), "learner"), section(state, "learner"))
    assert trainer.update()["train/entropy"] > 0
    assert trainer.updates == 2


def test_a_run_of_the_second_release_resumes_with_its_weights_optimiser_critic_and_league(tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES / "training_league_v1", tmp_path / "run")
    (header, state), update, found = stored(folder), Trainer.update, []
    monkeypatch.setattr(Trainer, "update", lambda trainer: found.append(trainer.snapshot()) or update(trainer))
    assert train(TrainConfig.model_validate(header["config"]), folder, quiet=True).finished
    assert found[0]["count.samples"] == header["samples"] > 0
    for part in ("learner.weights", "learner.adam", "league"):
        assert section(state, part) and same_arrays(section(found[0], part), section(state, part))
