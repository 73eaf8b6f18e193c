"""Runs that go on: kept models, extended runs, and runs that start from another's network."""

import sys

import pytest
import torch
from torch import nn

from citadels_agents import make_agent
from citadels_agents.networks.dense import MLP
from citadels_agents.networks.model import Model, weights_of
from citadels_env import BatchEnv, Game
from citadels_experiments.config_files import load_config
from citadels_experiments.errors import UserError
from citadels_experiments.training import TrainConfig, Trainer, train
from tests.experiments.training.tiny import curve, same_arrays, tiny

NO_TESTS = {"opponents": []}


class WithHead(MLP):
    def __init__(self, spaces, hidden):
        super().__init__(spaces, hidden)
        self.extra = nn.Linear(hidden[-1], 3)


def weights(holder):
    return weights_of(holder.model.network)


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "earlier"
    train(tiny(samples=256, seed=5, evaluation=NO_TESTS), folder, quiet=True)
    return folder


def test_models_are_kept_along_the_way(tmp_path):
    train(tiny(keep_every=500, evaluation=NO_TESTS), tmp_path, quiet=True)
    trainer, expected = Trainer(tiny()), {}
    while not trainer.finished:
        trainer.update()
        if trainer.samples // 500 > len(expected):
            expected[trainer.samples] = weights(trainer)
    assert {path.name for path in (tmp_path / "models").iterdir()} == {f"{n}.safetensors" for n in expected}
    for samples, then in expected.items():
        kept = make_agent(tmp_path / "models" / f"{samples}.safetensors")
        assert kept.model.origin["samples"] == samples
        assert same_arrays(weights(kept), then)


def test_an_extended_run_with_constant_schedules_is_the_longer_run(tmp_path):
    settings = {"learning_rate": 0.002, "entropy": 0.01, "evaluation": NO_TESTS}
    train(tiny(samples=500, **settings), tmp_path / "extended", quiet=True)
    extended, whole = (train(tiny(**settings), tmp_path / name, quiet=True) for name in ("extended", "whole"))
    assert same_arrays(extended.snapshot(), whole.snapshot())
    with pytest.raises(UserError, match="may be raised, but not lowered"):
        train(tiny(samples=500, **settings), tmp_path / "extended", quiet=True)


def test_an_extended_run_takes_up_the_schedules_of_its_new_length(tmp_path):
    done = train(tiny(samples=256, evaluation=NO_TESTS), tmp_path, quiet=True).samples
    next(tmp_path.glob("events.*")).rename(tmp_path / "events.out.tfevents.0")
    train(tiny(samples=2 * done, evaluation=NO_TESTS), tmp_path, quiet=True)
    assert [rate for _, rate in curve(tmp_path, "schedule/learning_rate")[:2]] == pytest.approx([0.002, 0.001])


@pytest.mark.parametrize("bot", ["v0", "ppo", "champion", "ppo,checkpoint=v0", {"type": "ppo", "checkpoint": "v0"}])
def test_a_shipped_network_brings_its_shape_and_encoding(bot):
    shipped, trainer = make_agent("v0" if "v0" in str(bot) else "ppo"), Trainer(tiny(start_from=bot))
    assert trainer.config.encoding == shipped.spaces.encoding
    assert trainer.config.network.model_dump() == {"type": shipped.model.name, **shipped.model.settings}
    seen = BatchEnv(12, encoding=shipped.spaces.encoding).reset()
    with torch.no_grad():
        logits = trainer.model.network(torch.from_numpy(seen.observation))[0]
    played = logits.masked_fill(torch.from_numpy(seen.action_mask == 0), -torch.inf).softmax(dim=1)
    assert played.numpy() == pytest.approx(shipped.probabilities(seen.observation, seen.action_mask), abs=1e-4)


@pytest.mark.parametrize("bot", ["earlier", "earlier/model.safetensors", "earlier,temperature=0", "{type: earlier}"])
def test_an_earlier_run_is_found_beside_the_config(earlier, bot):
    (earlier.parent / "next.yaml").write_text(f"start_from: {bot}\nenvs: 2\ndevice: cpu")
    trainer = Trainer(load_config(earlier.parent / "next.yaml", TrainConfig))
    assert same_arrays(weights(trainer), weights(make_agent(earlier)))


