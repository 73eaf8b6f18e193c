"""The sparse network's hidden layers on many observations at once, forward and backward.

They take the `chosen` rows of the `observations`, from the place `start` to `end` of that list, a span at a time.
`units` holds the layers one after another, each as [chosen, width].
A minibatch is larger than a core's own cache, so the loops ask for its rows some time before they need them.
"""

from typing import Any

import numpy as np

from citadels_agents.networks.sparse.kernels import (
    AHEAD,
    USUAL_LENGTH,
    Observations,
    Span,
    Vector,
    add_chosen_rows,
    add_product,
    copy_row,
    fetch_observation,
    fetch_row,
    first_outside,
    rectified_sum,
    rectify,
    zero,
)
from citadels_agents.networks.sparse.plan import MAX_FEATURES, LayerPlan
from citadels_env.compiling import Ints, Record, bit, entry, field, jit
from citadels_env.compiling.scratch import on_stack
from citadels_env.compiling.vectors import BLOCK, load, store, where_positive

SPAN = 60  # observations: one bit of an integer for each, and a layer's units for all fit the nearest cache
_ROWS_EACH = 8  # A span has at least about this many different features for each of its observations.


class _Occurrences(Record):
    """Which observations of a span have each feature."""

    bits: Any = field(np.int64, MAX_FEATURES)
    features: Any = field(np.int16, MAX_FEATURES + AHEAD + 1)  # those that any has


_new_occurrences = on_stack(_Occurrences)


@jit
def _layer(plan: LayerPlan, total: int, layer: int, first: int, stop: int) -> Span:
    """Where a layer has the observations from `first` to `stop`, among the units of `total` observations."""
    start = total * plan.first_unit[layer]
    return slice(start + first * plan.width[layer], start + stop * plan.width[layer])


@jit
def _fetch_units(plan: LayerPlan, units: Vector, total: int, index: int) -> None:
    for layer in range(plan.layers):
        fetch_row(units[total * plan.first_unit[layer] :], index, plan.width[layer])


@entry
def forward(
    plan: LayerPlan, weights: Vector, observations: Observations, chosen: Ints, start: int, end: int, units: Vector
) -> bool:
    """Write the units. False if an observation is not features, tokens, then zeros."""
    total, tokens, limit = len(chosen), plan.rows[0], plan.rows[0] + plan.rows[plan.layers] - 1
    for first in range(start, end, SPAN):
        stop = min(first + SPAN, end)
        out, width = units[_layer(plan, total, 0, first, stop)], plan.width[0]
        for index in range(stop - first):
            seen = observations[chosen[first + index]]
            fetch_observation(observations, chosen, first + index + AHEAD, len(seen))
            _fetch_units(plan, units, total, first + index + AHEAD)
            features = first_outside(seen, 0, 1, tokens)
            if first_outside(seen, first_outside(seen, features, tokens, limit), 0, 1) < len(seen):
                return False
            rectified_sum(out[index * width : (index + 1) * width], weights, seen[:features])
        for layer in range(1, plan.layers):
            table, before, inputs, width = weights[plan.start[layer] :], out, width, plan.width[layer]
            out = units[_layer(plan, total, layer, first, stop)]
            for at in range(0, len(out), width):
                copy_row(out[at : at + width], table, inputs)
            add_product(out, before, table, (stop - first, inputs, width), (width, inputs, 1, width))
            rectify(out, out)
    return True


@jit
def _find_features(
    plan: LayerPlan, observations: Observations, span: Ints, deltas: Vector, gradient: Vector, found: _Occurrences
) -> int:
    """Returns how many different ones there are. A bit cannot count twice, so a repeat goes straight to `gradient`."""
    width, count = plan.width[0], 0
    for index in range(len(span)):
        seen = observations[span[index]]
        for place in range(first_outside(seen, 0, 1, plan.rows[0])):
            feature = np.uint64(seen[place])
            earlier = found.bits[feature]
            if earlier & bit(index):
                add_chosen_rows(gradient[seen[place] * width :][:width], deltas, bit(index))
            found.bits[feature], found.features[np.uint64(count)] = earlier | bit(index), feature
            count += earlier == 0
    return count


def room_needed(plan: LayerPlan) -> int:
    """The floats that `backward` works in: a span's deltas, and the later layers' tables transposed."""
    return SPAN * plan.units + plan.start[plan.layers] - plan.start[1]


@jit
def _transpose(plan: LayerPlan, weights: Vector, out: Vector) -> None:
    for layer in range(1, plan.layers):
        table, turned = weights[plan.start[layer] :], out[plan.start[layer] - plan.start[1] :]
        inputs, width = plan.width[layer - 1], plan.width[layer]
        for column in range(width):
            for row in range(inputs):
                turned[np.uint64(column * inputs + row)] = table[np.uint64(row * width + column)]


@entry
def backward(
    plan: LayerPlan,
    weights: Vector,
    observations: Observations,
    chosen: Ints,
    start: int,
    end: int,
    units: Vector,
    slopes: Vector,
    room: Vector,
    gradient: Vector,
) -> None:
    """Add to `gradient`, given the loss's `slopes` by the last layer's units."""
    total, found, last = len(chosen), _new_occurrences(), plan.layers - 1
    found.bits[: plan.rows[0]] = 0
    deltas, transposed = room[: SPAN * plan.units], room[SPAN * plan.units :]
    _transpose(plan, weights, transposed)
    for first in range(start, end, SPAN):
        stop = min(first + SPAN, end)
        count = stop - first
        delta, gate = deltas[_layer(plan, SPAN, last, 0, count)], units[_layer(plan, total, last, first, stop)]
        for at in range(0, len(delta), BLOCK):
            store(delta, at, where_positive(load(gate, at), load(slopes, first * plan.width[last] + at)))

        for layer in range(last, 0, -1):
            table, inputs, width = gradient[plan.start[layer] :], plan.width[layer - 1], plan.width[layer]
            before, after = units[_layer(plan, total, layer - 1, first, stop)], delta
            add_product(table, before, after, (inputs, count, width), (width, 1, inputs, width))
            add_chosen_rows(table[inputs * width :][:width], after, bit(count) - 1)
            delta, turned = (
                deltas[_layer(plan, SPAN, layer - 1, 0, count)],
                transposed[plan.start[layer] - plan.start[1] :],
            )
            zero(delta)
            add_product(delta, after, turned, (count, width, inputs), (inputs, width, 1, inputs))
            rectify(delta, before)

        # The first layer goes by feature, which writes each row of the gradient once for the whole span.
        for place in range(_find_features(plan, observations, chosen[first:stop], delta, gradient, found)):
            row, width = found.features[place], plan.width[0]
            fetch_row(gradient, found.features[place + AHEAD], width)
            if place % _ROWS_EACH == 0 and place < _ROWS_EACH * SPAN:
                upcoming = stop + place // _ROWS_EACH
                _fetch_units(plan, units, total, upcoming)
                fetch_observation(observations, chosen, upcoming, USUAL_LENGTH)
                fetch_row(slopes, upcoming, plan.width[last])
            add_chosen_rows(gradient[row * width :][:width], delta, found.bits[np.uint64(row)])
            found.bits[np.uint64(row)] = 0
