"""Working memory for compiled code, which is called too often to allocate any."""

from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic

from citadels_env.compiling.records import INTERPRETED, Record


def on_stack(kind: type[Record]) -> Any:
    """A function that makes a record with arbitrary contents. The record lasts until its caller returns."""
    if INTERPRETED:
        return lambda: kind().scalar

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once(builder, context.get_value_type(types.int64), size=-(-kind.dtype.itemsize // 8))
        return builder.bitcast(words, context.get_value_type(signature.return_type))

    return intrinsic(lambda _: (from_dtype(kind.dtype)(), emit))


def laid_over(kind: type[Record]) -> Any:
    """A function that reads the start of a bot's parameters by name, as a record of floats."""
    if INTERPRETED:
        return lambda numbers: numbers[: kind.dtype.itemsize // numbers.itemsize].view((np.record, kind.dtype))[0]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        return builder.bitcast(array.data, context.get_value_type(signature.return_type))

    return intrinsic(lambda _, numbers: (from_dtype(kind.dtype)(numbers), emit))