def test_a_subclass_takes_the_earlier_weights_and_adds_its_own(earlier, tmp_path):
    own = f"{__name__}:WithHead"
    first = train(tiny(start_from=earlier, network=own, samples=1, learning_rate=0), tmp_path, quiet=True)
    inherited = {name: array for name, array in weights(first).items() if not name.startswith("extra.")}
    assert same_arrays(inherited, weights(make_agent(earlier)))
    for keys in ({"start_from": tmp_path, "network": own}, {"start_from": {"type": tmp_path, "network": own}}):
        assert same_arrays(weights(Trainer(tiny(**keys))), weights(first))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start_from": "heuristic"}, "start_from: the bot 'heuristic' has no network"),
        ({"start_from": "runs/lost"}, "start_from: there is no model file at runs/lost"),
        ({"game": {"players": 5}}, "describes one table, so `game` must be .*'players': 4"),
        ({"tables": [{}, {"players": 5}]}, "mixing tables needs"),
        ({"network": {"type": f"{__name__}:WithHead", "hidden": [8]}}, "do not fit the network"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(earlier, changes, message):
    with pytest.raises(UserError, match=message):
        Trainer(tiny(**{"start_from": earlier} | changes))


def test_a_run_is_bound_to_the_model_that_it_started_from(earlier, tmp_path):
    model, path = Model.load(earlier / "model.safetensors"), tmp_path / "start.safetensors"
    model.save(path)
    train(tiny(start_from=path, samples=1, evaluation=NO_TESTS), tmp_path / "run", quiet=True)
    nn.init.zeros_(model.network.value.weight)
    model.save(path)
    with pytest.raises(UserError, match="from before the checkpoint of 'start_from' changed"):
        train(tiny(start_from=path), tmp_path / "run", quiet=True)


@pytest.mark.parametrize("edited", ["own_network.py", "own_widths.py"])
def test_a_run_is_bound_to_the_code_of_its_network(tmp_path, monkeypatch, edited):
    (tmp_path / "own_widths.py").write_text("HIDDEN = [4]\n")
    (tmp_path / "own_network.py").write_text(
        "from citadels_agents.networks.dense import MLP\nfrom own_widths import HIDDEN\n"
        "class Net(MLP):\n    def __init__(self, spaces): super().__init__(spaces, HIDDEN)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("own_network", "own_widths"):
        sys.modules.pop(name, None)
    train(tiny(network="own_network:Net", samples=1, evaluation=NO_TESTS), tmp_path / "run", quiet=True)
    with (tmp_path / edited).open("a") as file:
        file.write("OTHER = 1\n")
    with pytest.raises(UserError, match=f"{edited} changed"):
        train(tiny(network="own_network:Net"), tmp_path / "run", quiet=True)


def test_mcts_teaches_and_opposes_when_the_config_allows_it():
    keys = {"agents": {"it": "mcts,simulations=2"}, "league": {"it": 1}, "warm_start": {"teacher": "it", "samples": 9}}
    with pytest.raises(ValueError, match="`allow_mcts: true` lets it in"):
        tiny(**keys)
    measures = Trainer(tiny(**keys, allow_mcts=True, envs=2, rollout=40, minibatch=40)).update()
    assert {"train/imitation_loss", "league_win_rate/it"} <= measures.keys()


def test_a_sparse_network_can_go_on_in_a_later_encoding_and_at_first_plays_as_it_did(tmp_path):
    trainer = Trainer(tiny(start_from={"type": "ppo", "checkpoint": "v1"}, encoding="sparse_v2"))
    trainer.model.save(tmp_path / "model.safetensors")
    assert (
        trainer.config.encoding
        == Trainer(tiny(start_from=str(tmp_path), encoding="sparse")).config.encoding
        == "sparse_v2"
    )
    view = Game(0, crown=0).view(0)
    assert make_agent(tmp_path).policy(view) == pytest.approx(make_agent("ppo", checkpoint="v1").policy(view), abs=1e-5)
