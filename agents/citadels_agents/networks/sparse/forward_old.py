"""The sparse network's policy and value, for compiled code."""

import math
from typing import Annotated, Any

import numpy as np
from numba import types

from citadels_agents.networks.sparse.kernels import Numbers, Vector, add_rows, copy_row, dot_row, rectify, zero
from citadels_agents.networks.sparse.plan import MAX_UNITS, LayerPlan
from citadels_env.bot_api import MAX_LEGAL, sparse_layout
from citadels_env.compiling import Record, bits, entry, field, jit
from citadels_env.compiling.scratch import on_stack
from citadels_env.compiling.vectors import (
    BLOCK,
    load,
    nonzero,
)

Span = Annotated[slice, types.slice2_type]

FEATURES = sparse_layout.FEATURES
FIRST_ACTION, ACTIONS_END = FEATURES, FEATURES + sparse_layout.ACTION[2]
VALUE_ROW = sparse_layout.SIZE - FEATURES  # in the tokens' table


class Verdict(Record):
    """What the network makes of one observation."""

    count: int = field(np.int64)  # of legal actions
    value: float = field(np.float64)
    legal: list[int] = field(np.int16, MAX_LEGAL)
    logits: list[float] = field(np.float32, MAX_LEGAL)
    chances: Any = field(np.float32, MAX_LEGAL)  # once `soften` has been called


class Terms(Record):
    """Room for the rows of a table that go into one sum, and for their factors."""

    rows: Any = field(np.int16, MAX_UNITS)
    scales: Any = field(np.float32, MAX_UNITS)


class _Units(Record):
    floats: Any = field(np.float32, MAX_UNITS)


new_answer, new_terms, _new_units = on_stack(Verdict), on_stack(Terms), on_stack(_Units)


@jit
def _list_nonzero(units: Vector, terms: Terms) -> int:
    count = 0
    for at in range(0, len(units), BLOCK):
        for lane in bits(nonzero(load(units, at))):
            place = np.uint64(count)
            terms.rows[place], terms.scales[place] = at + lane, units[np.uint64(at + lane)]
            count += 1
    return count


@jit
def units_of(plan: LayerPlan, layer: int) -> Span:
    return slice(plan.first_unit[layer], plan.first_unit[layer] + plan.width[layer])


@jit
def count_features(observation: Numbers) -> int:
    """They come first. This goes a cache line at a time, and never reads far into the padding."""
    count = 0
    while 0 < observation[count + 31] < FEATURES:
        count += 32
    for step in (16, 8, 4, 2, 1):
        count += step * (0 < observation[count + step - 1] < FEATURES)
    return count


@jit
def write_first_layer(weights: Vector, observation: Numbers, out: Vector) -> None:
    terms, features = new_terms(), count_features(observation)
    terms.scales[:features] = 1
    zero(out)
    add_rows(out, weights, observation, terms.scales[:], features)
    rectify(out, out)


@jit
def write_answer(plan: LayerPlan, weights: Vector, observation: Numbers, last: Vector, answer: Verdict) -> None:
    """From the last hidden layer."""
    tokens, count, logit = weights[plan.start[plan.layers] :], 0, 0.0
    for number in observation[count_features(observation) :]:
        if number == 0:
            break
        starts = number < ACTIONS_END
        count += starts
        logit = logit * (not starts) + dot_row(last, tokens, number - FEATURES)
        answer.logits[count - 1] = logit
        answer.legal[count - 1] = number - FIRST_ACTION if starts else answer.legal[count - 1]
    answer.count, answer.value = count, dot_row(last, tokens, VALUE_ROW)


@entry
def evaluate(plan: LayerPlan, weights: Vector, observation: Numbers, answer: Verdict) -> None:
    """For one observation, reading the weights is the cost. So this skips the rows of the units that are zero."""
    terms, units = new_terms(), _new_units().floats[:]
    out = units[units_of(plan, 0)]
    write_first_layer(weights, observation, out)
    for layer in range(1, plan.layers):
        table, count = weights[plan.start[layer] :], _list_nonzero(out, terms)
        out = units[units_of(plan, layer)]
        copy_row(out, table, plan.rows[layer] - 1)
        add_rows(out, table, terms.rows[:], terms.scales[:], count)
        rectify(out, out)
    write_answer(plan, weights, observation, out, answer)


@jit
def soften(answer: Verdict, temperature: float) -> float:
    """Write the chances, and return the logit that would have a chance of 1."""
    most, total = -math.inf, 0.0
    for place in range(answer.count):
        most = max(most, answer.logits[place])
    for place in range(answer.count):
        gap = answer.logits[place] - most
        answer.chances[place] = math.exp(np.float32(gap / temperature)) if gap < 0 else 1.0
        total += answer.chances[place]
    for place in range(answer.count):
        answer.chances[place] /= total
    return most + temperature * math.log(total)


@jit
def place_drawn(answer: Verdict, draw: float) -> int:
    """For a draw in [0, 1). A place with a chance of 0 is never drawn."""
    place, below = 0, 0.0
    for index in range(answer.count):
        place = index if answer.chances[index] > 0 and below <= draw else place
        below += answer.chances[index]
    return place
