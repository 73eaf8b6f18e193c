"""The sparse network on many observations at once, forward and backward, for training."""

import math
from typing import Annotated, Any

import numpy as np

from citadels_agents.networks.sparse.forward_old import (
    ACTIONS_END,
    FEATURES,
    FIRST_ACTION,
    VALUE_ROW,
    Terms,
    count_features,
    new_answer,
    new_terms,
    place_drawn,
    soften,
    units_of,
    write_answer,
    write_first_layer,
)
from citadels_agents.networks.sparse.kernels import (
    Numbers,
    Vector,
    add_product,
    add_rows,
    add_to_rows,
    copy_row,
    rectify,
    zero,
)
from citadels_agents.networks.sparse.plan import LayerPlan
from citadels_env.compiling import Code, Floats, Ints, array_of, entry, jit
from citadels_env.compiling.hardware import prefetch

Matrix = Annotated[Any, array_of(np.float32, 2)]
Observations = Annotated[Any, array_of(np.int16, 2)]

SPAN = 96  # samples in one matrix product; few enough for a block of each to stay in the nearest cache
_AHEAD = 3  # samples
_USUAL_BYTES = 384  # of an observation, before its padding


class Column(Code):
    """Of the ratings of actions, and of the loss's derivatives by them."""

    LOG_PROB = 0
    ENTROPY = 1
    VALUE = 2


@jit
def _fetch_ahead(observations: Observations, sample: int) -> None:
    start = (sample + _AHEAD) * observations.strides[0]
    prefetch(observations, start, start + _USUAL_BYTES)


@jit
def _write_later_layers(plan: LayerPlan, weights: Vector, units: Matrix) -> None:
    flat, stride = units.reshape(-1), units.shape[1]
    for layer in range(1, plan.layers):
        table, inputs, width = weights[plan.start[layer] :], plan.width[layer - 1], plan.width[layer]
        own = units_of(plan, layer)
        for sample in range(len(units)):
            copy_row(units[sample][own], table, inputs)
        out, before = flat[plan.first_unit[layer] :], flat[plan.first_unit[layer - 1] :]
        add_product(out, before, table, (len(units), inputs, width), (stride, stride, 1, width))
        for sample in range(len(units)):
            rectify(units[sample][own], units[sample][own])


@entry
def rate(
    plan: LayerPlan,
    weights: Vector,
    observations: Observations,
    draws: Floats,
    actions: Ints,
    ratings: Matrix,
    units: Matrix,
    log_probs: Matrix,
) -> None:
    """Rate the `actions`, after choosing them if there are `draws`. The last two arrays are for `add_gradient`."""
    answer = new_answer()
    for sample in range(len(observations)):
        if sample % SPAN == 0:
            for ahead in range(sample, min(sample + SPAN, len(observations))):
                _fetch_ahead(observations, ahead)
                write_first_layer(weights, observations[ahead], units[ahead][units_of(plan, 0)])
            _write_later_layers(plan, weights, units[sample : sample + SPAN])
        write_answer(plan, weights, observations[sample], units[sample][units_of(plan, plan.layers - 1)], answer)
        certain, entropy, taken = soften(answer, 1.0), 0.0, math.nan
        if len(draws):
            actions[sample] = answer.legal[place_drawn(answer, draws[sample])]
        for place in range(answer.count):
            log_probs[sample, place] = log_prob = answer.logits[place] - certain
            entropy -= answer.chances[place] * log_prob
            taken = log_prob if answer.legal[place] == actions[sample] else taken
        rating = ratings[sample]
        rating[Column.LOG_PROB], rating[Column.ENTROPY], rating[Column.VALUE] = taken, entropy, answer.value


@jit
def _list_tokens(
    observation: Numbers, action: int, log_probs: Vector, entropy: float, slopes: Vector, terms: Terms
) -> int:
    """Each token's row, scaled by the loss's derivative by its action's logit; and then the value's row."""
    count, place, slope = 0, 0, 0.0
    for number in observation[count_features(observation) :]:
        if number == 0:
            break
        if number < ACTIONS_END:
            chance = math.exp(log_probs[place])
            slope = slopes[Column.LOG_PROB] * ((number - FIRST_ACTION == action) - chance)
            slope -= slopes[Column.ENTROPY] * chance * (log_probs[place] + entropy)
            place += 1
        terms.rows[count], terms.scales[count] = number - FEATURES, slope
        count += 1
    terms.rows[count], terms.scales[count] = VALUE_ROW, slopes[Column.VALUE]
    return count + 1


@jit
def _go_back_through_later_layers(
    plan: LayerPlan, transposed: Vector, units: Matrix, deltas: Matrix, gradient: Vector
) -> None:
    count, stride, left = len(units), units.shape[1], len(transposed)
    ones = new_terms().scales[:1]
    ones[0] = 1
    for layer in range(plan.layers - 1, 0, -1):
        table, inputs, width = gradient[plan.start[layer] :], plan.width[layer - 1], plan.width[layer]
        before, after = plan.first_unit[layer - 1], deltas.reshape(-1)[plan.first_unit[layer] :]
        add_product(table, units.reshape(-1)[before:], after, (inputs, count, width), (width, 1, stride, stride))
        add_product(table[inputs * width :], ones, after, (1, count, width), (width, 0, 0, stride))
        left -= inputs * width
        add_product(
            deltas.reshape(-1)[before:], after, transposed[left:], (count, width, inputs), (stride, stride, 1, inputs)
        )
        for sample in range(count):
            rectify(deltas[sample][units_of(plan, layer - 1)], units[sample][units_of(plan, layer - 1)])


@entry
def add_gradient(
    plan: LayerPlan,
    weights: Vector,
    transposed: Vector,
    observations: Observations,
    actions: Ints,
    ratings: Matrix,
    units: Matrix,
    log_probs: Matrix,
    slopes: Matrix,
    deltas: Matrix,
    gradient: Vector,
) -> None:
    """Back-propagate `slopes` through what `rate` did.

    `transposed` is the later layers' tables, without their biases. `deltas` is room for SPAN rows like the `units`.
    """
    terms, tokens, last = new_terms(), plan.start[plan.layers], units_of(plan, plan.layers - 1)
    for first in range(0, len(observations), SPAN):
        stop = min(first + SPAN, len(observations))
        for sample in range(first, stop):
            _fetch_ahead(observations, sample)
            prefetch(units[sample], units.strides[0], 2 * units.strides[0])
            prefetch(log_probs[sample], log_probs.strides[0], log_probs.strides[0] + 1)
            seen, entropy, delta = observations[sample], ratings[sample, Column.ENTROPY], deltas[sample - first]
            count = _list_tokens(seen, actions[sample], log_probs[sample], entropy, slopes[sample], terms)
            zero(delta[: plan.units])
            add_rows(delta[last], weights[tokens:], terms.rows[:], terms.scales[:], count)
            add_to_rows(gradient[tokens:], units[sample][last], terms.rows[:], terms.scales[:], count)
            rectify(delta[last], units[sample][last])
        _go_back_through_later_layers(plan, transposed, units[first:stop], deltas, gradient)
        terms.scales[: observations.shape[1]] = 1
        for sample in range(first, stop):
            seen, delta = observations[sample], deltas[sample - first]
            add_to_rows(gradient, delta[units_of(plan, 0)], seen, terms.scales[:], count_features(seen))
