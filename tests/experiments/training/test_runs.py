import signal

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from citadels_agents import make_agent
from citadels_agents.networks.model import weights_of
from citadels_env import ENV_VERSION
from citadels_experiments.errors import UserError
from citadels_experiments.training import Trainer, train
from citadels_experiments.training.learner import Learner
from citadels_experiments.training.runner.checkpoints import CHECKPOINT_FORMAT
from citadels_experiments.training.snapshots import section
from citadels_experiments.training.trainer import DivergedError
from tests.experiments.training.interruptions import Killed, before_update, kill, stored
from tests.experiments.training.tiny import curve, same_arrays, tiny
from tests.project import SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore:.*other logits while it learns")  # because of the dropout below

# Every kind of state at once: a league with snapshots, a critic, and a network that uses torch's random stream.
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
        assert origin["config"] == tiny(default_model="v1").model_dump(mode="json")
        assert origin["env_version"] == ENV_VERSION
        assert origin["samples"] == trainer.samples
        assert "commit" in origin


def test_a_finished_run_trains_no_more_but_replaces_a_lost_model(tmp_path, monkeypatch):
    train(tiny(), tmp_path, quiet=True)
    weights = weights_of(make_agent("ppo", checkpoint=tmp_path).model.network)
    (tmp_path / "model.safetensors").unlink()
    monkeypatch.delattr(Trainer, "update")
    train(tiny(threads=2, evaluation={"opponents": []}), tmp_path, quiet=True)
    assert same_arrays(weights_of(make_agent("ppo", checkpoint=tmp_path).model.network), weights)


def test_a_non_finite_loss_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path, monkeypatch):
    loss = Learner.loss

    def poisoned(learner, batch, *arguments):
        return loss(learner, batch._replace(returns=batch.returns * torch.inf), *arguments)

    before_update(monkeypatch, 3, lambda: monkeypatch.setattr(Learner, "loss", poisoned))
    with pytest.raises(
        DivergedError, match=r"stopped being finite in update 3\. The checkpoint at 5\d\d samples is kept"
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
        with pytest.raises(UserError, match=r"checkpoint\.safetensors is damaged.*delete it"):
            train(tiny(), tmp_path, quiet=True)
        assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"env_version": 999}, "version 999 of the environment"),
        ({"version": 2}, "reads up to version 1"),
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


def test_the_version_1_sample_still_opens():
    header, state = CHECKPOINT_FORMAT.read(SAMPLES / "checkpoint_v1.safetensors")
    trainer = Trainer(type(tiny()).model_validate(header["config"]))
    trainer.restore(state)
    assert trainer.update()["train/entropy"] > 0
    assert trainer.updates == 2
