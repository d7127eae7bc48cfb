"""Explicit vectors of 16 floats for Numba. LLVM lowers them to whatever the CPU has.

Arithmetic, `load` and `store` also take tuples and work on each member. A tuple's length is part of its type, so
the work is unrolled at compile time and the members stay in registers. Addresses are in bytes and are not checked.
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
_INTEGERS = ir.VectorType(_I32, LANES)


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


def _memberwise(result: Any, argument_types: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """Type an intrinsic that runs `emit(builder, *values)` once, or once for each member of its tuple arguments."""
    count = next((kind.count for kind in argument_types if isinstance(kind, types.UniTuple)), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        members = [
            emit(
                builder,
                *(
                    builder.extract_value(value, member) if isinstance(kind, types.UniTuple) else value
                    for kind, value in zip(argument_types, arguments, strict=True)
                ),
            )
            for member in range(count or 1)
        ]
        if result is types.none:
            return context.get_dummy_value()
        return cgutils.pack_array(builder, members) if count else members[0]

    return (types.UniTuple(result, count) if count and result is not types.none else result)(*argument_types), generate


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _pointer(builder: Any, address: Any, offset: Any, pointee: Any) -> Any:
    start = builder.inttoptr(address, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(start, [offset]), pointee.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(_INTEGERS, picks))


def _constant(value: float) -> Any:
    return ir.Constant(_VECTOR, [value] * LANES)


def _fma(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, left, right, addend)


def _splat(builder: Any, value: Any) -> Any:
    single = builder.insert_element(_constant(0), value, _I32(0))
    return _shuffle(builder, single, single, [0] * LANES)


@intrinsic
def load(typing: Any, address: Any, offset: Any) -> Any:
    """Read the vector at `address + offset`."""
    return _memberwise(_lanes, (address, offset), lambda b, at, by: b.load(_pointer(b, at, by, _VECTOR), align=4))


@intrinsic
def store(typing: Any, address: Any, offset: Any, value: Any) -> Any:
    """Write a vector at `address + offset`."""
    return _memberwise(
        types.none, (address, offset, value), lambda b, at, by, v: b.store(v, _pointer(b, at, by, _VECTOR), align=4)
    )


@intrinsic
def prefetch(typing: Any, address: Any, offset: Any) -> Any:
    """Start fetching the cache line at `address + offset`."""

    def emit(builder: Any, at: Any, by: Any) -> None:
        for_reading, keep_in_level_two, is_data = _I32(0), _I32(2), _I32(1)
        pointer = _pointer(builder, at, by, ir.IntType(8))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, for_reading, keep_in_level_two, is_data)

    return _memberwise(types.none, (address, offset), emit)


@intrinsic
def members(typing: Any, array: Any, start: Any, like: Any) -> Any:
    """Read a tuple as long as `like` from a contiguous array, beginning at the flat position `start`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        return cgutils.pack_array(builder, [builder.load(builder.gep(first, [_I32(i)])) for i in range(like.count)])

    return types.UniTuple(array.dtype, like.count)(array, types.int64, like), generate


@intrinsic
def zeros_like(typing: Any, like: Any) -> Any:
    """Return a zero vector for each member of `like`."""
    return _memberwise(_lanes, (like,), lambda builder, member: _constant(0))


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """Copy a float32 to every lane."""
    return _memberwise(_lanes, (value,), _splat)


@intrinsic
def subtract(typing: Any, left: Any, right: Any) -> Any:
    """Return left - right."""
    return _memberwise(_lanes, (left, right), lambda builder, a, b: builder.fsub(a, b))


@intrinsic
def multiply(typing: Any, left: Any, right: Any) -> Any:
    """Return left * right."""
    return _memberwise(_lanes, (left, right), lambda builder, a, b: builder.fmul(a, b))


@intrinsic
def fma(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """Return left * right + addend."""
    return _memberwise(_lanes, (left, right, addend), _fma)


@intrinsic
def add_products(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """Return addend + the sum over two tuples' members of left * right."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Two running sums halve the wait for each result.
        sums = [arguments[2], None]
        lefts, rights = (cgutils.unpack_tuple(builder, value) for value in arguments[:2])
        for place, (a, b) in enumerate(zip(lefts, rights, strict=True)):
            earlier = sums[place % 2]
            sums[place % 2] = builder.fmul(a, b) if earlier is None else _fma(builder, a, b, earlier)
        return builder.fadd(*sums)

    return _lanes(left, right, addend), generate


@intrinsic
def totals(typing: Any, vectors: Any) -> Any:
    """Return a vector whose lane i is the sum of member i's lanes; further lanes are zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Each round packs two vectors into one by adding halves, which takes far fewer shuffles than a sum each.
        level = cgutils.unpack_tuple(builder, arguments[0])
        half = LANES // 2
        while half:
            low = [lane for lane in range(2 * LANES) if not lane & half]
            high = [lane + half for lane in low]
            level = [
                builder.fadd(_shuffle(builder, a, b, low), _shuffle(builder, a, b, high))
                for a, b in zip(level[::2], [*level[1::2], _constant(0)], strict=False)
            ]
            half //= 2
        return level[0]

    return _lanes(vectors), generate


@intrinsic
def sigmoid(typing: Any, value: Any) -> Any:
    """Return 1 / (1 + exp(-value)), to within 1e-4."""

    def emit(builder: Any, x: Any) -> Any:
        power = builder.fmul(x, _constant(-1.4426950408889634))  # exp(-x) = 2 ** power
        for comparison, bound in (("<", _constant(-24)), (">", _constant(24))):
            power = builder.select(builder.fcmp_ordered(comparison, power, bound), bound, power)
        # Adding 1.5 * 2**23 rounds to a whole number and leaves it in the low bits.
        shifted = builder.fadd(power, _constant(12582912))
        fraction = builder.fsub(power, builder.fsub(shifted, _constant(12582912)))
        series = _constant(0.0096181)  # Taylor series of 2 ** fraction
        for coefficient in (0.0555041, 0.2402265, 0.6931472, 1):
            series = _fma(builder, series, fraction, _constant(coefficient))
        exponent = builder.shl(builder.bitcast(shifted, _INTEGERS), ir.Constant(_INTEGERS, [23] * LANES))
        exponential = builder.bitcast(builder.add(builder.bitcast(series, _INTEGERS), exponent), _VECTOR)
        return builder.fdiv(_constant(1), builder.fadd(exponential, _constant(1)))

    return _memberwise(_lanes, (value,), emit)


@intrinsic
def at_least(typing: Any, left: Any, right: Any) -> Any:
    """Return an integer whose bit i says whether left >= right in lane i."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.zext(builder.bitcast(builder.fcmp_ordered(">=", a, b), ir.IntType(LANES)), ir.IntType(64))

    return _memberwise(types.int64, (left, right), emit)


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """Return the position of the lowest set bit."""
    return _memberwise(types.int64, (bits,), lambda builder, value: builder.cttz(value, ir.IntType(1)(0)))
