"""The sparse network's hidden layers on many observations at once, forward and backward.

`units` holds the layers one after another, each as [observations, width]. Work goes a span of observations at a time.
"""

from typing import Any

import numpy as np

from citadels_agents.networks.sparse.kernels import (
    Observations,
    Span,
    Vector,
    add_chosen_rows,
    add_product,
    copy_row,
    first_outside,
    rectified_sum,
    rectify,
    zero,
)
from citadels_agents.networks.sparse.plan import MAX_FEATURES, LayerPlan
from citadels_env.compiling import Record, bit, entry, field, jit
from citadels_env.compiling.scratch import on_stack
from citadels_env.compiling.vectors import BLOCK, load, store, where_positive

SPAN = 60  # observations: one bit of an integer for each, and a layer's units for all fit the nearest cache


class _Occurrences(Record):
    """Which observations of a span have each feature."""

    bits: Any = field(np.int64, MAX_FEATURES)
    features: Any = field(np.int16, MAX_FEATURES + 1)  # those that any has


_new_occurrences = on_stack(_Occurrences)


@jit
def _layer(plan: LayerPlan, units: Vector, layer: int, first: int, stop: int) -> Span:
    start = len(units) // plan.units * plan.first_unit[layer]
    return slice(start + first * plan.width[layer], start + stop * plan.width[layer])


@entry
def forward(plan: LayerPlan, weights: Vector, observations: Observations, start: int, end: int, units: Vector) -> bool:
    """Write the units of the observations from `start` to `end`. False if one is not features, tokens, then zeros."""
    tokens, limit = plan.rows[0], plan.rows[0] + plan.rows[plan.layers] - 1
    for first in range(start, end, SPAN):
        stop = min(first + SPAN, end)
        out, width = units[_layer(plan, units, 0, first, stop)], plan.width[0]
        for index in range(stop - first):
            seen = observations[first + index]
            features = first_outside(seen, 0, 1, tokens)
            if first_outside(seen, first_outside(seen, features, tokens, limit), 0, 1) < len(seen):
                return False
            rectified_sum(out[index * width : (index + 1) * width], weights, seen, features)
        for layer in range(1, plan.layers):
            table, before, inputs, width = weights[plan.start[layer] :], out, width, plan.width[layer]
            out = units[_layer(plan, units, layer, first, stop)]
            for at in range(0, len(out), width):
                copy_row(out[at : at + width], table, inputs)
            add_product(out, before, table, (stop - first, inputs, width), (width, inputs, 1, width))
            rectify(out, out)
    return True


@jit
def _add_to_features(
    plan: LayerPlan, gradient: Vector, observations: Observations, deltas: Vector, found: _Occurrences
) -> None:
    """Add each observation's delta to the rows of its features. Going by feature writes a row once for the span."""
    width, count = plan.width[0], 0
    for index in range(len(observations)):
        seen = observations[index]
        for place in range(first_outside(seen, 0, 1, plan.rows[0])):
            feature = np.uint64(seen[place])
            earlier = found.bits[feature]
            if earlier & bit(index):  # listed twice
                add_chosen_rows(gradient[seen[place] * width :][:width], deltas, bit(index))
            found.bits[feature], found.features[np.uint64(count)] = earlier | bit(index), feature
            count += earlier == 0
    for row in found.features[:count]:
        add_chosen_rows(gradient[row * width :][:width], deltas, found.bits[np.uint64(row)])
        found.bits[np.uint64(row)] = 0


@entry
def backward(
    plan: LayerPlan,
    transposed: Vector,
    observations: Observations,
    start: int,
    end: int,
    units: Vector,
    slopes: Vector,
    deltas: Vector,
    gradient: Vector,
) -> None:
    """Add to `gradient`, given the loss's `slopes` by the last layer's units.

    `transposed` is the later layers' tables, without their biases. `deltas` is room for a span's units.
    """
    found, last = _new_occurrences(), plan.layers - 1
    found.bits[: plan.rows[0]] = 0
    for first in range(start, end, SPAN):
        stop, left = min(first + SPAN, end), len(transposed)
        count = stop - first
        delta, gate = deltas[_layer(plan, deltas, last, 0, count)], units[_layer(plan, units, last, first, stop)]
        for at in range(0, len(delta), BLOCK):
            store(delta, at, where_positive(load(gate, at), load(slopes, first * plan.width[last] + at)))
        for layer in range(last, 0, -1):
            table, inputs, width = gradient[plan.start[layer] :], plan.width[layer - 1], plan.width[layer]
            before, after = units[_layer(plan, units, layer - 1, first, stop)], delta
            add_product(table, before, after, (inputs, count, width), (width, 1, inputs, width))
            add_chosen_rows(table[inputs * width :][:width], after, bit(count) - 1)
            delta, left = deltas[_layer(plan, deltas, layer - 1, 0, count)], left - inputs * width
            zero(delta)
            add_product(delta, after, transposed[left:], (count, width, inputs), (inputs, width, 1, inputs))
            rectify(delta, before)
        _add_to_features(plan, gradient, observations[first:stop], delta, found)
