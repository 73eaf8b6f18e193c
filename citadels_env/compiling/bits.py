"""Sets of small numbers held as the bits of an integer. Each function works in Python and in compiled code."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

F = TypeVar("F", bound=Callable[..., Any])

_WORD = ir.IntType(64)
_ALL_BITS = 2**64 - 1
MIX_STEP = 0x9E3779B97F4A7C15
MIX_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def _compiles_to(emit: Callable[..., Any], result: Any = types.int64) -> Callable[[F], F]:
    """Give a function of integers its machine code: `emit(builder, *arguments)`."""

    def register(function: F) -> F:
        arguments = [types.int64] * function.__code__.co_argcount

        def one(value: Any) -> Any:
            return result(*arguments) if isinstance(value, types.Integer) else None

        def two(first: Any, second: Any) -> Any:
            return one(first) and one(second)

        type_callable(function)(lambda _: one if len(arguments) == 1 else two)
        lower_builtin(function, *arguments)(lambda context, builder, _, values: emit(builder, *values))
        return function

    return register


def _emit_lowest(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


def _emit_mix(builder: Any, value: Any) -> Any:
    value = builder.mul(builder.add(value, _WORD(1)), _WORD(MIX_STEP))
    for shift, factor in MIX_ROUNDS:
        value = builder.mul(builder.xor(value, builder.lshr(value, _WORD(shift))), _WORD(factor))
    return builder.lshr(value, _WORD(1))


@_compiles_to(lambda builder, index: builder.shl(_WORD(1), index))
def bit(index: int) -> int:
    """The set that holds only `index`."""
    return 1 << int(index)


@_compiles_to(lambda builder, mask, index: builder.trunc(builder.lshr(mask, index), ir.IntType(1)), types.boolean)
def has_bit(mask: int, index: int) -> bool:
    return bool(int(mask) >> int(index) & 1)


@_compiles_to(lambda builder, mask: builder.ctpop(mask))
def popcount(mask: int) -> int:
    return int(mask).bit_count()


@_compiles_to(_emit_lowest)
def lowest(mask: int) -> int:
    """The smallest member of a set that is not empty."""
    return int(mask & -mask).bit_length() - 1


@_compiles_to(lambda builder, mask: builder.sub(_WORD(63), builder.ctlz(mask, cgutils.false_bit)))
def highest(mask: int) -> int:
    """The largest member of a set that is not empty."""
    return int(mask).bit_length() - 1


@_compiles_to(_emit_mix)
def mix(value: int) -> int:
    """The top 63 bits of output number `value` of the SplitMix64 generator."""
    value = (int(value) + 1) * MIX_STEP & _ALL_BITS
    for shift, factor in MIX_ROUNDS:
        value = (value ^ value >> shift) * factor & _ALL_BITS
    return value >> 1


class _BitsType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits", types.int64)


@register_model(_BitsType)
class _BitsModel(models.PrimitiveModel):
    """A pointer to the members not yet visited."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@_compiles_to(cgutils.alloca_once_value, _BitsType())
def bits(mask: int) -> Iterator[int]:
    """The members of a set, smallest first."""
    mask = int(mask)
    while mask:
        yield lowest(mask)
        mask &= mask - 1


@lower_builtin("iternext", _BitsType)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    mask = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", mask, _WORD(0)))
    result.yield_(_emit_lowest(builder, mask))
    builder.store(builder.and_(mask, builder.sub(mask, _WORD(1))), args[0])
