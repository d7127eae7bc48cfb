"""The arithmetic of skip-gram with negatives for every pair: one input row against a few output rows."""

from functools import reduce
from itertools import combinations
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.registers import Registers
from lexanchor.kernels.simd import spread


def _gradients(code: Registers, word: Any, reads: list[Any], weights: Any, size: Any) -> list[Any]:
    """Return each output's gradient, in every lane. There are no more outputs than lanes."""
    sums = [code.new_sum() for _ in reads]
    with code.columns(size) as (offset, _):
        held = code.load(word, offset)
        for total, row in zip(sums, reads, strict=True):
            code.add_product(total, held, code.load(row, offset))
    gradients = code.gradients(code.totals(sums), weights)
    return [spread(code.builder, gradients, lane) for lane in range(len(reads))]


@intrinsic
def step(typing: Any, word: Any, reads: Any, writes: Any, weights: Any, upcoming: Any, size: Any) -> Any:
    """Add g @ outputs to the input row `word`, and g[k] times that row to output k, for `Registers.gradients` g.

    `reads`, `writes` and `upcoming` are tuples of the addresses of rows of `size` bytes: the outputs are read from one
    place and written to another, and the upcoming rows are prefetched meanwhile. `weights` is the address of 16 floats.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        reads, writes, upcoming = (cgutils.unpack_tuple(builder, arguments[place]) for place in (1, 2, 4))
        code, word, size = Registers(context, builder), arguments[0], arguments[5]
        gradients = []
        for start in range(0, len(reads), code.lanes):
            weights = code.load(arguments[3], ir.IntType(64)(4 * start))
            gradients += _gradients(code, word, reads[start : start + code.lanes], weights, size)
        # A row that stands twice must be read again to get both changes. That takes a tenth longer.
        same = [builder.icmp_signed("==", *two) for two in combinations(reads, 2)]
        with builder.if_else(reduce(builder.or_, same)) as branches:
            for branch, again in zip(branches, (True, False), strict=True):
                with branch, code.columns(size) as (offset, _):
                    for row in upcoming:
                        code.prefetch(row, offset)
                    total = old = code.load(word, offset)
                    held = [code.load(row, offset) for row in reads]
                    for gradient, read, write, output in zip(gradients, reads, writes, held, strict=True):
                        total = code.fma(gradient, output, total)
                        code.store(code.fma(gradient, old, code.load(read, offset) if again else output), write, offset)
                    code.store(total, word, offset)
        return context.get_dummy_value()

    return types.none(types.int64, reads, writes, types.int64, upcoming, types.int64), generate
