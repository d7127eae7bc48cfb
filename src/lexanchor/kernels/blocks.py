"""Products of small matrices whose rows lie scattered in memory: the arithmetic of skip-gram with shared negatives.

Each loop holds twelve sums. That is enough to hide the latency of a multiply-add, and few enough to leave four of
AVX2's sixteen registers to the operands. Rows are byte addresses, and are not checked.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.registers import Registers
from lexanchor.kernels.sampling import TILE
from lexanchor.kernels.simd import LANE_BYTES, pointer, shuffle

# A loop takes TILE rows against this many other rows, or this many vectors of each of TILE rows.
ACROSS = 3

_I64 = ir.IntType(64)


@intrinsic
def store_products(typing: Any, inputs: Any, outputs: Any, into: Any, stride: Any, size: Any) -> Any:
    """Write the products of TILE inputs with each output at `into`, one output every `stride` bytes.

    `inputs` and `outputs` are tuples of rows of `size` bytes.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        inputs, outputs = (cgutils.unpack_tuple(builder, each) for each in arguments[:2])
        code = Registers(context, builder)
        sums = [code.new_sum() for _ in range(len(inputs) * len(outputs))]
        with code.columns(arguments[4]) as (offset, _):
            held = [code.load(row, offset) for row in outputs]
            for i, row in enumerate(inputs):
                vector = code.load(row, offset)
                for total, other in zip(sums[i::TILE], held, strict=True):
                    code.add_product(total, vector, other)
        totals = [code.totals(sums[start : start + code.lanes]) for start in range(0, len(sums), code.lanes)]
        for k in range(len(outputs)):
            which, lane = divmod(k * TILE, code.lanes)
            part = shuffle(builder, totals[which], totals[which], list(range(lane, lane + TILE)))
            code.store(part, arguments[2], builder.mul(arguments[3], _I64(k)))
        return context.get_dummy_value()

    return types.none(inputs, outputs, types.int64, types.int64, types.int64), generate


@intrinsic
def to_gradients(typing: Any, products: Any, weights: Any, size: Any) -> Any:
    """Replace `size` bytes of products, rounded up to whole vectors, by `Registers.gradients`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, (products, weights, size) = Registers(context, builder), arguments
        with code.columns(size) as (offset, _):
            code.store(code.gradients(code.load(products, offset), code.load(weights, offset)), products, offset)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


@intrinsic
def copy_row(typing: Any, source: Any, into: Any, size: Any) -> Any:
    """Copy `size` bytes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = Registers(context, builder)
        with code.columns(arguments[2]) as (offset, _):
            code.store(code.load(arguments[0], offset), arguments[1], offset)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


@intrinsic
def add_multiples(
    typing: Any, targets: Any, factors: Any, stride: Any, sources: Any, count: Any, size: Any, upcoming: Any
) -> Any:
    """Add to target t the sum over s of source s times the float at factors[t] + s * stride.

    `targets` and `factors` are tuples of addresses, and `sources` is the address of `count` more, at least one. A
    target that stands twice gets both sums. The tuple of `upcoming` rows is prefetched meanwhile.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = Registers(context, builder)
        targets, factors, upcoming = (cgutils.unpack_tuple(builder, arguments[place]) for place in (0, 1, 6))
        stride, sources, count, size = arguments[2:6]

        def add_columns(start: Any, vectors: int) -> None:
            offsets = [_I64(place * code.bytes) for place in range(vectors)]
            for row in upcoming:
                for line in range(0, vectors * code.bytes, LANE_BYTES):
                    code.prefetch(builder.add(row, start), _I64(line))
            sums = [[code.new_sum() for _ in offsets] for _ in targets]
            with cgutils.for_range(builder, count) as loop:
                source = builder.load(pointer(builder, sources, builder.mul(loop.index, _I64(8)), _I64))
                held = [code.load(builder.add(source, start), offset) for offset in offsets]
                for totals, address in zip(sums, factors, strict=True):
                    factor = code.repeated(address, builder.mul(loop.index, stride))
                    for total, vector in zip(totals, held, strict=True):
                        code.add_product(total, factor, vector)
            for totals, target in zip(sums, targets, strict=True):
                row = builder.add(target, start)
                for total, offset in zip(totals, offsets, strict=True):
                    code.store(builder.fadd(builder.load(total), code.load(row, offset)), row, offset)

        builder.assume(builder.icmp_signed(">", count, _I64(0)))
        left_over = builder.urem(size, _I64(ACROSS * code.bytes))
        whole = builder.sub(size, left_over)
        with code.columns(whole, ACROSS) as (start, _):
            add_columns(start, ACROSS)
        for vectors in range(1, ACROSS):
            with builder.if_then(builder.icmp_signed("==", left_over, _I64(vectors * code.bytes))):
                add_columns(whole, vectors)
        return context.get_dummy_value()

    return types.none(targets, factors, types.int64, types.int64, types.int64, types.int64, upcoming), generate
