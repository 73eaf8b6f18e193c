"""Blocks of 64 floats as values that stay in vector registers, for a network's inner loops.

LLVM splits a block into the registers that the processor has. Lanes never mix, except in `lane_sum`, whose order is
fixed, so the width of the registers does not change a result. Interpreted, a block is a NumPy array.
"""

import ctypes
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numba.np.arrayobj import populate_array

from citadels_env.compiling.records import INTERPRETED

BLOCK = 64  # so that one integer holds a flag for each lane
WIDE_REGISTERS = bool(llvm.get_host_cpu_features().get("avx512f"))
"""Whether the registers hold several blocks at once."""
STRIP = BLOCK if WIDE_REGISTERS else 16
"""The lanes of a narrower block, of which five fit in the registers."""

_INT = ir.IntType(32)
_ARRAY, _SHORTS, _HALVES = types.float32[::1], types.int16[::1], types.uint16[::1]


class _BlockType(types.Type):
    def __init__(self, lanes: int) -> None:
        super().__init__(f"block{lanes}")
        self.vector = ir.VectorType(ir.FloatType(), lanes)


@register_model(_BlockType)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


_BLOCK, _STRIP = _BlockType(BLOCK), _BlockType(STRIP)
_VECTOR = _BLOCK.vector


def _pointer(context: Any, builder: Any, array: Any, start: Any, vector: Any, kind: Any = _ARRAY) -> Any:
    array = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_pointer(context, builder, args[0], args[1], signature.return_type.vector), align=4)


