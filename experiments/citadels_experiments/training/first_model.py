"""The network that a run begins with: the config's, with random weights, or that of `start_from`."""

from functools import partial

import torch

from citadels_agents.model_files import model_path, using_default_model
from citadels_agents.networks.model import NETWORKS, Model
from citadels_agents.networks.outputs import run_network
from citadels_agents.networks.spaces import Spaces
from citadels_agents.networks.sparse.network import SparseNetwork
from citadels_agents.specs import BotSpec
from citadels_env import GameOptions
from citadels_env.observations import SPARSE_ENCODINGS
from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.training.config import Component, TrainConfig
from citadels_experiments.training.processes import choose_device
from citadels_experiments.training.sizes import check_sizes


def first_model(config: TrainConfig) -> tuple[Model, TrainConfig]:
    """The model, and the config with the network and encoding that it has."""
    if config.start_from is None:
        if config.first_stage is not None:
            raise UserError("a config with a first_stage needs a folder to keep it in, so give it to `train`")
        with users_mistake():
            return _new_model(config), config
    with users_mistake("start_from"):
        return _inherited(config)


def device_for(config: TrainConfig, local_rank: int = 0) -> torch.device:
    """The config's device. A GPU must pass a trial step, since not every build of torch has every operation there."""
    return choose_device(config.device, partial(_fault_on, config.stages()[0]), local_rank)


def _fault_on(config: TrainConfig, device: torch.device) -> str | None:
    with torch.random.fork_rng(devices=[]):
        model = first_model(config)[0]
    try:
        network = model.network.to(device).eval()
        outputs = run_network(network, torch.from_numpy(model.spaces.blank(2)).to(device), None)
        (outputs.logits.log_softmax(dim=1).sum() + outputs.values.sum()).backward()
        torch.optim.Adam(network.parameters()).step()
    except Exception as error:
        return str(error) or type(error).__name__
    return None


def _new_model(config: TrainConfig) -> Model:
    spaces = Spaces.current(config.encoding, **config.table_options()[0])
    check_sizes(config, spaces)
    return Model.create(spaces, config.network.type, **config.network.parameters)


def _inherited(config: TrainConfig) -> tuple[Model, TrainConfig]:
    """A class of the user's in the config stays. It takes all the earlier weights, and may have more of its own."""
    spec = starting_bot(config)
    with using_default_model(spec.default_model):
        path = model_path(spec.params.get("checkpoint"))
    own = None if config.network.type in NETWORKS else config.network
    earlier = Model.load(path, spec.params.get("network") or (own and Model.needs_class(path) and own.type) or None)
    settings = {"type": earlier.name, **earlier.settings, **(own.model_dump() if own else {})}
    can_see_more = type(earlier.network) is SparseNetwork and config.encoding in SPARSE_ENCODINGS
    encodings = earlier.spaces.encoding, config.encoding
    encoding = max(encodings, key=SPARSE_ENCODINGS.index) if can_see_more else earlier.spaces.encoding
    config = config.model_copy(update={"encoding": encoding, "network": Component(**settings)})
    config.check_encoding()
    model, source = _new_model(config), earlier.network
    if type(source) is SparseNetwork:
        source = source.fitted_to(model.spaces)
    else:
        _require_same_spaces(earlier.spaces, model.spaces)
    try:
        unused = model.network.load_state_dict(source.state_dict(), strict=False).unexpected_keys
    except RuntimeError as error:
        raise ValueError(f"the weights of {path} do not fit the network {model.name!r}: {error}") from None
    if unused:
        raise ValueError(f"the network {model.name!r} has no place for the weights {unused[0]!r} of {path}")
    return model, config


def starting_bot(config: TrainConfig) -> BotSpec:
    """The bot that `start_from` names."""
    try:
        spec = BotSpec.parse(config.start_from, name="start_from", folder=".", default_model=config.shipped_model)
    except ValueError as error:
        raise ValueError(f"there is no model file at {config.start_from}, and no such bot: {error}") from None
    if spec.network is None and "checkpoint" not in spec.params:
        raise ValueError(f"the bot {spec.type!r} has no network. Name `ppo`, `v0`, a run's folder or a model file")
    return spec


def _require_same_spaces(earlier: Spaces, now: Spaces) -> None:
    tables = [GameOptions.of(spaces.options) for spaces in (earlier, now)]
    if len({(table.players, table.characters, frozenset(table.fixed_uniques)) for table in tables}) > 1:
        raise ValueError(f"its compact encoding describes one table, so `game` must be {earlier.options}")
    if (earlier.slices, earlier.actions) != (now.slices, now.actions):
        raise ValueError("it was made for other observations or actions, and only `network: sparse` can be refitted")
