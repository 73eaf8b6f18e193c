import copy
import threading

import pytest
import torch

from citadels_agents import make_agent
from citadels_agents.networks.model import weights_of
from citadels_experiments.errors import UserError
from citadels_experiments.training import Trainer, first_model
from citadels_experiments.training.first_model import device_for
from citadels_experiments.training.league import split_rows
from citadels_experiments.training.learner import Learner
from citadels_experiments.training.processes import can_use_nccl, choose_device
from citadels_experiments.training.snapshots import section
from tests.experiments.training.tiny import SPARSE, same_arrays, tiny


def finish(trainer):
    measures = []
    while not trainer.finished:
        measures.append(trainer.update())
    return measures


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
    games = trainer.collector.plan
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


def test_with_overlap_a_rollout_is_played_by_the_weights_of_one_update_earlier(monkeypatch):
    trainer, learn = Trainer(tiny(**SPARSE, overlap=True, learning_rate=0.02, threads=2)), Learner.learn
    rollouts, networks, threads = [], [], set()

    def watched(learner, rollout, *others):
        rollouts.append(rollout)
        networks.append(copy.deepcopy(trainer.model.network))
        return learn(learner, rollout, *others)

    collect = trainer.collector.collect
    trainer.collector.collect = lambda *given, **named: threads.add(threading.get_ident()) or collect(*given, **named)
    monkeypatch.setattr(Learner, "learn", watched)
    for _ in range(3):
        trainer.update()
    errors = [abs(rollouts[2].rated_by(network)[0] - rollouts[2].log_policy).max() for network in networks]
    assert errors[1] < 0.02 < min(errors[0], errors[2])
    assert len(threads) == 2


def test_a_privileged_critic_reads_the_sparse_encoding_and_learns():
    measures = finish(Trainer(tiny(**SPARSE, privileged_critic=[16], samples=3000, reward="score", learning_rate=0.02)))
    assert measures[-1]["train/critic_loss"] < measures[0]["train/critic_loss"] / 2


@pytest.fixture
def devices(monkeypatch):
    def pretend(gpus, mps):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)

    return pretend


@pytest.mark.parametrize(
    ("gpus", "mps", "name", "expected"),
    [
        (2, True, "auto", ["cuda:0", "cuda:1", "cuda:0"]),
        (1, False, "cuda", ["cuda:0"] * 3),
        (2, True, "cuda:1", ["cuda:1"] * 3),
        (2, True, "cpu", ["cpu"] * 3),
        (0, True, "auto", ["mps"] * 3),
        (0, False, "auto", ["cpu"] * 3),
    ],
)
def test_auto_prefers_cuda_then_mps_and_processes_take_the_gpus_in_turn(devices, gpus, mps, name, expected):
    devices(gpus, mps)
    assert [str(choose_device(name, lambda _: None, rank)) for rank in range(3)] == expected


def test_nccl_is_used_only_if_each_process_has_a_gpu_to_itself():
    first, second = torch.device("cuda:0"), torch.device("cuda:1")
    assert can_use_nccl([("a", first), ("a", second), ("b", first)])
    assert not can_use_nccl([("a", first), ("a", first)])
    assert not can_use_nccl([("a", first), ("b", torch.device("cpu"))])


@pytest.mark.skipif(torch.backends.mps.is_available(), reason="the trial step would work")
def test_a_device_on_which_a_trial_step_fails_is_passed_over_or_refused(devices):
    devices(0, True)
    assert device_for(tiny(**SPARSE, device="auto")) == torch.device("cpu")
    with pytest.raises(UserError, match="cannot learn on mps; use auto or cpu"):
        device_for(tiny(**SPARSE, device="mps"))
    assert first_model._fault_on(tiny(**SPARSE), torch.device("cpu")) is None


def test_a_tables_house_rules_are_laid_over_those_of_the_game():
    cost = {"manor": {"cost": 1}}, {"castle": {"cost": 2}}
    config = tiny(game={"house_rules": {"districts": cost[0]}}, tables=[{"house_rules": {"districts": cost[1]}}])
    assert config.table_options()[0]["house_rules"]["districts"] == cost[0] | cost[1]


def test_a_table_with_a_share_counts_that_many_times():
    config = tiny(encoding="universal", tables=[{"players": 2, "share": 2}, {"players": 5}])
    assert [table["players"] for table in config.table_options()] == [2, 2, 5]


@pytest.mark.parametrize("shares", [[0], [1.5], [True], ["two"], [10**9], [150_000, 150_000]])
def test_a_share_is_a_whole_number_within_the_limit(shares):
    with pytest.raises(ValueError, match="share"):
        tiny(encoding="universal", tables=[{"share": share} for share in shares])
