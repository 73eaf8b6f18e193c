"""Small models and networks for tests."""

import torch
from torch import nn

from citadels_agents.networks.model import Model
from citadels_agents.networks.spaces import Spaces


def random_model(spaces=None, network="mlp", **settings):
    """A model whose policy depends strongly on its inputs, unlike a fresh one's."""
    torch.manual_seed(0)
    encoding, width = ("sparse", 64) if network == "sparse" else ("universal", 16)
    model = Model.create(spaces or Spaces.current(encoding), network, **{"hidden": [width], **settings})
    for parameter in model.network.parameters():
        nn.init.normal_(parameter, std=0.2)
    return model


def model_with_logits(logits):
    """A model that gives the named actions these logits, and all others 0, whatever it sees."""
    model = Model.create(Spaces.current(), "mlp", hidden=[1])
    with torch.no_grad():
        model.network.policy.weight.zero_()
        for name, logit in logits.items():
            model.network.policy.bias[model.spaces.actions.index(name)] = logit
    return model


class Linear(nn.Module):
    """A user's own network. Its dropout draws on torch's random stream."""

    def __init__(self, spaces, dropout=0.0):
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(dropout), nn.Linear(spaces.size, len(spaces.actions) + 1))

    def forward(self, observation):
        outputs = self.layers(observation)
        return outputs[:, 1:], outputs[:, 0]
