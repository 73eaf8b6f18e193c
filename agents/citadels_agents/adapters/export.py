"""Saving a policy from any PyTorch trainer as a model that the `ppo` agent plays. Nothing is pickled."""

import copy
from os import PathLike
from typing import Any

import torch
from torch import Tensor, nn

from citadels_agents.networks.model import Model
from citadels_agents.networks.spaces import Spaces

_SETTINGS: dict[type[nn.Module], dict[str, str]] = {nn.ReLU: {}, nn.Tanh: {"activation": "tanh"}}
_NO_EFFECT = (nn.Identity, nn.Flatten, nn.Dropout, nn.Sequential, nn.Softmax, nn.LogSoftmax)  # or the probe tells


def export_policy(network: nn.Module, path: str | PathLike[str], encoding: str = "universal", **options: Any) -> None:
    """Save a network of linear layers, with ReLU or Tanh between them, that maps observations to unmasked logits.

    It may give probabilities instead, and may return `(output, state)`, as Tianshou's networks do.
    `encoding` and the game options are those of the environment that it was trained in. The model's value is zero.
    """
    if not isinstance(network, nn.Module):
        raise ValueError(f"expected a torch module from observations to logits, not a {type(network).__name__}")
    spaces, network = Spaces.current(encoding, **options), copy.deepcopy(network).float().eval()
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
        if not _same_policy(_output(network, probe.to(linears[0].weight.device)), model.network(probe)[0]):
            raise ValueError("the network's output is not finite, or is not that of its layers applied in order")
    model.save(path, exported=True)


def _output(network: nn.Module, observations: Tensor) -> object:
    try:
        output = network(observations)
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise ValueError(
            f"the network cannot be called with a tensor of observations alone ({error}). "
            "If it also reads the mask, export the part inside it that does not"
        ) from error
    return output[0] if isinstance(output, tuple) else output


def _same_policy(output: object, logits: Tensor) -> bool:
    if not isinstance(output, Tensor) or output.shape != logits.shape:
        return False
    as_logits = torch.allclose(output.cpu().log_softmax(1), logits.log_softmax(1), rtol=1e-5, atol=1e-4)
    return as_logits or torch.allclose(output.cpu(), logits.softmax(1), rtol=1e-3, atol=1e-9)


def _layers(network: nn.Module) -> tuple[list[nn.Linear], dict[str, str]]:
    """The linear layers in order, and the settings of an MLP with the same activation."""
    # Tianshou's dueling network adds the output of its branch `V` to every action alike.
    dueling: list[Any] = [module for module in network.modules() if getattr(module, "use_dueling", False)]
    unused = {part for module in dueling for part in module.V.modules()}
    modules = (module for _, module in network.named_modules(remove_duplicate=False) if module not in unused)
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
