"""The sparse network's arithmetic in plain torch, for any device and type of number.

No shape depends on the data and nothing is read back, so a GPU never waits for Python.
"""

import torch
from torch import Tensor

from citadels_agents.networks.sparse.plan import LayerPlan


def tables(plan: LayerPlan, weights: Tensor) -> list[Tensor]:
    """[rows, width] windows on the weights, or on their gradient, as `plan.py` describes them."""
    shapes = [(int(plan.rows[table]), int(plan.width[table])) for table in range(plan.layers + 1)]
    parts = weights.split([rows * width for rows, width in shapes])
    return [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]


def trunk(plan: LayerPlan, weights: Tensor, observations: Tensor) -> Tensor:
    """The first layer is a product with the count of each feature, since a GPU multiplies faster than it gathers."""
    first, *later, _ = tables(plan, weights)
    numbers = observations.long()
    is_feature = (numbers > 0) & (numbers < len(first))
    counts = first.new_zeros(len(numbers), len(first)).scatter_add_(1, numbers * is_feature, is_feature.to(first.dtype))
    units = (counts @ first).relu()
    for table in later:
        units = torch.addmm(table[-1], units, table[:-1]).relu()
    return units


def heads(
    plan: LayerPlan, actions: int, weights: Tensor, observations: Tensor, units: Tensor, wanted: Tensor | None
) -> tuple[Tensor, Tensor]:
    scores = units @ tables(plan, weights)[-1].T
    tokens = observations.long() - int(plan.rows[0])
    is_token = tokens >= 0
    is_action = is_token & (tokens < actions)
    # A token belongs to the latest action before it.
    places = is_action.cumsum(dim=1)
    listed = tokens.new_zeros(len(tokens), tokens.shape[1] + 1).scatter_(1, places * is_action, tokens * is_action)
    terms = scores.gather(1, tokens * is_token) * is_token
    logits = terms.new_zeros(len(terms), actions).scatter_add(1, listed.gather(1, places), terms)
    return logits if wanted is None else logits.gather(1, wanted), scores[:, -1]
