"""A snapshot is all the state of some part of a run, as named arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from citadels_agents.networks.model import array_of, load_weights, weights_of

Snapshot = dict[str, np.ndarray]
_PLAIN = "plain"  # marks a number in an optimiser's state that is no tensor


def nested(sections: Mapping[str, Mapping[str, np.ndarray]]) -> Snapshot:
    """Join groups of arrays into one, naming each array `group.name`."""
    return {f"{group}.{name}": array for group, arrays in sections.items() for name, array in arrays.items()}


def section(arrays: Mapping[str, np.ndarray], group: str) -> Snapshot:
    """Take one group back out."""
    prefix = f"{group}."
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def optimizer_snapshot(optimizer: Optimizer) -> Snapshot:
    snapshot: Snapshot = {}
    for index, state in optimizer.state_dict()["state"].items():
        snapshot |= {f"{index}.{name}": array_of(value) for name, value in state.items() if torch.is_tensor(value)}
        snapshot |= {f"{index}.{_PLAIN}.{n}": np.array(v) for n, v in state.items() if isinstance(v, int | float)}
    return snapshot


def restore_optimizer(optimizer: Optimizer, snapshot: Mapping[str, np.ndarray]) -> None:
    states: dict[int, dict[str, Any]] = {}
    for key, array in snapshot.items():
        index, *plain, name = key.split(".")
        states.setdefault(int(index), {})[name] = array.item() if plain else torch.tensor(array)
    optimizer.load_state_dict({**optimizer.state_dict(), "state": states})


def attributes_snapshot(attributes: Mapping[str, Any]) -> Snapshot:
    """Those of an object's attributes that are modules, optimisers, tensors, arrays or numbers."""
    snapshot: Snapshot = {}
    for name, value in attributes.items():
        if isinstance(value, nn.Module | Optimizer):
            parts = weights_of(value) if isinstance(value, nn.Module) else optimizer_snapshot(value)
            snapshot |= nested({f"objects.{name}": parts})
        elif isinstance(value, Tensor):
            snapshot[f"tensors.{name}"] = array_of(value)
        elif isinstance(value, np.ndarray | np.generic):
            snapshot[f"arrays.{name}"] = np.array(value)
        elif isinstance(value, int | float):
            snapshot[f"numbers.{name}"] = np.array(value)
    return snapshot


def restored_attributes(attributes: Mapping[str, Any], snapshot: Snapshot, device: torch.device) -> dict[str, Any]:
    """Modules, optimisers and parameters are restored in place. Returns the new values of the others."""
    values: dict[str, Any] = {
        name: array.copy() if array.ndim else array[()] for name, array in section(snapshot, "arrays").items()
    }
    values |= {name: array.item() for name, array in section(snapshot, "numbers").items()}
    values |= {name: torch.tensor(array, device=device) for name, array in section(snapshot, "tensors").items()}
    for name, value in attributes.items():
        if isinstance(value, nn.Module):
            load_weights(value, section(snapshot, f"objects.{name}"))
        elif isinstance(value, Optimizer):
            restore_optimizer(value, section(snapshot, f"objects.{name}"))
        elif isinstance(value, nn.Parameter):
            value.detach().copy_(values.pop(name))
    return values
