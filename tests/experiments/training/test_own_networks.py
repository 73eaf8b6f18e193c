"""Whatever `train` accepts can be saved, resumed, loaded and played. The rest is refused at the start."""

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env import Game
from citadels_experiments.errors import UserError
from citadels_experiments.training import Trainer, train
from tests.experiments.training.interruptions import Killed, before_update, kill, stored
from tests.experiments.training.tiny import curve, same_arrays, tiny

OWN = "tests.experiments.training.own_networks"
SPARSE = {"encoding": "sparse", "network": {"type": "sparse", "hidden": [64, 64]}, "advantage_filter": 0.5}


@pytest.mark.parametrize(
    "settings",
    [
        *({"network": f"{OWN}:{name}"} for name in ("ColumnMajor", "Halved", "Tied")),
        {"network": f"{OWN}:Guesser", "loss": {"type": f"{OWN}:guessing", "weight": 1}},
        {"network": {"type": "gru", "hidden": [8], "memory_size": 4}, "league": {"self": 1, "past": 1}},
        SPARSE | {"league": {"self": 1, "past": 1, "greedy": 1}, "snapshots": {"every": 256}},
        SPARSE | {"league": {"self": 1, "past": 1}, "snapshots": {"every": 256}, "overlap": True, "threads": 2},
        SPARSE | {"algorithm": {"type": "mmd", "magnet_rate": 0.1}},
        SPARSE | {"algorithm": {"type": "rnad", "reference_every": 3}},
        {"algorithm": f"{OWN}:Hoarder"},
    ],
    ids=["column-major", "bfloat16", "tied", "own loss", "recurrent", "league", "overlap", "mmd", "rnad", "own"],
)
def test_a_killed_run_resumes_to_the_same_weights_and_its_model_plays(settings, tmp_path, monkeypatch):
    config = tiny(**settings, samples=1500)
    train(config, tmp_path / "unbroken", quiet=True)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        before_update(patch, 3, kill)
        train(config, tmp_path / "killed", quiet=True)
    train(config, tmp_path / "killed", quiet=True)
    assert same_arrays(stored(tmp_path / "killed")[1], stored(tmp_path / "unbroken")[1])

    bot = make_agent(tmp_path / "killed", network=config.network.type if ":" in config.network.type else None)
    game = Game(seed=0)
    assert bot.act(game.view(game.actor), np.random.default_rng(0)) in game.legal_actions()


@pytest.mark.parametrize(
    "settings",
    [
        *({"network": f"{OWN}:{name}"} for name in ("Plain", "Normalised", "Dropping")),
        {"network": "gru"},
        SPARSE,
        SPARSE | {"network": f"{OWN}:OwnValue"},
    ],
)
def test_a_network_that_does_not_move_has_no_sample_clipped(settings):
    trainer = Trainer(tiny(**settings, learning_rate=1e-12, clip=0.01))
    assert [trainer.update()["train/clip_fraction"] for _ in range(2)] == [0, 0]


def test_batch_norm_follows_the_samples_between_rollouts():
    trainer = Trainer(tiny(network=f"{OWN}:Normalised", learning_rate=0))
    trainer.update()
    assert trainer.model.network.norm.running_mean.abs().max() > 0


def test_a_sparse_policy_plays_in_compiled_code_beside_a_value_of_ones_own():
    trainer = Trainer(tiny(**SPARSE | {"network": f"{OWN}:OwnValue"}))
    rollout = trainer.collector.collect(trainer.policy, 50, np.random.default_rng(0))
    assert trainer.collector.is_compiled(trainer.policy)
    assert rollout.values == pytest.approx(np.full(len(rollout), 0.25))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"network": f"{OWN}:Unsaved"}, "cannot be saved and loaded: a loaded copy plays otherwise"),
        ({"network": f"{OWN}:Noisy"}, "any chance must be torch's"),
        ({"network": f"{OWN}:Counting"}, "cannot be saved and loaded"),
        ({"network": f"{OWN}:AlwaysDropping"}, "its logits depend on chance, or on the other samples"),
        ({"network": f"{OWN}:Centring"}, "its logits depend on chance, or on the other samples"),
        ({"loss": f"{OWN}:counting"}, "cannot be resumed.*A loss can keep no state"),
        ({"loss": f"{OWN}:no_number"}, "a loss must return a tensor of one number"),
        ({"loss": {"type": f"{OWN}:guessing", "weight": 1}}, "cannot be trained: 'ranks'"),
        ({"loss": f"{OWN}:missing"}, "cannot import the loss"),
    ],
)
def test_what_would_fail_later_is_refused_before_training(settings, message, tmp_path):
    with pytest.raises(UserError, match=message):
        train(tiny(**settings), tmp_path / "run", quiet=True)
    assert not (tmp_path / "run").exists()


def test_a_users_loss_teaches_an_extra_head_the_secrets_and_is_logged(tmp_path):
    loss = {"type": f"{OWN}:guessing", "weight": 10}
    train(tiny(network=f"{OWN}:Guesser", loss=loss, samples=4000, learning_rate=0.02), tmp_path, quiet=True)
    errors = [error for _, error in curve(tmp_path, "train/guess")]
    # Guessing 1 in 8 for every rank, whatever it sees, would cost 0.377.
    assert errors[0] > 0.377 > errors[-1]
