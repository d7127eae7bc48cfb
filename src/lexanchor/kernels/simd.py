"""Explicit vectors of 16 floats for Numba. LLVM lowers them to whatever the CPU has.

Addresses are in bytes and are not checked.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from lexanchor.core.types import Floats

LANES = 16
LANE_BYTES = 4 * LANES

_I32 = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lexanchor.Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _LanesType()


def aligned_zeros(rows: int, dim: int) -> Floats:
    """Return a zero matrix whose rows are padded to whole vectors and start on cache lines."""
    width = -(-dim // LANES) * LANES
    buffer = np.zeros(rows * width + LANES, np.float32)
    start = -buffer.ctypes.data % LANE_BYTES // 4
    return buffer[start : start + rows * width].reshape(rows, width)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Emit a call of one of LLVM's functions."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def pointer(builder: Any, address: Any, offset: Any, pointee: Any) -> Any:
    """Emit `address + offset` as a typed pointer."""
    start = builder.inttoptr(address, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(start, [offset]), pointee.as_pointer())


def shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    """Emit a vector of the picked lanes of two."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_I32, len(picks)), picks))


def spread(builder: Any, vector: Any, lane: int) -> Any:
    """Emit a vector that holds one lane's value everywhere."""
    return shuffle(builder, vector, vector, [lane] * vector.type.count)


def _inline(signature: Any, emit: Callable[..., Any]) -> Any:
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


@intrinsic
def load(typing: Any, address: Any, offset: Any) -> Any:
    """Read the vector at `address + offset`."""
    return _inline(_lanes(address, offset), lambda b, at, by: b.load(pointer(b, at, by, _VECTOR), align=4))


@intrinsic
def members(typing: Any, array: Any, start: Any, like: Any) -> Any:
    """Read a tuple as long as `like` from a contiguous array, beginning at the flat position `start`.

    A tuple's length is part of its type, so work on it is unrolled at compile time and stays in registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        return cgutils.pack_array(builder, [builder.load(builder.gep(first, [_I32(i)])) for i in range(like.count)])

    return types.UniTuple(array.dtype, like.count)(array, types.int64, like), generate


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """Copy a float32 to every lane."""
    return _inline(_lanes(value), lambda b, v: spread(b, b.insert_element(_VECTOR(None), v, _I32(0)), 0))


@intrinsic
def subtract(typing: Any, left: Any, right: Any) -> Any:
    """Return left - right."""
    return _inline(_lanes(left, right), lambda builder, a, b: builder.fsub(a, b))


@intrinsic
def at_least(typing: Any, left: Any, right: Any) -> Any:
    """Return an integer whose bit i says whether left >= right in lane i."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.zext(builder.bitcast(builder.fcmp_ordered(">=", a, b), ir.IntType(LANES)), ir.IntType(64))

    return _inline(types.int64(left, right), emit)


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """Return the position of the lowest set bit."""
    return _inline(types.int64(bits), lambda builder, value: builder.cttz(value, ir.IntType(1)(0)))
