import gymnasium
import numpy as np
import pytest
import torch
from torch import nn

from citadels_agents import make_agent
from citadels_agents.adapters.export import export_policy
from citadels_env import ACTIONS, Game, observation_layout

SIZE = observation_layout().size


def network(activation=nn.ReLU, size=SIZE):
    inner = nn.Sequential(nn.Linear(16, 8, bias=False), activation(), nn.Dropout())
    return nn.Sequential(nn.Linear(size, 16), activation(), inner, nn.Linear(8, len(ACTIONS)))


@pytest.mark.parametrize("activation", [nn.ReLU, nn.Tanh])
@pytest.mark.parametrize(("encoding", "options"), [("universal", {}), ("compact", {"players": 5})])
def test_the_ppo_agent_plays_the_exported_policy(tmp_path, activation, encoding, options):
    ours, path = network(activation, observation_layout(encoding, **options).size), tmp_path / "new" / "a.safetensors"
    export_policy(ours, path, encoding, **options)
    assert ours.training
    agent, game = make_agent("ppo", checkpoint=path), Game(0, players=5)
    for _ in range(20):
        view = game.view(game.actor)
        expected = ours.eval()(torch.from_numpy(view.observation(encoding)))[view.legal_actions()].softmax(0)
        assert list(agent.policy(view).values()) == pytest.approx(expected.tolist(), abs=1e-5)
        game.step(view.legal_actions()[-1])


def test_a_model_file_can_be_the_opponent(tmp_path):
    export_policy(network(), tmp_path / "model.safetensors")
    ways = tmp_path, str(tmp_path / "model.safetensors"), {"type": "ppo", "checkpoint": tmp_path}
    seen = [gymnasium.make_vec("Citadels-v0", 4, opponents=way).reset(seed=0)[0] for way in ways]
    assert np.array_equal(seen[0], seen[1])
    assert np.array_equal(seen[0], seen[2])


class TianshouStyle(nn.Module):
    """As Tianshou's `Net` and `DiscreteActor` (versions 0.5 to 2.1) compute."""

    def __init__(self, softmax, dueling):
        super().__init__()
        self.softmax, self.use_dueling = softmax, dueling
        self.model, self.Q = nn.Sequential(nn.Linear(SIZE, 16), nn.ReLU()), nn.Linear(16, len(ACTIONS))
        self.V = nn.Linear(16, 1) if dueling else None

    def forward(self, obs, state=None, info=None):
        features = self.model(obs)
        logits = self.Q(features)
        if self.use_dueling:
            logits = logits - logits.mean(dim=1, keepdim=True) + self.V(features)
        return logits.softmax(dim=-1) if self.softmax else logits, state


@pytest.mark.parametrize(("softmax", "dueling"), [(False, False), (True, False), (False, True)])
def test_a_network_that_returns_a_state_or_probabilities_as_tianshous_do_plays_its_policy(tmp_path, softmax, dueling):
    theirs, game = TianshouStyle(softmax, dueling), Game(0)
    export_policy(theirs, tmp_path / "model.safetensors")
    view = game.view(game.actor)
    output = theirs(torch.from_numpy(view.observation())[None])[0][0, view.legal_actions()]
    expected = output / output.sum() if softmax else output.softmax(0)
    assert list(make_agent(tmp_path).policy(view).values()) == pytest.approx(expected.tolist(), abs=1e-5)


class Masking(nn.Sequential):
    def forward(self, batch):
        return super().forward(batch.obs).masked_fill(~batch.mask, -1e9)


class Scaled(nn.Sequential):
    def forward(self, observation):
        return super().forward(observation * 2 - 1)


@pytest.mark.parametrize(
    ("unfit", "message"),
    [
        (network(nn.GELU), "cannot export the layers Linear, GELU"),
        (nn.Linear(SIZE, len(ACTIONS)), "two or more Linear"),
        (network().append(nn.ReLU()), "cannot export the layers"),
        (network(size=50), "Pass the encoding"),
        (Scaled(*network()), "not that of its layers"),
        (nn.Sequential(*network()[:2], nn.Softmax(1), *network()[2:]), "not that of its layers"),
        (Masking(*network()), "export the part inside it"),
        ("model.zip", "expected a torch module"),
    ],
)
def test_a_network_that_would_play_differently_is_refused(tmp_path, unfit, message):
    with pytest.raises(ValueError, match=message):
        export_policy(unfit, tmp_path / "model.safetensors")
    assert not list(tmp_path.iterdir())
