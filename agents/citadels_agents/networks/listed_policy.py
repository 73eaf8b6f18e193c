"""The softmax over short, padded lists of legal actions. On the CPU it is compiled: torch is slow on short rows."""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from citadels_agents.networks.autograd import as_array, empty, graph_of_gradients, is_cpu_float
from citadels_agents.networks.sparse.kernels import Matrix, Vector
from citadels_env.compiling import Ints, entry

PADDING_LOGIT = -1e9  # finite, so that its share of an entropy or a divergence is 0 and not NaN


class ListedPolicy(NamedTuple):
    log_probs: Tensor  # [n, k] PADDING_LOGIT at the padding
    probs: Tensor  # [n, k]
    entropy: Tensor  # [n]


def listed_policy(logits: Tensor, counts: Tensor) -> ListedPolicy:
    """For [n, k] logits, of which each row's first `counts` [n] are real. All that it returns has gradients."""
    if is_cpu_float(logits) and logits.ndim == 2 and counts.shape == logits.shape[:1]:
        return ListedPolicy(*_Softmax.apply(logits, counts.long()))
    return _plain(logits, counts)


def _plain(logits: Tensor, counts: Tensor) -> ListedPolicy:
    is_real = torch.arange(logits.shape[1], device=logits.device) < counts[:, None]
    log_probs = torch.where(is_real, torch.where(is_real, logits, PADDING_LOGIT).log_softmax(dim=1), PADDING_LOGIT)
    probs = log_probs.exp()
    return ListedPolicy(log_probs, probs, -(probs * log_probs).sum(dim=1))


class _Softmax(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, counts: Tensor) -> tuple[Tensor, ...]:
        outputs = empty(*logits.shape).fill_(PADDING_LOGIT), empty(*logits.shape).zero_(), empty(len(logits))
        _forward.unchecked(*map(as_array, (logits, counts, *outputs)))
        context.save_for_backward(logits, counts, *outputs)
        return outputs

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        logits, counts, *outputs = context.saved_tensors
        if torch.is_grad_enabled():
            return *graph_of_gradients(_plain(logits, counts), [logits], slopes), None
        by_logits = empty(*logits.shape).zero_()
        _backward.unchecked(*map(as_array, (counts, *outputs, *slopes, by_logits)))
        return by_logits, None


@entry
def _forward(logits: Matrix, counts: Ints, log_probs: Matrix, probs: Matrix, entropy: Vector) -> None:
    for row in range(len(counts)):
        count = min(counts[row], probs.shape[1])
        most, total, disorder = np.float32(-math.inf), np.float32(0), np.float32(0)
        for place in range(count):
            most = max(most, logits[row, place])
        for place in range(count):
            probs[row, place] = math.exp(logits[row, place] - most)
            total += probs[row, place]
        log_total = np.float32(math.log(total))
        for place in range(count):
            log_probs[row, place] = max(logits[row, place] - most - log_total, np.float32(PADDING_LOGIT))
            probs[row, place] /= total
            disorder -= probs[row, place] * log_probs[row, place]
        entropy[row] = disorder


@entry
def _backward(
    counts: Ints,
    log_probs: Matrix,
    probs: Matrix,
    entropy: Vector,
    by_log_probs: Matrix,
    by_probs: Matrix,
    by_entropy: Vector,
    by_logits: Matrix,
) -> None:
    """Each `by_` is the loss's slope by that array."""
    for row in range(len(counts)):
        count, total = min(counts[row], probs.shape[1]), np.float32(0)
        for place in range(count):
            by_prob = by_probs[row, place] - by_entropy[row] * (log_probs[row, place] + entropy[row])
            by_logits[row, place] = by_log_probs[row, place] + probs[row, place] * by_prob
            total += by_logits[row, place]
        for place in range(count):
            by_logits[row, place] -= probs[row, place] * total
