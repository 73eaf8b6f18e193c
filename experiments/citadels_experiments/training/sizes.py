"""An estimate of the memory that a run will need, so that one which cannot fit is refused before it starts."""

from collections.abc import Sequence
from itertools import pairwise

import torch.distributed as dist

from citadels_agents.networks.dense import check_hidden
from citadels_agents.networks.spaces import Spaces
from citadels_env import observation_layout
from citadels_env.common.memory import check_memory
from citadels_experiments.training.config import PAST, TrainConfig

_FLOAT = 4
_WEIGHT_COPIES = 12  # with the gradient and Adam's moments, and all but the gradient again while a file is written
_GAME_BYTES = 10_000  # a game and its seating
_SAMPLE_BYTES = 400  # beside its observation, secrets and memory
_SECRETS = observation_layout().size  # more than the privileged state has
_USUAL_WIDTH = 256


def check_sizes(config: TrainConfig, spaces: Spaces, weights: int = 0, memory_size: int = 0) -> None:
    """Raise a ValueError that names the largest cause. Before the network is made, `hidden` stands for `weights`."""
    hidden, critic = _hidden(config), config.privileged_critic or []
    processes = dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1
    weights = weights or _weights([spaces.size, *hidden, len(spaces.actions)])
    seen = spaces.blank(1).nbytes + _FLOAT * (memory_size + _SECRETS * config.needs_secrets)
    sample = _SAMPLE_BYTES + 2 * seen
    units = sum(hidden) + sum(critic) + (0 if config.network.type == "sparse" else len(spaces.actions))
    needs = {
        f"rollout={config.rollout:,}": config.rollout * sample / processes,
        f"minibatch={config.minibatch:,}": config.minibatch * (seen + 3 * _FLOAT * units) / processes,
        f"envs={config.envs:,}": config.envs * (_GAME_BYTES + sample + _FLOAT * units) / processes,
        f"network.hidden={hidden}" if "hidden" in config.network.parameters else "network": (
            weights * _FLOAT * _WEIGHT_COPIES
        ),
        f"privileged_critic={critic}": _weights([spaces.size + _SECRETS, *critic]) * _FLOAT * _WEIGHT_COPIES,
        f"snapshots.keep={config.snapshots.keep:,}": weights * _FLOAT * 3 * _snapshots(config),
    }
    check_memory(sum(needs.values()), f"with {max(needs, key=needs.__getitem__)}, the run")


def _hidden(config: TrainConfig) -> list[int]:
    """A class of the user's may mean anything by `hidden`."""
    hidden = None if ":" in config.network.type else config.network.parameters.get("hidden")
    return [_USUAL_WIDTH] if hidden is None else check_hidden(hidden)


def _weights(widths: Sequence[int]) -> int:
    return sum(before * after for before, after in pairwise(widths))


def _snapshots(config: TrainConfig) -> int:
    taken = 1 + config.samples // max(config.snapshots.every, config.rollout)
    return min(config.snapshots.keep, taken) if PAST in config.opponents() else 0
