"""Saving a policy from any PyTorch trainer as a model that the `ppo` agent plays. Nothing is pickled."""

import copy
from os import PathLike
from typing import Any

import torch
from torch import nn

from citadels_agents.networks.model import Model
from citadels_agents.networks.spaces import Spaces

_SETTINGS: dict[type[nn.Module], dict[str, str]] = {nn.ReLU: {}, nn.Tanh: {"activation": "tanh"}}
_NO_EFFECT = (nn.Identity, nn.Flatten, nn.Dropout, nn.Sequential)


def export_policy(network: nn.Module, path: str | PathLike[str], encoding: str = "universal", **options: Any) -> None:
    """Save a network that maps observations to unmasked logits: linear layers, with ReLU or Tanh between them.

    `encoding` and the game options are those of the environment that it was trained in. The model's value is zero.
    """
    if not isinstance(network, nn.Module):
        raise ValueError(f"expected a torch module from observations to logits, not a {type(network).__name__}")
    spaces, network = Spaces.current(encoding, **options), copy.deepcopy(network).cpu().float().eval()
    linears, settings = _layers(network)
    ends = linears[0].in_features, linears[-1].out_features
    if ends != (spaces.size, len(spaces.actions)):
        raise ValueError(
            f"the network maps {ends[0]} values to {ends[1]}, but the {spaces.encoding} encoding has {spaces.size} and "
            f"there are {len(spaces.actions)} actions. Pass the encoding and the game options that it was trained with"
        )
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        model = Model.create(spaces, "mlp", hidden=[layer.out_features for layer in linears[:-1]], **settings)
        *ours, value = (layer for layer in model.network.modules() if isinstance(layer, nn.Linear))
        for target, source in zip(ours, linears, strict=True):
            target.weight.copy_(source.weight)
            target.bias.copy_(torch.zeros(()) if source.bias is None else source.bias)
        value.weight.zero_()
        # The list of layers cannot show what a `forward` of the user's own does between them.
        probe = torch.rand(16, spaces.size)
        theirs = network(probe)
        if not (torch.is_tensor(theirs) and torch.allclose(theirs, model.network(probe)[0], rtol=1e-4, atol=1e-4)):
            raise ValueError("the network's output is not finite, or is not that of its layers applied in order")
    model.save(path, exported=True)


def _layers(network: nn.Module) -> tuple[list[nn.Linear], dict[str, str]]:
    """The linear layers in order, and the settings of an MLP with the same activation."""
    modules = (module for _, module in network.named_modules(remove_duplicate=False))
    layers = [layer for layer in modules if not list(layer.children()) and not isinstance(layer, _NO_EFFECT)]
    linears = [layer for layer in layers[::2] if isinstance(layer, nn.Linear)]
    between = set(map(type, layers[1::2]))
    if len(layers) != 2 * len(linears) - 1 or len(between) != 1 or not between <= _SETTINGS.keys():
        found = ", ".join(type(layer).__name__ for layer in layers)
        raise ValueError(
            f"cannot export the layers {found}: expected two or more Linear, all joined by ReLU or all by Tanh. "
            "Any other network can play as a bot of your own, which calls it in act(view, rng)"
        )
    return linears, _SETTINGS[between.pop()]
