"""Things that a processor does well and numba does not offer. `docs/performance.md` says what they gain."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from citadels_env.compiling.records import INTERPRETED

LANES = 8
CACHE_LINE = 64

_BYTE, _INT = ir.IntType(8), ir.IntType(32)


def _spread_interpreted(out: Any, start: int, mask: int, value: float) -> None:
    out[start : start + LANES] = [value * (mask >> lane & 1) for lane in range(LANES)]


@intrinsic
def _spread(_: Any, out: Any, start: Any, mask: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(out)(context, builder, args[0])
        if context.enable_boundscheck:
            last = builder.add(args[1], args[1].type(LANES - 1))
            cgutils.do_boundscheck(context, builder, last, array.nitems)
        floats, lanes = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT, LANES)

        def repeated(scalar: Any, kind: Any) -> Any:
            first = builder.insert_element(kind(None), scalar, _INT(0))
            return builder.shuffle_vector(first, kind(None), lanes(None))

        chosen = builder.and_(repeated(builder.trunc(args[2], _INT), lanes), lanes([1 << i for i in range(LANES)]))
        values = builder.select(
            builder.icmp_unsigned("!=", chosen, lanes(None)), repeated(args[3], floats), floats(None)
        )
        builder.store(values, builder.bitcast(builder.gep(array.data, [args[1]]), floats.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(types.float32[::1], types.int64, types.int64, types.float32), emit


@intrinsic
def _prefetch(_: Any, source: Any, start: Any, stop: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer(), _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        is_array = isinstance(source, types.Array)
        data = context.make_array(source)(context, builder, args[0]).data if is_array else args[0]
        base = builder.bitcast(data, _BYTE.as_pointer())
        with cgutils.for_range_slice(builder, args[1], args[2], args[1].type(CACHE_LINE)) as (offset, _):
            builder.call(function, [builder.gep(base, [offset]), _INT(0), _INT(3), _INT(1)])  # read, keep, data
        return context.get_dummy_value()

    return types.none(source, types.int64, types.int64), emit


@intrinsic
def _wipe(_: Any, out: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(out)(context, builder, args[0])
        base, size = builder.bitcast(array.data, _BYTE.as_pointer()), builder.mul(array.nitems, array.itemsize)
        line, word = ir.VectorType(_BYTE, CACHE_LINE), size.type

        def zero_line(offset: Any) -> None:
            builder.store(line(None), builder.bitcast(builder.gep(base, [offset]), line.as_pointer()), align=1)

        last = builder.sub(size, word(CACHE_LINE))
        with builder.if_else(builder.icmp_signed("<", last, word(0))) as (short, long):
            with short:
                cgutils.memset(builder, base, size, 0)
            with long:
                zero_line(word(0))
                zero_line(last)
                aligned = builder.and_(builder.neg(builder.ptrtoint(base, word)), word(CACHE_LINE - 1))
                with cgutils.for_range_slice(builder, aligned, last, word(CACHE_LINE)) as (offset, _):
                    zero_line(offset)
                    builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)  # or LLVM calls memset
        return context.get_dummy_value()

    return types.none(out), emit


wipe: Any = (lambda out: out.fill(0)) if INTERPRETED else _wipe
"""`wipe(out)` zeroes a contiguous array with plain vector stores. At a few kilobytes, memset starts too slowly."""

spread: Any = _spread_interpreted if INTERPRETED else _spread
"""`spread(out, start, mask, value)` writes eight float32s without a branch: `value` for each low bit set, else 0."""

prefetch: Any = (lambda source, start, stop: None) if INTERPRETED else _prefetch
"""`prefetch(source, start, stop)` starts loading bytes of a record or an array into the cache. It is only a hint to
the processor, so the bytes may lie past the end."""
