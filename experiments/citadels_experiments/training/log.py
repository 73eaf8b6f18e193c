"""The arrays into which the loops write decisions."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from citadels_agents.networks.listed_policy import PADDING_LOGIT
from citadels_agents.networks.spaces import Spaces
from citadels_env import ACTIONS
from citadels_env.bot_api import MAX_LEGAL
from citadels_env.compiling import array_of, entry
from citadels_env.loop_api import Vector
from citadels_experiments.training.loops import Actions, Matrix, Sample, Samples

_ActionRows = Annotated[Any, array_of(np.int16, 2)]


@dataclass(frozen=True)
class Log:
    """Memory that is never written costs nothing, so a log can be generous."""

    samples: np.ndarray  # [room] of `Sample`
    observations: np.ndarray  # [room, inputs]
    secrets: np.ndarray  # [room, secrets]
    memories: np.ndarray  # [room, memory_size]
    legal: np.ndarray  # [room x MAX_LEGAL]
    log_probs: np.ndarray  # likewise

    @classmethod
    def empty(cls, room: int, spaces: Spaces, secrets: int, memory_size: int, new: Any = np.empty) -> Self:
        return cls(
            new((room,), Sample.dtype),
            new((room, spaces.size), spaces.blank(0).dtype),
            new((room, secrets), np.float32),
            new((room, memory_size), np.float32),
            new((room * MAX_LEGAL,), np.int16),
            new((room * MAX_LEGAL,), np.float32),
        )

    def __len__(self) -> int:
        return len(self.samples)

    def doubled(self) -> Self:
        return type(self)(*(np.concatenate([array, array]) for array in vars(self).values()))

    def legal_lists(self, samples: np.ndarray) -> np.ndarray:
        """[n, longest] the legal actions of these samples, and then zeros."""
        lists = np.zeros((len(samples), samples["count"].max()), np.int16)
        _spread_actions(samples, self.legal, lists)
        return lists

    def log_policy(self, samples: np.ndarray) -> np.ndarray:
        """[n, longest] their log-probabilities, and then padding."""
        lists = np.full((len(samples), samples["count"].max()), PADDING_LOGIT, np.float32)
        _spread_floats(samples, self.log_probs, lists)
        return lists


def filled(counts: np.ndarray) -> np.ndarray:
    """[n, longest] which entries of padded lists of these lengths are real."""
    return np.arange(counts.max(), dtype=counts.dtype) < counts[:, None]


def masks_of(legal: np.ndarray, is_legal: np.ndarray) -> np.ndarray:
    """[n, actions] the masks for padded lists of legal actions."""
    masks = np.zeros((len(legal), len(ACTIONS)), bool)
    masks[np.nonzero(is_legal)[0], legal[is_legal]] = True
    return masks


@entry
def _spread_actions(samples: Samples, flat: Actions, lists: _ActionRows) -> None:
    for at in range(len(samples)):
        for place in range(samples[at].count):
            lists[at, place] = flat[samples[at].start + place]


@entry
def _spread_floats(samples: Samples, flat: Vector, lists: Matrix) -> None:
    for at in range(len(samples)):
        for place in range(samples[at].count):
            lists[at, place] = flat[samples[at].start + place]
