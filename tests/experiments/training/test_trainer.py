import math

import numpy as np
import pytest
import torch

from citadels_agents import make_agent
from citadels_agents.networks.model import weights_of
from citadels_experiments.training import Policy, Trainer
from citadels_experiments.training.league import split_rows
from citadels_experiments.training.learner import Batch, Learner
from citadels_experiments.training.processes import Processes, choose_device
from citadels_experiments.training.snapshots import section
from tests.agents.networks.models import model_with_logits
from tests.experiments.training.tiny import same_arrays, tiny


def finish(trainer):
    measures = []
    while not trainer.finished:
        measures.append(trainer.update())
    return measures


def test_the_loss_matches_a_hand_computed_case():
    """Two even choices, and one padded entry. The ratios are 2 and 1/2 + 1/8, and clipping binds only the first."""
    model = model_with_logits({})
    torch.nn.init.zeros_(model.network.value.weight)
    batch = Batch(
        observations=torch.zeros(2, model.spaces.size),
        states=torch.zeros(2, 0),
        choices=(torch.tensor([[3, 5, 0]] * 2), torch.tensor([[False, False, True]] * 2), torch.tensor([0, 1])),
        log_probs=torch.tensor([0.25, 0.8]).log(),
        advantages=torch.tensor([1.0, 2.0]),
        returns=torch.tensor([1.0, -3.0]),
    )
    learner = Learner(Policy(model.network), None, tiny(clip=0.2, value_weight=0.5), Processes(torch.device("cpu")))
    loss, measures = learner.loss(batch, entropy_weight=0.1, imitate=False)
    assert loss.item() == pytest.approx(-(1.2 * 1 + 0.625 * 2) / 2 + 0.5 * (1 + 9) / 2 - 0.1 * math.log(2))
    assert measures["kl"].item() == pytest.approx((1 - math.log(2) - 0.375 - math.log(0.625)) / 2)


def test_a_short_run_learns_to_beat_random_bots():
    settings = {"samples": 40_000, "envs": 64, "rollout": 2048, "minibatch": 512, "score_bonus": 0.1}
    trainer = Trainer(tiny(**settings, learning_rate=0.01, game={"max_rounds": 4}))
    finish(trainer)
    assert trainer.evaluate(make_agent("random"), 400).ci_low > 0.35


def test_a_warm_start_imitates_its_teacher_and_then_hands_over_to_ppo():
    warm_start = {"teacher": "greedy", "samples": 3000}
    measures = finish(Trainer(tiny(samples=3500, warm_start=warm_start, learning_rate=0.01, epochs=4)))
    imitation = [each["train/imitation_loss"] for each in measures if "train/imitation_loss" in each]
    assert imitation[-1] < 0.7 * imitation[0]
    assert "train/policy_loss" in measures[-1]


def test_the_seed_alone_decides_a_run():
    def weights(seed):
        torch.rand(1)  # the caller's stream is somewhere else each time
        trainer = Trainer(tiny(seed=seed, samples=300))
        finish(trainer)
        return weights_of(trainer.model.network)

    assert same_arrays(weights(1), weights(1))
    assert not same_arrays(weights(1), weights(2))


@pytest.mark.parametrize("network", ["mlp", "shared"])
def test_one_run_mixes_casts_table_sizes_and_opponents(network):
    tables = [{"players": 2}, {"players": 8, "cast": "random", "uniques": "random"}]
    config = tiny(encoding="universal", tables=tables, league={"self": 1, "past": 1, "random": 1}, network=network)
    trainer = Trainer(config)
    games = trainer.collector.games
    assert sorted(zip(games.players, games.learns.sum(axis=1), strict=True)) == sorted(
        [(2, 2), (8, 8)] * 2 + [(2, 1), (8, 1)] * 4
    )
    tags = set().union(*finish(trainer))
    assert {"league_win_rate/past", "league_win_rate/random", "pick_rate/king", "pick_rate/witch"} <= tags


def test_the_league_keeps_the_latest_snapshots():
    trainer = Trainer(tiny(league={"past": 1}, snapshots={"every": 1, "keep": 2}))
    history = []
    for _ in range(3):
        trainer.update()
        history.append(weights_of(trainer.model.network))
    pool = section(trainer.snapshot(), "league")
    assert same_arrays(section(pool, "0"), history[1])
    assert same_arrays(section(pool, "1"), history[2])
    assert not section(pool, "2")


def test_rows_are_split_in_proportion():
    assert split_rows({"self": 0.5, "past": 0.3, "greedy": 0.2}, 11) == {"self": 6, "past": 3, "greedy": 2}


def test_schedules_move_with_the_share_of_samples_done():
    trainer = Trainer(tiny(entropy={"start": 0.1, "end": 0}, learning_rate=0.003))
    assert trainer.update()["schedule/entropy"] == 0.1
    done = trainer.samples / 1000
    measures = trainer.update()
    assert measures["schedule/entropy"] == pytest.approx(0.1 * (1 - done))
    assert measures["schedule/learning_rate"] == 0.003


def test_a_snapshot_of_another_number_of_processes_goes_on_with_fresh_games():
    first, second = Trainer(tiny()), Trainer(tiny())
    first.update()
    assert not second.restore(first.snapshot() | {"count.processes": np.array(2)})
    assert second.samples == first.samples
    assert same_arrays(weights_of(second.model.network), weights_of(first.model.network))
    assert len(second.collector.snapshot()["held.actions"]) == 0


@pytest.mark.parametrize(
    ("gpus", "mps", "name", "expected"),
    [(2, True, "auto", "cuda:1"), (2, True, "cuda:0", "cuda:0"), (0, True, "auto", "mps"), (0, False, "auto", "cpu")],
)
def test_auto_prefers_cuda_then_mps_and_each_process_takes_its_own_gpu(monkeypatch, gpus, mps, name, expected):
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device(name) == torch.device(expected)
