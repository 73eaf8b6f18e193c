"""Fixed-size records, arrays and enums that mean the same to Python, mypy and numba."""

from enum import EnumType, IntEnum
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic, typeof_impl

INTERPRETED = bool(config.DISABLE_JIT)
"""Whether `NUMBA_DISABLE_JIT=1` is set, so that all compiled code runs as plain Python."""


class _CodeType(EnumType):
    pass


class Code(IntEnum, metaclass=_CodeType):
    """An enum whose members are plain integers in compiled code, so that they can index arrays."""


typeof_impl.register(_CodeType)(lambda enum, _: types.Module(enum))
typeof_impl.register(Code)(lambda member, _: types.int64)


class _Field:
    def __init__(self, dtype: np.dtype, shape: tuple[int, ...]) -> None:
        self.dtype, self.shape = dtype, shape

    def __set_name__(self, owner: type, name: str) -> None:
        if hasattr(np.record, name):
            raise TypeError(f"{owner.__name__}.{name} would be hidden by numpy.record.{name}")
        self.name = name

    def __get__(self, record: "Record", owner: type) -> Any:
        if record is None:
            return self
        if not (self.shape or self.dtype.names):
            return record.scalar[self.name].item()
        views = vars(record)
        if self.name not in views:  # An array or a nested record is a window on the bytes, and slow to make.
            views[self.name] = getattr(record.scalar, self.name)
        return views[self.name]

    def __set__(self, record: "Record", value: Any) -> None:
        record.scalar[self.name] = value


def _dtype(kind: type) -> np.dtype:
    return kind.dtype if issubclass(kind, Record) else np.dtype(kind)


def field(kind: type, *shape: int) -> Any:
    """Declare a field of a `Record`: a NumPy scalar type or another record, and its shape if it is an array."""
    dtype = _dtype(kind)
    if INTERPRETED and dtype.kind in "iu":
        dtype = np.dtype(np.int64)  # Compiled arithmetic widens to 64 bits, and NumPy's does not.
    return _Field(dtype, shape)


class Record:
    """A block of bytes with named fields. A subclass starts with its parent's fields, at the same offsets.

    Prefer signed integers: numba turns `uint64 + int64` into a float.
    """

    dtype: ClassVar[np.dtype]
    _with_attributes: ClassVar[np.dtype]
    _fields: ClassVar[tuple[tuple[str, np.dtype, tuple[int, ...]], ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields += tuple((name, f.dtype, f.shape) for name, f in vars(cls).items() if isinstance(f, _Field))
        cls.dtype = np.dtype(list(cls._fields), align=True)
        cls._with_attributes = np.dtype((np.record, cls.dtype))

    def __init__(self, data: Any = None) -> None:
        """A record of zeros, or a copy of these bytes."""
        self.data = bytearray(self.dtype.itemsize if data is None else data)  # numba looks for `data`
        if len(self.data) != self.dtype.itemsize:
            raise ValueError(f"a {type(self).__name__} has {self.dtype.itemsize} bytes, not {len(self.data)}")

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (bytes(self.data),)

    def copy(self) -> Self:
        return type(self)(self.data)

    @cached_property
    def scalar(self) -> Any:
        """The same bytes as a `numpy.record`."""
        return np.frombuffer(self.data, self._with_attributes)[0]

    @classmethod
    def offset(cls, name: str) -> int:
        """Where a field starts, in bytes."""
        assert cls.dtype.fields is not None
        return int(cls.dtype.fields[name][1])


def array_of(kind: type, ndim: int = 1) -> Any:
    """The numba type of a C-ordered array, to annotate an argument with: `Annotated[Any, array_of(np.int8, 2)]`."""
    return types.Array(from_dtype(_dtype(kind)), ndim, "C")


Ints = Annotated[Any, array_of(np.int64)]
Floats = Annotated[Any, array_of(np.float64)]


def _assign_interpreted(target: Any, source: Any, size: int | None = None) -> None:
    for name, (_, offset) in target.dtype.fields.items():
        if size is None or offset < size:
            target[name] = source[name]


def _clear_interpreted(target: Any, size: int | None = None) -> None:
    _assign_interpreted(target, np.zeros(1, target.dtype)[0], size)


def _bytes_to_touch(context: Any, signature: Any, args: Any) -> Any:
    whole = context.get_constant(types.intp, signature.args[0].size)
    return args[-1] if signature.args[-1] == types.intp else whole


@intrinsic
def _assign(_: Any, target: Any, source: Any, size: Any = None) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], _bytes_to_touch(context, signature, args), 1)
        return context.get_dummy_value()

    return types.none(target, target, types.intp if size else types.Omitted(None)), emit


@intrinsic
def _clear(_: Any, target: Any, size: Any = None) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], _bytes_to_touch(context, signature, args), 0)
        return context.get_dummy_value()

    return types.none(target, types.intp if size else types.Omitted(None)), emit


assign: Any = _assign_interpreted if INTERPRETED else _assign
"""`assign(target, source[, size])` copies a record, or its first `size` bytes, over another of the same kind."""

clear: Any = _clear_interpreted if INTERPRETED else _clear
"""`clear(record[, size])` zeroes a record, or its first `size` bytes."""