def _emit_load_halves(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = ir.VectorType(_INT, BLOCK // 2)
    halves = _pointer(context, builder, args[0], args[1], ir.VectorType(ir.IntType(16), BLOCK), _HALVES)
    pairs = builder.bitcast(builder.load(halves, align=2), words)
    return builder.bitcast(builder.shuffle_vector(builder.shl(pairs, words(16)), pairs, _lanes(0, BLOCK)), _VECTOR)


def _repeated(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, _INT(0))
    return builder.shuffle_vector(first, vector(None), ir.VectorType(_INT, vector.count)(None))


def _emit_repeat(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _repeated(builder, args[0], signature.return_type.vector)


def _lanes(first: int, count: int) -> Any:
    return ir.VectorType(_INT, count)(list(range(first, first + count)))


@intrinsic
def _zeros(_: Any) -> Any:
    return _BLOCK(), lambda context, builder, signature, args: _VECTOR(None)


@intrinsic
def _load(_: Any, array: Any, start: Any) -> Any:
    if array.dtype == types.uint16:
        return _BLOCK(_HALVES, types.int64), _emit_load_halves
    return _BLOCK(_ARRAY, types.int64), _emit_load


@intrinsic
def _load_strip(_: Any, array: Any, start: Any) -> Any:
    return _STRIP(_ARRAY, types.int64), _emit_load


@intrinsic
def _store(_: Any, array: Any, start: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _pointer(context, builder, args[0], args[1], block.vector), align=4)
        return context.get_dummy_value()

    return types.none(_ARRAY, types.int64, block), emit


@intrinsic
def _repeat(_: Any, value: Any) -> Any:
    return _BLOCK(types.float32), _emit_repeat


@intrinsic
def _repeat_strip(_: Any, value: Any) -> Any:
    return _STRIP(types.float32), _emit_repeat


@intrinsic
def _plus(_: Any, first: Any, second: Any) -> Any:
    return _BLOCK(_BLOCK, _BLOCK), lambda context, builder, signature, args: builder.fadd(*args)


@intrinsic
def _multiply_add(_: Any, first: Any, second: Any, total: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = ir.FunctionType(total.vector, [total.vector] * 3), f"llvm.fmuladd.v{total.vector.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return total(total, total, total), emit


@intrinsic
def _where_positive(_: Any, gate: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], _VECTOR(None)), args[1], _VECTOR(None))

    return _BLOCK(_BLOCK, _BLOCK), emit


@intrinsic
def _nonzero(_: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.fcmp_unordered("!=", args[0], _VECTOR(None)), ir.IntType(BLOCK))

    return types.int64(_BLOCK), emit


@intrinsic
def _outside(_: Any, numbers: Any, start: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(16), BLOCK)
        block = builder.load(_pointer(context, builder, args[0], args[1], vector, _SHORTS), align=2)
        low, high = (_repeated(builder, builder.trunc(end, vector.element), vector) for end in args[2:])
        flags = builder.icmp_unsigned(">=", builder.sub(block, low), builder.sub(high, low))
        return builder.bitcast(flags, ir.IntType(BLOCK))

    return types.int64(_SHORTS, types.int64, types.int64, types.int64), emit


@intrinsic
def _lane_sum(_: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, half = args[0], BLOCK // 2
        while half:
            value = builder.fadd(*(builder.shuffle_vector(value, value, _lanes(at, half)) for at in (0, half)))
            half //= 2
        return builder.extract_element(value, _INT(0))

    return types.float32(_BLOCK), emit


@intrinsic
def _floats_at(_: Any, address: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, step = context.make_array(_ARRAY)(context, builder), args[1].type(4)
        data = builder.inttoptr(args[0], ir.FloatType().as_pointer())
        return populate_array(array, data, [args[1]], [step], step, meminfo=None)._getvalue()

    return _ARRAY(types.int64, types.int64), emit


def _load_interpreted(array: Any, start: int) -> Any:
    block = array[start : start + BLOCK]
    if array.dtype == np.uint16:
        pairs = block.view(np.uint32)
        return np.concatenate([pairs << 16, pairs]).view(np.float32)
    return block.copy()


def _store_interpreted(array: Any, start: int, block: Any) -> None:
    array[start : start + len(block)] = block


def _nonzero_interpreted(block: Any) -> int:
    return int.from_bytes(np.packbits(block != 0, bitorder="little").tobytes(), "little")


def _outside_interpreted(numbers: Any, start: int, low: int, high: int) -> int:
    block = numbers[start : start + BLOCK]
    return _nonzero_interpreted((block < low) | (block >= high))


def _floats_at_interpreted(address: int, size: int) -> Any:
    return np.ctypeslib.as_array((ctypes.c_float * size).from_address(address))


zeros: Any = (lambda: np.zeros(BLOCK, np.float32)) if INTERPRETED else _zeros

load: Any = _load_interpreted if INTERPRETED else _load
"""`load(array, start)` reads a block from a float32 array, and `store(array, start, block)` writes one.

From uint16s it reads floats of 16 bits, two to a word, with one shift. A word's low half is a bfloat16 in the first
half of the block. The whole word, as a float32, is that lane of the second half.
"""

store: Any = _store_interpreted if INTERPRETED else _store

repeat: Any = (lambda value: np.full(BLOCK, value, np.float32)) if INTERPRETED else _repeat
"""`repeat(value)` has that value in every lane."""

load_strip: Any = (lambda array, start: array[start : start + STRIP].copy()) if INTERPRETED else _load_strip
repeat_strip: Any = (lambda value: np.full(STRIP, value, np.float32)) if INTERPRETED else _repeat_strip
"""As `load` and `repeat`. Only `store` and `multiply_add` take strips."""

plus: Any = np.add if INTERPRETED else _plus

multiply_add: Any = (lambda first, second, total: first * second + total) if INTERPRETED else _multiply_add
"""`multiply_add(first, second, total)` is `first * second + total`, rounded once where the processor can do that."""

where_positive: Any = (lambda gate, block: block * (gate > 0)) if INTERPRETED else _where_positive
"""`where_positive(gate, block)` zeroes the lanes in which `gate` is not above 0: a ReLU, or its derivative."""

nonzero: Any = _nonzero_interpreted if INTERPRETED else _nonzero
"""`nonzero(block)` has a bit for each lane that is not 0."""

outside: Any = _outside_interpreted if INTERPRETED else _outside
"""`outside(numbers, start, low, high)` has a bit for each of a block of int16s that is not in `range(low, high)`."""

lane_sum: Any = np.sum if INTERPRETED else _lane_sum

floats_at: Any = _floats_at_interpreted if INTERPRETED else _floats_at
"""`floats_at(address, size)` is a float32 array over memory that something else keeps alive."""
