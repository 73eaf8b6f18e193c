"""The inner loops of the sparse network. A table is a flat array of rows, each a whole number of blocks long."""

from typing import Annotated, Any

import numpy as np
from numba import types

from citadels_env.compiling import Ints, array_of, bits, jit, lowest
from citadels_env.compiling.hardware import prefetch
from citadels_env.compiling.vectors import (
    BLOCK,
    STRIP,
    WIDE_REGISTERS,
    lane_sum,
    load,
    load_strip,
    multiply_add,
    outside,
    plus,
    repeat,
    repeat_strip,
    store,
    where_positive,
    zeros,
)

Vector = Annotated[Any, array_of(np.float32)]
Numbers = Annotated[Any, array_of(np.int16)]
Halves = Annotated[Any, array_of(np.uint16)]  # floats of 16 bits, as `load` reads them
Span = Annotated[slice, types.slice2_type]
Matrix = Annotated[Any, array_of(np.float32, 2)]
Observations = Annotated[Any, array_of(np.int16, 2)]


AHEAD = 4  # rows between the one at work and the one that is asked for
USUAL_LENGTH = 128  # of an observation, before its padding


@jit
def fetch_observation(observations: Observations, chosen: Ints, index: int, numbers: int) -> None:
    """Start loading the first `numbers` of the observation `chosen[index]`, or past the end, of the last."""
    start = chosen[min(index, len(chosen) - 1)] * observations.strides[0]
    prefetch(observations, start, start + numbers * observations.itemsize)


@jit
def fetch_row(table: Vector, row: int, width: int) -> None:
    """Start loading a row, which may lie past the table's end."""
    prefetch(table, row * width * table.itemsize, (row + 1) * width * table.itemsize)


@jit
def first_outside(numbers: Numbers, start: int, low: int, high: int) -> int:
    """The first place from `start` whose number is not in `range(low, high)`, or else the length."""
    for at in range(start & -BLOCK, len(numbers), BLOCK):
        others = outside(numbers, at, low, high) >> max(start - at, 0)
        if others:
            return max(start, at) + lowest(others)
    return len(numbers)


@jit
def in_pairs(width: int) -> int:
    """How many of a row's floats are taken two blocks at a time, which pays only where both stay in registers."""
    return width & -(2 * BLOCK) if WIDE_REGISTERS else 0


def row_readers(Table: Any) -> tuple[Any, Any]:
    """The kernels that take a table of either precision: a `Vector`, or `Halves`."""

    @jit
    def rectified_sum(out: Vector, table: Table, rows: Numbers) -> None:
        """Write the ReLU of the sum of some rows."""
        width = len(out)
        for at in range(0, in_pairs(width), 2 * BLOCK):
            low = high = zeros()
            for row in rows:
                start = int(row) * width + at
                low, high = plus(low, load(table, start)), plus(high, load(table, start + BLOCK))
            store(out, at, where_positive(low, low))
            store(out, at + BLOCK, where_positive(high, high))
        for at in range(in_pairs(width), width, BLOCK):
            low = zeros()
            for row in rows:
                low = plus(low, load(table, int(row) * width + at))
            store(out, at, where_positive(low, low))

    @jit
    def dot_row(units: Vector, table: Table, row: int) -> float:
        total = zeros()
        for at in range(0, len(units), BLOCK):
            total = multiply_add(load(units, at), load(table, row * len(units) + at), total)
        return float(lane_sum(total))

    return rectified_sum, dot_row


rectified_sum, dot_row = row_readers(Vector)


@jit
def add_chosen_rows(out: Vector, table: Vector, chosen: int) -> None:
    """Add to `out` those of a table's first 64 rows whose bits are set."""
    width = len(out)
    for at in range(0, in_pairs(width), 2 * BLOCK):
        low, high = load(out, at), load(out, at + BLOCK)
        for row in bits(chosen):
            low, high = plus(low, load(table, row * width + at)), plus(high, load(table, row * width + at + BLOCK))
        store(out, at, low)
        store(out, at + BLOCK, high)
    for at in range(in_pairs(width), width, BLOCK):
        low = load(out, at)
        for row in bits(chosen):
            low = plus(low, load(table, row * width + at))
        store(out, at, low)


@jit
def back_through_dots(
    units: Vector, table: Vector, rows: Numbers, slopes: Vector, by_units: Vector, by_table: Vector
) -> None:
    """Given a loss's `slopes` by `dot_row` for some rows, write its slopes `by_units`, and add to those `by_table`.

    The list of `rows` ends with -1.
    """
    width = len(units)
    for at in range(0, width, BLOCK):
        block, total, index = load(units, at), zeros(), 0
        while rows[np.uint64(index)] >= 0:  # LLVM would unroll a counted loop, and mispredict the remainder too.
            start, slope = int(rows[np.uint64(index)]) * width + at, repeat(slopes[np.uint64(index)])
            total = multiply_add(slope, load(table, start), total)
            store(by_table, start, multiply_add(slope, block, load(by_table, start)))
            index += 1
        store(by_units, at, total)


@jit
def add_product(
    out: Vector, left: Vector, right: Vector, shape: tuple[int, int, int], strides: tuple[int, int, int, int]
) -> None:
    """`out[i, j] += left[i, k] * right[k, j]`, where `shape` has the lengths of i, k and j.

    The strides are those of i in `out`, of i and k in `left`, and of k in `right`. Four rows share each load from
    `right`.
    """
    (rows, depth, width), (down, left_down, left_along, right_down) = shape, strides
    for at in range(0, width, STRIP):
        for row in range(0, rows & ~3, 4):
            to, start = row * down + at, row * left_down
            a, b = load_strip(out, to), load_strip(out, to + down)
            c, d = load_strip(out, to + 2 * down), load_strip(out, to + 3 * down)
            for k in range(depth):
                strip, place = load_strip(right, k * right_down + at), start + k * left_along
                a = multiply_add(repeat_strip(left[np.uint64(place)]), strip, a)
                b = multiply_add(repeat_strip(left[np.uint64(place + left_down)]), strip, b)
                c = multiply_add(repeat_strip(left[np.uint64(place + 2 * left_down)]), strip, c)
                d = multiply_add(repeat_strip(left[np.uint64(place + 3 * left_down)]), strip, d)
            store(out, to, a)
            store(out, to + down, b)
            store(out, to + 2 * down, c)
            store(out, to + 3 * down, d)
    for at in range(0, width, BLOCK):
        for row in range(rows & ~3, rows):
            total = load(out, row * down + at)
            for k in range(depth):
                scale = repeat(left[np.uint64(row * left_down + k * left_along)])
                total = multiply_add(scale, load(right, k * right_down + at), total)
            store(out, row * down + at, total)


@jit
def copy_row(out: Vector, table: Vector, row: int) -> None:
    for at in range(0, len(out), BLOCK):
        store(out, at, load(table, row * len(out) + at))


@jit
def zero(out: Vector) -> None:
    for at in range(0, len(out), BLOCK):
        store(out, at, zeros())


@jit
def rectify(out: Vector, gate: Vector) -> None:
    """Zero `out` where `gate` is not positive: a ReLU if they are the same, and otherwise its derivative."""
    for at in range(0, len(out), BLOCK):
        store(out, at, where_positive(load(gate, at), load(out, at)))
