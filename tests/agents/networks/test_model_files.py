import os
import sys

import numpy as np
import pytest
import safetensors.numpy
import torch

from citadels_agents import make_agent
from citadels_agents.networks.model import MODEL_FORMAT, NETWORKS, Model
from citadels_agents.networks.outputs import run_network
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.tensor_files import TensorFileError, TensorFormat
from citadels_env import ENV_VERSION, Game
from tests.agents.networks.models import Linear, random_model
from tests.project import SAMPLES


@pytest.fixture
def path(tmp_path):
    random_model().save(tmp_path / "model.safetensors", note="first")
    return tmp_path / "model.safetensors"


def rewrite(path, **changes):
    header, weights = MODEL_FORMAT.read(path)
    MODEL_FORMAT.write(path, header | changes, weights)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_loaded_model_computes_what_the_saved_one_did(path, network):
    model = random_model(network=network)
    model.save(path, note="second")
    loaded = Model.load(path)
    inputs = torch.rand(3, model.spaces.size) * (model.spaces.numbers if model.spaces.is_sparse else 1)
    ours, theirs = (run_network(each.network, inputs, None)[:2] for each in (loaded, model))
    assert all(map(torch.equal, ours, theirs))
    assert loaded.spaces == model.spaces
    assert loaded.origin == {"env_version": ENV_VERSION, "note": "second"}


def test_the_version_1_sample_still_plays():
    """The sample's only logit above 0 is that of `pick king`, at ln 3."""
    game = Game.from_position({"players": [{}, {}, {}, {}], "face_up": ["thief", "bishop"], "face_down": "warlord"})
    policy = make_agent("ppo", checkpoint=SAMPLES / "model_v1.safetensors").policy(game.view(game.actor))
    assert len(policy) == 5
    assert policy["pick king"] == pytest.approx(3 / 7)


def test_loading_never_imports_the_class_that_a_file_names(path, tmp_path, monkeypatch):
    (tmp_path / "unwanted_network.py").write_text("class Net: ...")
    monkeypatch.syspath_prepend(tmp_path)
    rewrite(path, network="unwanted_network:Net")
    with pytest.raises(TensorFileError, match="never imports code"):
        make_agent("ppo", checkpoint=path)
    assert "unwanted_network" not in sys.modules


@pytest.mark.parametrize("network", [Linear, "tests.agents.networks.models:Linear"])
def test_a_users_own_network_loads_when_they_name_it(path, network):
    Model.create(Spaces.current(), Linear, dropout=0.5).save(path)
    loaded = make_agent("ppo", checkpoint=path, network=network).model.network
    assert isinstance(loaded, Linear)
    assert not loaded.training


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-100],
        lambda content: content[:-100] + bytes([content[-100] ^ 1]) + content[-99:],
        lambda content: content.replace(b"pick king", b"pick kong"),
        lambda content: b"PK\x03\x04 a zip archive, as torch.save writes",
    ],
    ids=["empty", "cut short", "changed weight", "changed header", "other format"],
)
def test_a_damaged_file_is_refused(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(TensorFileError, match=r"model\.safetensors is damaged"):
        Model.load(path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "has version 2, but this release reads up to version 1"),
        ({"kind": "checkpoint"}, "holds a 'checkpoint', not a 'model'"),
        ({"settings": {"hidden": [17]}}, "does not fit its network"),
        ({"settings": {"hidden": [16_000] * 60}}, "needs more than the 23,289 weights that are stored"),
        ({"settings": {"hidden": [10**9]}}, "past the limit of 64 layers of 16,384 units"),
        ({"settings": {"depth": 3}}, "does not fit its network"),
        ({"spaces": None}, "faulty header"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(TensorFileError, match=message):
        Model.load(path)


def test_another_programs_safetensors_file_is_refused(path):
    safetensors.numpy.save_file({"weight": np.zeros(3)}, path)
    with pytest.raises(TensorFileError, match="not a Citadels model"):
        Model.load(path)


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    def fail(descriptor):
        raise OSError("disk full")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="disk full"):
        TensorFormat("model", 1).write(path, {}, {"weight": np.zeros(3)})
    assert Model.load(path).origin["note"] == "first"
    assert list(path.parent.iterdir()) == [path]


def test_what_is_saved_under_the_home_folder_loads_by_the_same_path(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Model.create(Spaces.current(), hidden=[4]).save("~/model.safetensors")
    assert Model.load("~/model.safetensors").settings == {"hidden": [4]}
    assert [path.name for path in tmp_path.iterdir()] == ["model.safetensors"]
