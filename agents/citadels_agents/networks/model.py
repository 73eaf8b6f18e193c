"""A network together with its spaces and origin, and the `model.safetensors` file that stores it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Self

import numpy as np
import torch
from pydantic import BaseModel, ValidationError
from torch import nn

from citadels_agents.networks.dense import GRU, MLP
from citadels_agents.networks.shared_network import SharedNetwork
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.networks.tensor_files import TensorFileError, TensorFormat
from citadels_agents.specs import BotSpec
from citadels_env import ENV_VERSION
from citadels_env.common.files import user_path
from citadels_env.common.memory import check_memory

MODEL_FORMAT = TensorFormat("model", version=1)
NETWORKS: dict[str, type[nn.Module]] = {"mlp": MLP, "shared": SharedNetwork, "sparse": SparseNetwork, "gru": GRU}


class _Header(BaseModel):
    network: str
    settings: dict[str, Any]
    spaces: Spaces
    origin: dict[str, Any]


@dataclass(frozen=True)
class Model:
    """A network, and all that it takes to build it again."""

    network: nn.Module
    spaces: Spaces
    name: str  # a key of NETWORKS, or "module:Class"
    settings: dict[str, Any]
    origin: dict[str, Any] = field(default_factory=dict)  # how it was made: config, commit, env_version, samples

    @classmethod
    def create(cls, spaces: Spaces, network: str | type[nn.Module] = "mlp", /, **settings: Any) -> Self:
        """A model with random weights. The network is a built-in name, a class, "module:Class" or "file.py:Class"."""
        if isinstance(network, str):
            name, network_class = network, _find_network(network)
        elif isinstance(network, type):
            name, network_class = f"{network.__module__}:{network.__qualname__}", network
        else:
            raise ValueError(f"a network is a name, a class or 'module:Class', not {network!r}")
        what = f"the network {name!r} with the settings {settings}"
        check_memory(4 * _count_weights(network_class, spaces, settings), what)
        try:
            return cls(network_class(spaces, **settings), spaces, name, settings)
        except TypeError as error:
            raise ValueError(f"cannot build {what}: {error}") from error

    def save(self, path: str | PathLike[str], **origin: Any) -> None:
        """Write the file atomically. The keywords, plain data, are added to its record of how it was made."""
        origin = {**self.origin, "env_version": ENV_VERSION, **origin}
        header = _Header(network=self.name, settings=self.settings, spaces=self.spaces, origin=origin)
        MODEL_FORMAT.write(user_path(path), header.model_dump(mode="json"), weights_of(self.network))

    @staticmethod
    def needs_class(path: str | PathLike[str]) -> bool:
        """Whether the file holds a network that is not built in, whose class `load` has to be given."""
        return str(MODEL_FORMAT.read(user_path(path))[0].get("network")) not in NETWORKS

    @classmethod
    def load(cls, path: str | PathLike[str], network: str | type[nn.Module] | None = None) -> Self:
        """Read a model onto the CPU. A class that the file names is never imported: the caller has to pass it."""
        content, weights = MODEL_FORMAT.read(user_path(path))
        try:
            header = _Header.model_validate(content)
        except ValidationError as error:
            fault = error.errors()[0]
            raise TensorFileError(f"{path} has a faulty header: {fault['loc']}: {fault['msg']}") from error
        if network is None and header.network not in NETWORKS:
            raise TensorFileError(
                f"{path} needs the network class {header.network!r}, and loading a file never imports code. "
                f"If you trust that class, name it yourself: network={header.network!r}"
            )
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise TensorFileError(f"{path} holds weights that are not finite")
        stored = sum(array.size for array in weights.values())
        try:
            if network is None and _count_weights(NETWORKS[header.network], header.spaces, header.settings) > stored:
                raise ValueError(f"the network of its header needs more than the {stored:,} weights that are stored")
            with torch.random.fork_rng(devices=[]):  # The weights drawn here must not move the caller's stream.
                model = cls.create(header.spaces, network or header.network, **header.settings)
            load_weights(model.network, weights)
        except (RuntimeError, ValueError) as error:
            raise TensorFileError(f"{path} does not fit its network: {error}") from error
        model.origin.update(header.origin)
        model.network.eval()
        return model


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    """A copy of the network's parameters and buffers."""
    return {name: array_of(tensor) for name, tensor in network.state_dict().items()}


def array_of(tensor: torch.Tensor) -> np.ndarray:
    """A copy. NumPy has no bfloat16, and float32 holds each such number exactly."""
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True).copy()


def load_weights(network: nn.Module, weights: dict[str, np.ndarray]) -> None:
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})


def import_named(name: str, what: str) -> Callable[..., Any]:
    """A user's class or function, which is found as their bots are."""
    if ":" not in name:
        raise ValueError(f"a {what} of your own is named as 'module:name' or 'file.py:name', not {name!r}")
    try:
        return BotSpec.parse(name).load()
    except ValueError as error:
        cause = str(error.__cause__ or error).partition(". Its bots are")[0]
        raise ValueError(f"cannot import the {what} {name!r}: {cause}") from error


def _count_weights(network_class: type[nn.Module], spaces: Spaces, settings: dict[str, Any]) -> int:
    """Without allocating them, since a config or a file's header may ask for any size.

    0 if the class fails here: either it reads its own tensors, or building it in earnest will report the fault.
    """
    with suppress(Exception), torch.device("meta"):
        return sum(weight.numel() for weight in network_class(spaces, **settings).parameters())
    return 0


def _find_network(name: str) -> type[nn.Module]:
    if name in NETWORKS:
        return NETWORKS[name]
    if ":" not in name:
        raise ValueError(f"unknown network {name!r}: choose from {', '.join(NETWORKS)}, or give 'module:Class'")
    found = import_named(name, "network")
    if not (isinstance(found, type) and issubclass(found, nn.Module)):
        raise ValueError(f"the network {name!r} is not a subclass of torch.nn.Module")
    return found
