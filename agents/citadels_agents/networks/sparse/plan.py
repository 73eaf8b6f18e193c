"""Where a sparse network's weights lie in its one array.

The network is a chain of tables. A layer is a weighted sum of the rows of its table: the first of the rows of the
features, and each later one of a row for each unit before it, and of a last row as its bias. The
final table has a row for each token, and a last one for the value.
"""

from collections.abc import Sequence

import numpy as np

from citadels_env.compiling import Record, field
from citadels_env.compiling.vectors import BLOCK

MAX_LAYERS = 7
MAX_UNITS = 4096  # in all layers together; a search keeps them on its stack
MAX_FEATURES = 8192  # for compiled code, which keeps a word for each on its stack


class LayerPlan(Record):
    layers: int = field(np.int64)  # also the index of the tokens' table
    units: int = field(np.int64)
    weights: int = field(np.int64)
    start: list[int] = field(np.int64, MAX_LAYERS + 1)  # [table] in the weights
    rows: list[int] = field(np.int64, MAX_LAYERS + 1)
    width: list[int] = field(np.int64, MAX_LAYERS + 1)
    first_unit: list[int] = field(np.int64, MAX_LAYERS + 1)


PLAN_FLOATS = -(-LayerPlan.dtype.itemsize // (4 * BLOCK)) * BLOCK
"""The room that a plan takes in front of the weights, where a compiled bot carries both."""


def plan_for(features: int, tokens: int, hidden: Sequence[int]) -> LayerPlan:
    is_list = isinstance(hidden, list | tuple) and all(type(width) is int and width > 0 for width in hidden)
    if not (is_list and 0 < len(hidden) <= MAX_LAYERS and sum(hidden) <= MAX_UNITS) or any(n % BLOCK for n in hidden):
        raise ValueError(
            f"hidden must list 1 to {MAX_LAYERS} layer widths, each a multiple of {BLOCK} and together at most "
            f"{MAX_UNITS}, such as [256, 128], not {hidden!r}"
        )
    rows = np.array([features, *(width + 1 for width in hidden[:-1]), tokens + 1])
    widths = np.array([*hidden, hidden[-1]])
    plan, tables = LayerPlan(), slice(len(rows))
    plan.layers, plan.units, plan.weights = len(hidden), sum(hidden), rows @ widths
    plan.rows[tables], plan.width[tables] = rows.tolist(), widths.tolist()
    for name, sizes in (("start", rows * widths), ("first_unit", widths)):
        getattr(plan, name)[tables] = sizes.cumsum() - sizes
    return plan
