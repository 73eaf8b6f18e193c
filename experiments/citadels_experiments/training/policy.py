"""A network as a distribution over legal actions.

Of some hundreds of actions, about five are legal at a time. So the softmax, the entropy and their gradients work on
short padded lists of the legal actions, and not on whole masked rows.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.ppo.agent import sample

_PADDING_LOGIT = -1e9  # finite, so that its share of the entropy is 0 and not NaN


def legal_lists(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[n, longest] each row's legal actions in order, and [n, longest] which entries after them are only padding."""
    rows, actions = np.divmod(np.flatnonzero(masks.astype(bool, copy=False)), masks.shape[1])
    counts = np.bincount(rows, minlength=len(masks))
    padding = np.arange(counts.max()) >= counts[:, None]
    legal = np.zeros(padding.shape, dtype=np.int64)
    legal[~padding] = actions
    return legal, padding


def places(legal: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """[n] where each action stands in its row's list."""
    return (legal == actions[:, None]).argmax(axis=1)


def log_softmax(logits: Tensor, legal: Tensor, padding: Tensor) -> Tensor:
    """[n, longest] the log-probabilities of the listed actions."""
    return logits.gather(1, legal).masked_fill(padding, _PADDING_LOGIT).log_softmax(dim=1)


class Decisions(NamedTuple):
    actions: np.ndarray  # [n]
    log_probs: np.ndarray  # [n]
    values: np.ndarray  # [n]


class Policy:
    """Plays a network, on the device that holds it, for a batch of observations."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network
        self.device = next(network.parameters()).device

    @torch.inference_mode()
    def decide(
        self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator, actions: np.ndarray | None = None
    ) -> Decisions:
        """Draw an action for each row, or only rate the `actions` given."""
        legal, padding = legal_lists(masks)
        logits, values = self.network(self.tensor(observations))
        log_probs = log_softmax(logits, self.tensor(legal), self.tensor(padding)).cpu().numpy()
        chosen = sample(np.exp(log_probs), rng.random(len(legal))) if actions is None else places(legal, actions)
        rows = np.arange(len(legal))
        return Decisions(legal[rows, chosen], log_probs[rows, chosen], values.cpu().numpy())

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
