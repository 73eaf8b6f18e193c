"""The sparse network's logits and value on many observations at once, forward and backward.

They take the `chosen` rows of the `observations`, and the other arrays have a row for each of those. A row of `logits`
is for the actions in that row of `wanted`, or for all actions if `wanted` has no rows.
"""

from typing import Annotated, Any

import numpy as np

from citadels_agents.networks.sparse.forward import ACTIONS
from citadels_agents.networks.sparse.kernels import (
    AHEAD,
    USUAL_LENGTH,
    Matrix,
    Observations,
    Vector,
    back_through_dots,
    dot_row,
    fetch_observation,
    fetch_row,
    first_outside,
)
from citadels_agents.networks.sparse.plan import LayerPlan
from citadels_env.bot_api import sparse_layout
from citadels_env.compiling import Ints, Record, array_of, entry, field
from citadels_env.compiling.hardware import wipe
from citadels_env.compiling.scratch import on_stack

Actions = Annotated[Any, array_of(np.int64, 2)]


class _Room(Record):
    by_action: Any = field(np.float32, ACTIONS)
    rows: Any = field(np.int16, sparse_layout.LENGTH + 2)
    scales: Any = field(np.float32, sparse_layout.LENGTH + 1)


_new_room = on_stack(_Room)


@entry
def forward(
    plan: LayerPlan,
    weights: Vector,
    observations: Observations,
    is_checked: bool,
    chosen: Ints,
    units: Matrix,
    wanted: Actions,
    logits: Matrix,
    values: Vector,
) -> bool:
    """False if a wanted action does not exist, or an unchecked observation is not features, tokens, then zeros."""
    room, table = _new_room(), weights[plan.start[plan.layers] :]
    features, value_row = plan.rows[0], plan.rows[plan.layers] - 1
    for index in range(len(chosen)):
        seen, last, action = observations[chosen[index]], units[index], 0
        fetch_observation(observations, chosen, index + AHEAD, USUAL_LENGTH if is_checked else len(seen))
        fetch_row(last, AHEAD, len(last))
        start = first_outside(seen, 0, 1, features)
        stop = first_outside(seen, start, features, features + value_row)
        if not is_checked and first_outside(seen, stop, 0, 1) < len(seen):
            return False
        by_action = room.by_action[:] if len(wanted) else logits[index]
        wipe(by_action)
        for number in seen[start:stop]:
            row = number - features
            action = row if row < ACTIONS else action
            by_action[np.uint64(action)] += np.float32(dot_row(last, table, row))
        values[index] = dot_row(last, table, value_row)
        for place in range(wanted.shape[1]):
            if not 0 <= wanted[index, place] < ACTIONS:
                return False
            logits[index, place] = by_action[wanted[index, place]]
    return True


@entry
def backward(
    plan: LayerPlan,
    weights: Vector,
    observations: Observations,
    chosen: Ints,
    units: Matrix,
    wanted: Actions,
    logit_slopes: Matrix,
    value_slopes: Vector,
    unit_slopes: Matrix,
    gradient: Vector,
) -> None:
    """From the loss's slopes by the logits and values, write those by the units, and add to the `gradient`."""
    room, table = _new_room(), weights[plan.start[plan.layers] :]
    features, value_row = plan.rows[0], plan.rows[plan.layers] - 1
    rows, scales = room.rows[:], room.scales[:]
    for index in range(len(chosen)):
        seen, action, by_action = observations[chosen[index]], 0, logit_slopes[index]
        fetch_observation(observations, chosen, index + AHEAD, USUAL_LENGTH)
        fetch_row(units[index], AHEAD, units.shape[1])
        fetch_row(unit_slopes[index], AHEAD, units.shape[1])
        if len(wanted):
            by_action = room.by_action[:]
            wipe(by_action)
            for place in range(wanted.shape[1]):
                if logit_slopes[index, place]:
                    by_action[np.uint64(wanted[index, place])] += logit_slopes[index, place]
        start = first_outside(seen, 0, 1, features)
        count = first_outside(seen, start, features, features + value_row) - start
        for place in range(count):
            rows[place] = row = seen[start + place] - features
            action = row if row < ACTIONS else action
            scales[place] = by_action[np.uint64(action)]
        rows[count], scales[count] = value_row, value_slopes[index]
        rows[count + 1] = -1
        back_through_dots(units[index], table, rows, scales, unit_slopes[index], gradient[plan.start[plan.layers] :])
