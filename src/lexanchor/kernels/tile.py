"""The arithmetic of skip-gram: one gradient step on a few input rows against a few output rows, held in registers.

It is written in LLVM's own terms, so that the vectors can be as wide as the registers of Numba's target CPU.
"""

from functools import reduce
from itertools import combinations
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.simd import LANES, call, pointer, shuffle, spread

_I32, _I64 = ir.IntType(32), ir.IntType(64)


def native_vector(context: Any) -> Any:
    """Return the type that fills a register. Sixteen floats would take two of AVX2's sixteen, and spill."""
    wide = "+avx512f" in context.codegen().magic_tuple()[2].split(",")
    return ir.VectorType(ir.FloatType(), LANES if wide else LANES // 2)


def _filled(vector: Any, value: float) -> Any:
    return ir.Constant(vector, [value] * vector.count)


def fma(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    """Emit left * right + addend."""
    return call(builder, f"llvm.fmuladd.v{left.type.count}f32", left.type, left, right, addend)


def _totals(builder: Any, level: list[Any]) -> Any:
    """Return a vector whose lane i is the sum of member i's lanes."""
    # Each round packs two vectors into one by adding halves, which takes far fewer shuffles than a sum each.
    vector = level[0].type
    half = vector.count // 2
    while half:
        low = [lane for lane in range(2 * vector.count) if not lane & half]
        high = [lane + half for lane in low]
        level = [
            builder.fadd(shuffle(builder, a, b, low), shuffle(builder, a, b, high))
            for a, b in zip(level[::2], [*level[1::2], _filled(vector, 0)], strict=False)
        ]
        half //= 2
    return level[0]


def _sigmoid(builder: Any, x: Any) -> Any:
    """Return 1 / (1 + exp(-x)), to within 1e-4."""
    vector, integers = x.type, ir.VectorType(_I32, x.type.count)
    power = builder.fmul(x, _filled(vector, -1.4426950408889634))  # exp(-x) = 2 ** power
    for comparison, bound in (("<", _filled(vector, -24)), (">", _filled(vector, 24))):
        power = builder.select(builder.fcmp_ordered(comparison, power, bound), bound, power)
    # Adding 1.5 * 2**23 rounds to a whole number and leaves it in the low bits.
    shifted = builder.fadd(power, _filled(vector, 12582912))
    fraction = builder.fsub(power, builder.fsub(shifted, _filled(vector, 12582912)))
    series = _filled(vector, 0.0096181)  # Taylor series of 2 ** fraction
    for coefficient in (0.0555041, 0.2402265, 0.6931472, 1):
        series = fma(builder, series, fraction, _filled(vector, coefficient))
    exponent = builder.shl(builder.bitcast(shifted, integers), _filled(integers, 23))
    exponential = builder.bitcast(builder.add(builder.bitcast(series, integers), exponent), vector)
    return builder.fdiv(_filled(vector, 1), builder.fadd(exponential, _filled(vector, 1)))


class _Step:
    """Emits the code of one step. Rows are byte addresses."""

    def __init__(self, builder: Any, vector: Any, row_bytes: Any) -> None:
        self.builder, self.vector, self.row_bytes = builder, vector, row_bytes

    def columns(self) -> Any:
        return cgutils.for_range_slice(self.builder, _I64(0), self.row_bytes, _I64(4 * self.vector.count))

    def load(self, row: Any, offset: Any) -> Any:
        return self.builder.load(pointer(self.builder, row, offset, self.vector), align=4)

    def prefetch(self, row: Any, offset: Any) -> None:
        for_reading, keep_in_level_two, is_data = _I32(0), _I32(2), _I32(1)
        line = pointer(self.builder, row, offset, ir.IntType(8))
        call(self.builder, "llvm.prefetch.p0", ir.VoidType(), line, for_reading, keep_in_level_two, is_data)

    def gradients(self, pairs: list[tuple[Any, Any]], weights: Any) -> list[Any]:
        """Return each pair's gradient, in every lane. There are no more pairs than lanes."""
        builder, zero = self.builder, _filled(self.vector, 0)
        sums = [cgutils.alloca_once_value(builder, zero) for _ in pairs]
        with self.columns() as (offset, _):
            for total, pair in zip(sums, pairs, strict=True):
                left, right = (self.load(row, offset) for row in pair)
                builder.store(fma(builder, left, right, builder.load(total)), total)
        chances = _sigmoid(builder, _totals(builder, [builder.load(total) for total in sums]))
        positive = builder.fcmp_ordered(">", weights, zero)
        errors = builder.select(positive, builder.fsub(_filled(self.vector, 1), chances), chances)
        gradients = builder.fmul(weights, errors)
        return [spread(builder, gradients, lane) for lane in range(len(pairs))]

    def update(
        self,
        inputs: list[Any],
        reads: list[Any],
        writes: list[Any],
        gradients: list[Any],
        upcoming: list[Any],
        again: bool,
    ) -> None:
        """Add the products. With `again` a row is read once more just before, so one that stands twice gets both."""
        width = len(reads)
        with self.columns() as (offset, _):
            for row in upcoming:
                self.prefetch(row, offset)
            held_inputs, held_outputs = ([self.load(row, offset) for row in rows] for rows in (inputs, reads))
            changes = [(gradients[i * width : (i + 1) * width], held_outputs) for i in range(len(inputs))]
            changes += [(gradients[k::width], held_inputs) for k in range(width)]
            rows = zip(inputs + reads, inputs + writes, held_inputs + held_outputs, changes, strict=True)
            for read, write, held, change in rows:
                total = self.load(read, offset) if again else held
                for gradient, vector in zip(*change, strict=True):
                    total = fma(self.builder, gradient, vector, total)
                self.builder.store(total, pointer(self.builder, write, offset, self.vector), align=4)


@intrinsic
def step(typing: Any, inputs: Any, reads: Any, writes: Any, weights: Any, upcoming: Any, row_bytes: Any) -> Any:
    """Add G @ outputs to the inputs and G.T @ inputs to the outputs.

    G[i, k] is weight * (1 - sigmoid(input i . output k)) for a positive weight, and weight * sigmoid(...) otherwise.
    `inputs`, `reads`, `writes` and `upcoming` are tuples of row addresses: the outputs are read from one place and
    written to another, and the upcoming rows are prefetched meanwhile. `weights` is the address of 16 floats, which
    begin with the (inputs, outputs) matrix.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        inputs, reads, writes, upcoming = (cgutils.unpack_tuple(builder, arguments[place]) for place in (0, 1, 2, 4))
        code = _Step(builder, native_vector(context), arguments[5])
        pairs, lanes = [(row, other) for row in inputs for other in reads], code.vector.count
        gradients = []
        for start in range(0, len(pairs), lanes):
            weights = code.load(arguments[3], _I64(4 * start))
            gradients += code.gradients(pairs[start : start + lanes], weights)
        # Reading again takes a tenth longer, so it is done only where it is needed.
        same = [builder.icmp_signed("==", *two) for rows in (inputs, reads) for two in combinations(rows, 2)]
        with builder.if_else(reduce(builder.or_, same)) as branches:
            for branch, again in zip(branches, (True, False), strict=True):
                with branch:
                    code.update(inputs, reads, writes, gradients, upcoming, again)
        return context.get_dummy_value()

    return types.none(inputs, reads, writes, types.int64, upcoming, types.int64), generate
