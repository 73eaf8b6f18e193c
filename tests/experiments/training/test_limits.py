"""Sizes past a limit are refused, and a request to stop does not wait for slow work."""

import signal
import threading
import time

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_env.common import memory
from citadels_experiments.training import Collector, Policy, Seating, Trainer, train
from citadels_experiments.training.runner import run
from tests.agents.networks.models import random_model
from tests.experiments import command_line
from tests.experiments.training.interruptions import before_update, stored
from tests.experiments.training.tiny import curve, same_arrays, tiny


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("rollout=1e9", "rollout: should be less than or equal to 50"),
        ("envs=1e9", "envs: should be less than or equal to 200"),
        ("evaluation.games=1e12", "evaluation.games: should be less than or equal to 10"),
        ("network.hidden=[1000000000]", "network.hidden is past the limit of 64 layers of 16,384"),
        ("rollout=40_000_000", "with rollout=40,000,000, the run"),
        ("network.hidden=[16000,16000]", "with network.hidden=[16000, 16000], the run"),
        ("privileged_critic=[16000,16000]", "with privileged_critic=[16000, 16000], the run"),
    ],
)
def test_a_size_past_its_limit_or_the_memory_is_refused_by_its_key(override, message, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 4 * 2**30)
    result = command_line.run(capsys, "train", "ppo_quick", "--out", tmp_path / "run", "--set", override)
    assert result.status == 2
    assert message in result.err
    assert not (tmp_path / "run").exists()


def test_too_many_games_for_a_best_response_are_refused_before_it_is_trained(tmp_path, capsys):
    result = command_line.run(capsys, "exploit", "greedy", "--out", tmp_path / "run", "--games", 10**12)
    assert (result.status, "from 1 to 10,000,000" in result.err) == (2, True)
    assert not (tmp_path / "run").exists()


def stop_and_hang(*_):
    signal.raise_signal(signal.SIGTERM)
    for _ in range(6000):
        time.sleep(0.01)
    pytest.fail("the run waited")


def test_a_stop_during_an_evaluation_saves_first_and_the_evaluation_is_made_up(tmp_path, monkeypatch):
    config = tiny(evaluation={"games": 4, "every": 256}, checkpoint_every=10_000)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "evaluate", stop_and_hang)
        train(config, tmp_path, quiet=True)
    header, state = stored(tmp_path)
    assert state["count.updates"] == 1
    train(config, tmp_path, quiet=True)
    assert curve(tmp_path, "win_rate/greedy")[0][0] == header["samples"]


def test_a_slow_update_is_given_up_and_repeated(tmp_path, monkeypatch):
    train(tiny(), tmp_path / "unbroken", quiet=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "GRACE_SECONDS", 0.001)
        before_update(patch, 3, stop_and_hang)
        train(tiny(checkpoint_every=10_000), tmp_path / "stopped", quiet=True)
    assert stored(tmp_path / "stopped")[1]["count.updates"] == 2
    train(tiny(), tmp_path / "stopped", quiet=True)
    assert same_arrays(stored(tmp_path / "stopped")[1], stored(tmp_path / "unbroken")[1])


def test_ctrl_c_does_not_wait_for_the_compiled_games_of_a_rollout():
    seatings = Seating.against(make_agent("heuristic"), [{"players": 8}], 8)
    collector, policy = Collector(seatings, encoding="sparse"), Policy(random_model(network="sparse").network)
    collector.collect(policy, 1, np.random.default_rng(0))
    deals, make = [], collector._deals
    collector._deals = lambda *given: deals.append(make(*given)) or deals[-1]

    def interrupt_after_a_game():
        while not (deals and deals[0].endings["reward"][0].any()):
            time.sleep(0.001)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt_after_a_game, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        collector.collect(policy, 500_000, np.random.default_rng(0))
    assert deals[0].endings["reward"].any(axis=1).sum() < 5000  # of over 10,000
