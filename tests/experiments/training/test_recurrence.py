import copy
from collections import Counter

import numpy as np
import pytest

from citadels_agents import make_agent
from citadels_agents.base import acts_in_batches
from citadels_agents.networks.model import Model
from citadels_agents.networks.spaces import Spaces
from citadels_agents.ppo import PPOAgent
from citadels_agents.seats import Seat
from citadels_env import Game
from citadels_experiments.tournament import run_tournament
from citadels_experiments.training import Collector, Policy, Seating, Trainer, train
from citadels_experiments.training.sequences import Sequences
from tests.experiments.training.own_networks import Glimpse, Tally
from tests.experiments.training.tiny import tiny

OWN = "tests.experiments.training.own_networks"
SHORT = {"players": 2, "max_rounds": 2}


def share_recalled(bot):
    """How often the bot gathers gold if it picked first in that round, and cards if not."""
    right, rng = [], np.random.default_rng(0)
    for seed in range(10):
        game = Game(seed=seed, **SHORT)
        seats = [Seat(copy.deepcopy(bot), number, game.options) for number in range(2)]
        while not game.is_over:
            view, action = game.view(game.actor), seats[game.actor].act(game, rng)
            if str(action).startswith("gather"):
                picked_first = view.observation("compact")[bot.model.network.cue]
                right.append((str(action) == "gather gold") == picked_first)
            game.step(action)
    return np.mean(right)


@pytest.mark.parametrize(("recalls", "lowest", "highest"), [(True, 0.95, 1), (False, 0.3, 0.7)])
def test_only_a_network_that_recalls_learns_a_task_that_needs_memory(recalls, lowest, highest, tmp_path):
    network, loss = {"type": f"{OWN}:Glimpse", "recalls": recalls}, f"{OWN}:gold_after_a_first_pick"
    trainer = Trainer(tiny(network=network, loss=loss, game=SHORT, samples=15_000, learning_rate=0.05))
    while not trainer.finished:
        trainer.update()
    trainer.model.save(tmp_path / "model.safetensors")
    assert lowest <= share_recalled(make_agent(tmp_path, network=Glimpse, temperature=0)) <= highest


def test_in_training_a_memory_follows_one_seat_through_one_game():
    learner, rival = (Policy(Tally(Spaces.current())) for _ in range(2))
    collector = Collector([Seating(SHORT), Seating({"players": 5, "max_rounds": 1}, {1: rival, 3: rival})])
    rollout, choices = collector.collect(learner, 500, np.random.default_rng(0)), Counter()
    for game, seat, (memory,) in zip(rollout.games, rollout.seats, rollout.memories, strict=True):
        assert memory == choices[game, seat]
        choices[game, seat] += 1
    assert len(choices) > 20
    sequences = Sequences.of(rollout, longest=4)
    for samples in np.split(sequences.samples, sequences.starts[1:]):
        assert len(set(zip(rollout.games[samples], rollout.seats[samples], strict=True))) == 1
        assert np.diff(rollout.memories[samples, 0]).tolist() == [1] * (len(samples) - 1)


def test_in_play_a_memory_moves_once_for_each_choice_and_ends_with_the_game(tmp_path, monkeypatch):
    Model.create(Spaces.current(), Tally).save(tmp_path / "model.safetensors")
    recalled, forward, rng = [], Tally.forward, np.random.default_rng(0)
    monkeypatch.setattr(Tally, "forward", lambda *given: recalled.append(given[2].item()) or forward(*given))
    bot = make_agent(tmp_path, network=Tally)
    bots = [bot, copy.deepcopy(bot)]
    assert not acts_in_batches(bot)
    for seed in range(2):
        game, choices = Game(seed=seed, **SHORT), [0, 0]
        seats = [Seat(bots[number], number, game.options) for number in range(2)]
        while not game.is_over:
            recalled.clear()
            action, _ = seats[game.actor].choose(game, rng)
            if len(game.legal_actions()) > 1:
                assert set(recalled) == {choices[game.actor]}
                choices[game.actor] += 1
            game.step(action)


def test_a_recurrent_run_is_a_bot_for_tournaments_and_searches(tmp_path):
    run = str(tmp_path / "run")
    train(tiny(network="gru", game=SHORT, samples=256), run, quiet=True)
    agents = {"alone": run, "searching": {"type": "champion", "checkpoint": run, "simulations": 4}}
    results = run_tournament({"games": 2, "game": SHORT, "agents": agents}, tmp_path / "games")
    assert [(bot["seats"], bot["forfeits"]) for bot in results.summary["agents"].values()] == [(2, 0)] * 2

    with pytest.raises(ValueError, match="must extend RecurrentAgent"):
        type("Mine", (PPOAgent,), {})(run)
