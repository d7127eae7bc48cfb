"""Products of small matrices whose rows lie scattered in memory: the arithmetic of skip-gram with shared negatives.

Each loop holds as many sums as leave the CPU registers for its operands. Rows are byte addresses, and are not checked.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.registers import Registers
from lexanchor.kernels.sampling import TILE
from lexanchor.kernels.simd import LANE_BYTES, pointer, shuffle

# Slots past the end of a list of outputs that may be touched, since loops take several outputs at a time.
SPARE = 6

_I64 = ir.IntType(64)


@intrinsic
def store_products(typing: Any, inputs: Any, outputs: Any, count: Any, into: Any, size: Any) -> Any:
    """Write the (count, TILE) products of some outputs with a tuple of TILE inputs, rows of `size` bytes, at `into`.

    `outputs` is the address of a list of rows. It is read, and `into` written, for up to SPARE more than `count`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, inputs = Registers(context, builder), cgutils.unpack_tuple(builder, arguments[0])
        outputs, count, into, size = arguments[1:]
        across = (code.count * 3 // 4) // TILE
        with cgutils.for_range_slice(builder, _I64(0), count, _I64(across)) as (first, _):
            rows = [_row(builder, outputs, builder.add(first, _I64(k))) for k in range(across)]
            sums = [code.new_sum() for _ in range(TILE * across)]
            with code.columns(size) as (offset, _):
                held = [code.load(row, offset) for row in rows]
                for i, row in enumerate(inputs):
                    vector = code.load(row, offset)
                    for total, other in zip(sums[i::TILE], held, strict=True):
                        code.add_product(total, vector, other)
            place = builder.add(into, builder.mul(first, _I64(4 * TILE)))
            for start in range(0, len(sums), code.lanes):
                some = sums[start : start + code.lanes]
                totals = code.totals(some)
                code.store(shuffle(builder, totals, totals, list(range(len(some)))), place, _I64(4 * start))
        return context.get_dummy_value()

    return types.none(inputs, *[types.int64] * 4), generate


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
def exchange(
    typing: Any, inputs: Any, outputs: Any, count: Any, trained: Any, gradients: Any, size: Any, upcoming: Any
) -> Any:
    """Add to each input its multiple of each output, and the reverse for the first `trained` outputs, in one pass.

    `gradients` is the address of (count, TILE) floats. Outputs are taken in order, and inputs change at the end. A row
    that stands twice gets both sums. The tuple of `upcoming` rows is prefetched meanwhile.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = Registers(context, builder)
        inputs, upcoming = (cgutils.unpack_tuple(builder, arguments[place]) for place in (0, 6))
        outputs, count, trained, gradients, size = arguments[1:6]
        most = 3 if code.count == 32 else 2

        def exchange_columns(start: Any, vectors: int) -> None:
            for row in upcoming:
                for line in range(0, vectors * code.bytes, LANE_BYTES):
                    code.prefetch(builder.add(row, start), _I64(line))
            _exchange_columns(code, inputs, outputs, count, trained, gradients, start, vectors)

        left_over = builder.urem(size, _I64(most * code.bytes))
        whole = builder.sub(size, left_over)
        with code.columns(whole, most) as (start, _):
            exchange_columns(start, most)
        for vectors in range(1, most):
            with builder.if_then(builder.icmp_signed("==", left_over, _I64(vectors * code.bytes))):
                exchange_columns(whole, vectors)
        return context.get_dummy_value()

    return types.none(inputs, *[types.int64] * 5, upcoming), generate


def _exchange_columns(
    code: Registers, inputs: Any, outputs: Any, count: Any, trained: Any, gradients: Any, start: Any, vectors: int
) -> None:
    builder, offsets = code.builder, [_I64(place * code.bytes) for place in range(vectors)]
    inputs = [builder.add(row, start) for row in inputs]

    def load(row: Any) -> list[Any]:
        return [code.load(row, offset) for offset in offsets]

    # With sixteen registers these wait on the stack as operands, which is faster than reading the rows each time.
    held = [load(row) for row in inputs]
    sums = [[code.new_sum() for _ in offsets] for _ in inputs]
    for first, end, is_trained in ((_I64(0), trained, True), (trained, count, False)):
        with cgutils.for_range_slice(builder, first, end, _I64(1)) as (k, _):
            output = builder.add(_row(builder, outputs, k), start)
            old = new = load(output)
            for i, vectors_of_input in enumerate(held):
                factor = code.repeated(builder.add(gradients, builder.mul(k, _I64(4 * TILE))), _I64(4 * i))
                for total, vector in zip(sums[i], old, strict=True):
                    code.add_product(total, factor, vector)
                new = [code.fma(factor, *pair) for pair in zip(vectors_of_input, new, strict=True)]
            for vector, offset in zip(new if is_trained else (), offsets, strict=False):
                code.store(vector, output, offset)
    for totals, row in zip(sums, inputs, strict=True):
        for total, offset in zip(totals, offsets, strict=True):
            code.store(builder.fadd(builder.load(total), code.load(row, offset)), row, offset)


def _row(builder: Any, rows: Any, index: Any) -> Any:
    return builder.load(pointer(builder, rows, builder.mul(index, _I64(8)), _I64))
