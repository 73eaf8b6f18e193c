"""A network as a distribution over legal actions.

Of some hundreds of actions, about five are legal at a time. So the softmax, the entropy and their gradients work on
short padded lists of the legal actions, and not on whole masked rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from citadels_agents.networks.outputs import Outputs, memory_size, run_network
from citadels_agents.networks.sparse.batches import Column
from citadels_agents.networks.sparse.cpu import CpuNetwork
from citadels_agents.ppo import sample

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


class Ratings(NamedTuple):
    """What a network makes of some decisions, with gradients."""

    log_probs: Tensor  # [n] of the actions taken
    entropy: Tensor  # [n]
    values: Tensor  # [n]

    @classmethod
    def of(cls, outputs: Outputs, choices: Sequence[Tensor]) -> "Ratings":
        legal, padding, chosen = choices
        log_probs = log_softmax(outputs.logits, legal, padding)
        entropy = -(log_probs.exp() * log_probs).sum(dim=1)
        return cls(log_probs.gather(1, chosen[:, None]).squeeze(1), entropy, outputs.values)


class Policy:
    """Plays a network, on the device that holds it, for a batch of observations.

    The built-in sparse network on the CPU runs as compiled code, in `threads` threads, unless `compiled` is false.
    Any other runs in torch.
    """

    def __init__(self, network: nn.Module, threads: int = 1, compiled: bool = True) -> None:
        self.network = network
        self.device = next(network.parameters()).device
        self.compiled = CpuNetwork.of(network, threads) if compiled else None
        self.threads = threads if self.compiled else 1  # besides torch's own
        self.memory_size = memory_size(network)

    def decide(
        self,
        observations: np.ndarray,
        masks: np.ndarray,
        rng: np.random.Generator,
        actions: np.ndarray | None = None,
        memory: np.ndarray | None = None,
    ) -> Decisions:
        """Draw an action for each row, or only rate the `actions` given.

        A recurrent network needs the deciding seats' `memory`, [n, memory_size], and leaves their next ones in it.
        """
        if self.memory_size and memory is None:
            raise ValueError("a recurrent network needs each seat's `memory`, which is zeros at the start of a game")
        if self.compiled:
            draws = rng.random(len(masks)) if actions is None else None
            actions = np.zeros(len(masks), np.int64) if actions is None else np.array(actions, np.int64)
            ratings = self.compiled.forward(observations, actions, draws)
            return Decisions(actions, ratings[:, Column.LOG_PROB], ratings[:, Column.VALUE])
        legal, padding = legal_lists(masks)
        with torch.inference_mode():
            recalled = None if memory is None else self.tensor(memory)
            logits, values, heads = run_network(self.network, self.tensor(observations), recalled)
            if memory is not None and self.memory_size:
                memory[:] = heads["memory"].cpu().numpy()
            log_probs = log_softmax(logits, self.tensor(legal), self.tensor(padding)).cpu().numpy()
        chosen = sample(np.exp(log_probs), rng.random(len(masks))) if actions is None else places(legal, actions)
        rows = np.arange(len(legal))
        return Decisions(legal[rows, chosen], log_probs[rows, chosen], values.cpu().numpy())

    def choices(self, masks: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, ...]:
        """The actions taken and those that were legal, as `rate` wants them. A sparse observation lists its own."""
        if self.compiled:
            return (actions,)
        legal, padding = legal_lists(masks)
        return legal, padding, places(legal, actions)

    def rate(self, observations: Tensor, choices: Sequence[Tensor]) -> Ratings:
        if self.compiled:
            return Ratings(*self.compiled.rate(observations, *choices).unbind(dim=1))
        return Ratings.of(self.outputs(observations), choices)

    def outputs(self, observations: Tensor, memory: Tensor | None = None, steps: Sequence[int] = ()) -> Outputs:
        """The network in torch. A recurrent one is run along sequences that begin with `memory`.

        Their observations come step by step, and `steps` is how many sequences reach each step.
        """
        if memory is None:
            return run_network(self.network, observations, None)
        unrolled = []
        for seen in observations.split(list(steps)):
            unrolled.append(run_network(self.network, seen, memory[: len(seen)]))
            memory = unrolled[-1].heads["memory"]
        logits, values, heads = zip(*unrolled, strict=True)
        joined = {name: torch.cat([step[name] for step in heads]) for name in heads[0]}
        return Outputs(torch.cat(logits), torch.cat(values), joined)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
