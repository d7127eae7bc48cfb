"""The arithmetic of skip-gram with shared negatives: TILE input rows against TILE output rows.

The rows lie scattered in memory. They are tuples of byte addresses, are `size` bytes long, and are not checked.
"""

from functools import reduce
from itertools import combinations
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.registers import Registers
from lexanchor.kernels.sampling import TILE

# A step's products, weights and gradients are float32, by output and then by input.
TILE_BYTES = 4 * TILE * TILE

_I64 = ir.IntType(64)


@intrinsic
def store_products(typing: Any, inputs: Any, outputs: Any, into: Any, size: Any) -> Any:
    """Write the products of the outputs with the inputs at the address `into`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, (into, size) = Registers(context, builder), arguments[2:]
        inputs, outputs = (cgutils.unpack_tuple(builder, rows) for rows in arguments[:2])
        across = code.count // 2 // TILE  # half of the registers hold sums
        for first in range(0, TILE, across):
            sums = [code.new_sum() for _ in range(TILE * across)]
            with code.columns(size) as (offset, _):
                held = [code.load(row, offset) for row in outputs[first : first + across]]
                for i, row in enumerate(inputs):
                    vector = code.load(row, offset)
                    for total, other in zip(sums[i::TILE], held, strict=True):
                        code.add_product(total, vector, other)
            for start in range(0, len(sums), code.lanes):
                code.store(code.totals(sums[start : start + code.lanes]), into, _I64(4 * (first * TILE + start)))
        return context.get_dummy_value()

    return types.none(inputs, outputs, types.int64, types.int64), generate


@intrinsic
def to_gradients(typing: Any, products: Any, weights: Any, size: Any) -> Any:
    """Replace `size` bytes of products by `Registers.gradients`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, (products, weights, size) = Registers(context, builder), arguments
        with code.columns(size) as (offset, _):
            code.store(code.gradients(code.load(products, offset), code.load(weights, offset)), products, offset)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


@intrinsic
def touch(typing: Any, rows: Any) -> Any:
    """Prefetch the start of each row, so that their pages are looked up together."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        for row in cgutils.unpack_tuple(builder, arguments[0]):
            Registers(context, builder).prefetch(row, _I64(0))
        return context.get_dummy_value()

    return types.none(rows), generate


@intrinsic
def exchange(typing: Any, inputs: Any, reads: Any, writes: Any, gradients: Any, size: Any, upcoming: Any) -> Any:
    """Add to each input its multiple of each output, and the reverse, in one pass.

    Outputs are taken in order, and inputs change at the end. A row that stands twice gets both sums. An output is
    written where it was read, or else to a sink that nothing reads. The `upcoming` rows are prefetched meanwhile.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, (gradients, size) = Registers(context, builder), arguments[3:5]
        inputs, reads, writes, upcoming = (cgutils.unpack_tuple(builder, arguments[place]) for place in (0, 1, 2, 5))
        # Sixteen registers have no room for the gradients, which are then read for each column.
        kept = [code.repeated(gradients, _I64(4 * place)) for place in range(TILE * TILE * (code.count == 32))]

        def factor(place: int) -> Any:
            return kept[place] if kept else code.repeated(gradients, _I64(4 * place))

        def loop(trained: bool, again: bool) -> None:
            with code.columns(size) as (offset, _):
                held = [code.load(row, offset) for row in inputs]
                for row in upcoming:
                    code.prefetch(row, offset)
                sums = [code.filled(0)] * TILE if again else list(held)
                for k, (read, write) in enumerate(zip(reads, writes, strict=True)):
                    old = new = code.load(read, offset)
                    for i, vector in enumerate(held):
                        gradient = factor(k * TILE + i)
                        sums[i], new = code.fma(gradient, old, sums[i]), code.fma(gradient, vector, new)
                    if trained:
                        code.store(new, write, offset)
                for total, row in zip(sums, inputs, strict=True):
                    code.store(builder.fadd(total, code.load(row, offset)) if again else total, row, offset)

        twice = reduce(builder.or_, [builder.icmp_signed("==", *two) for two in combinations(inputs, 2)])
        in_place = reduce(builder.or_, [builder.icmp_signed("==", *two) for two in zip(reads, writes, strict=True)])
        with builder.if_else(twice, likely=False) as (repeated, distinct):
            with repeated:
                loop(trained=True, again=True)
            with distinct, builder.if_else(in_place) as branches:
                for branch, trained in zip(branches, (True, False), strict=True):
                    with branch:
                        loop(trained, again=False)
        return context.get_dummy_value()

    return types.none(inputs, reads, writes, types.int64, types.int64, upcoming), generate
