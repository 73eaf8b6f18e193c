"""The sparse network's policy and value for one observation, inside compiled loops."""

import math
from typing import Any

import numpy as np

from citadels_agents.networks.sparse.kernels import Numbers, Vector, first_outside, in_pairs, row_readers
from citadels_agents.networks.sparse.plan import MAX_UNITS, LayerPlan
from citadels_env.bot_api import MAX_LEGAL, State, sparse_layout, write_sparse, write_sparse_v2
from citadels_env.compiling import Record, bits, entry, field, jit
from citadels_env.compiling.scratch import on_stack
from citadels_env.compiling.vectors import (
    BLOCK,
    load,
    multiply_add,
    nonzero,
    repeat,
    store,
    where_positive,
)

ACTIONS = sparse_layout.ACTION[2]  # The first tokens are the actions.


class Verdict(Record):
    """What the network makes of one observation."""

    count: int = field(np.int64)  # of legal actions
    value: float = field(np.float64)
    legal: list[int] = field(np.int16, MAX_LEGAL)
    logits: list[float] = field(np.float32, MAX_LEGAL)
    chances: Any = field(np.float32, MAX_LEGAL)  # once `soften` has been called


class _Units(Record):
    floats: Any = field(np.float32, MAX_UNITS)


new_answer, _new_units = on_stack(Verdict), on_stack(_Units)


@jit
def observe(plan: LayerPlan, g: State, seat: int, out: Numbers) -> None:
    """Write the observation that this network reads. Its count of features tells which that is."""
    if plan.rows[0] == sparse_layout.FEATURES:
        write_sparse(g, seat, out)
    else:
        write_sparse_v2(g, seat, out)


def evaluator(Table: Any) -> Any:
    """`evaluate(plan, weights, observation, answer)`, for weights that are a `Vector`, or `Halves`.

    Reading the weights is the cost, so it skips the rows of the units that are zero.
    """
    rectified_sum, dot_row = row_readers(Table)

    @jit
    def later_layer(out: Vector, table: Table, inputs: Vector) -> None:
        width, bias = len(out), len(inputs) * len(out)
        for at in range(0, in_pairs(width), 2 * BLOCK):
            low, high = load(table, bias + at), load(table, bias + at + BLOCK)
            for first in range(0, len(inputs), BLOCK):
                for lane in bits(nonzero(load(inputs, first))):
                    start, scale = (first + lane) * width + at, repeat(inputs[np.uint64(first + lane)])
                    low = multiply_add(scale, load(table, start), low)
                    high = multiply_add(scale, load(table, start + BLOCK), high)
            store(out, at, where_positive(low, low))
            store(out, at + BLOCK, where_positive(high, high))
        for at in range(in_pairs(width), width, BLOCK):
            low = load(table, bias + at)
            for first in range(0, len(inputs), BLOCK):
                for lane in bits(nonzero(load(inputs, first))):
                    scale = repeat(inputs[np.uint64(first + lane)])
                    low = multiply_add(scale, load(table, (first + lane) * width + at), low)
            store(out, at, where_positive(low, low))

    @entry
    def evaluate(plan: LayerPlan, weights: Table, observation: Numbers, answer: Verdict) -> None:
        units, features = _new_units().floats[:], first_outside(observation, 0, 1, plan.rows[0])
        out = units[: plan.width[0]]
        rectified_sum(out, weights, observation[:features])
        for layer in range(1, plan.layers):
            inputs, out = out, units[plan.first_unit[layer] :][: plan.width[layer]]
            later_layer(out, weights[plan.start[layer] :], inputs)
        tokens, count, logit = weights[plan.start[plan.layers] :], 0, 0.0
        for number in observation[features:]:
            if number == 0:
                break
            row = number - plan.rows[0]
            count += row < ACTIONS
            logit = logit * (row >= ACTIONS) + dot_row(out, tokens, row)
            answer.logits[count - 1] = logit
            answer.legal[count - 1] = row if row < ACTIONS else answer.legal[count - 1]
        answer.count, answer.value = count, dot_row(out, tokens, plan.rows[plan.layers] - 1)

    return evaluate


evaluate = evaluator(Vector)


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
