"""Skip-gram's arithmetic in LLVM's own terms, on vectors as wide as the registers of Numba's target CPU."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from lexanchor.kernels.simd import LANES, call, pointer, shuffle, spread

_I32, _I64 = ir.IntType(32), ir.IntType(64)


def _register_file(context: Any) -> tuple[int, int]:
    """Return how many registers of how many floats there are. With wider or more vectors, a loop's sums would spill."""
    triple, _, features = context.codegen().magic_tuple()
    if "+avx512f" in features.split(","):
        return 32, LANES
    return (16, LANES // 2) if triple.startswith("x86") else (32, LANES // 4)


class Registers:
    """Emits instructions on whole registers of floats. Addresses and offsets are in bytes."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.builder, (self.count, self.lanes) = builder, _register_file(context)
        self.bytes, self._vector = 4 * self.lanes, ir.VectorType(ir.FloatType(), self.lanes)

    def columns(self, size: Any) -> Any:
        """Open a loop over the offsets of a row, a register at a time."""
        return cgutils.for_range_slice(self.builder, _I64(0), size, _I64(self.bytes))

    def load(self, address: Any, offset: Any) -> Any:
        return self.builder.load(pointer(self.builder, address, offset, self._vector), align=4)

    def store(self, value: Any, address: Any, offset: Any) -> None:
        self.builder.store(value, pointer(self.builder, address, offset, value.type), align=4)

    def repeated(self, address: Any, offset: Any) -> Any:
        """Read one float into every lane."""
        value = self.builder.load(pointer(self.builder, address, offset, ir.FloatType()), align=4)
        return spread(self.builder, self.builder.insert_element(self._vector(None), value, _I32(0)), 0)

    def prefetch(self, address: Any, offset: Any) -> None:
        for_reading, keep_in_level_two, is_data = _I32(0), _I32(2), _I32(1)
        line = pointer(self.builder, address, offset, ir.IntType(8))
        call(self.builder, "llvm.prefetch.p0", ir.VoidType(), line, for_reading, keep_in_level_two, is_data)

    def fma(self, left: Any, right: Any, addend: Any) -> Any:
        return call(self.builder, f"llvm.fmuladd.v{self.lanes}f32", self._vector, left, right, addend)

    def new_sum(self) -> Any:
        """Return a variable that starts at zero."""
        return cgutils.alloca_once_value(self.builder, self.filled(0))

    def add_product(self, total: Any, left: Any, right: Any) -> None:
        self.builder.store(self.fma(left, right, self.builder.load(total)), total)

    def totals(self, sums: list[Any]) -> Any:
        """Return a vector whose lane i is the sum of variable i's lanes. There are no more of them than lanes."""
        # Each round packs two vectors into one by adding halves, which takes far fewer shuffles than a sum each.
        builder, level, half = self.builder, [self.builder.load(total) for total in sums], self.lanes // 2
        while half:
            low = [lane for lane in range(2 * self.lanes) if not lane & half]
            high = [lane + half for lane in low]
            level = [
                builder.fadd(shuffle(builder, a, b, low), shuffle(builder, a, b, high))
                for a, b in zip(level[::2], [*level[1::2], self.filled(0)], strict=False)
            ]
            half //= 2
        return level[0]

    def gradients(self, products: Any, weights: Any) -> Any:
        """Return weight * (1 - sigmoid(product)) for a positive weight, and weight * sigmoid(product) otherwise."""
        builder, chances = self.builder, self._sigmoid(products)
        positive = builder.fcmp_ordered(">", weights, self.filled(0))
        return builder.fmul(weights, builder.select(positive, builder.fsub(self.filled(1), chances), chances))

    def filled(self, value: float) -> Any:
        return ir.Constant(self._vector, [value] * self.lanes)

    def _sigmoid(self, x: Any) -> Any:
        """Return 1 / (1 + exp(-x)), to within 1e-4."""
        builder, filled, integers = self.builder, self.filled, ir.VectorType(_I32, self.lanes)
        power = builder.fmul(x, filled(-1.4426950408889634))  # exp(-x) = 2 ** power
        for comparison, bound in (("<", filled(-24)), (">", filled(24))):
            power = builder.select(builder.fcmp_ordered(comparison, power, bound), bound, power)
        # Adding 1.5 * 2**23 rounds to a whole number and leaves it in the low bits.
        shifted = builder.fadd(power, filled(12582912))
        fraction = builder.fsub(power, builder.fsub(shifted, filled(12582912)))
        series = filled(0.0096181)  # Taylor series of 2 ** fraction
        for coefficient in (0.0555041, 0.2402265, 0.6931472, 1):
            series = self.fma(series, fraction, filled(coefficient))
        exponent = builder.shl(builder.bitcast(shifted, integers), ir.Constant(integers, [23] * self.lanes))
        exponential = builder.bitcast(builder.add(builder.bitcast(series, integers), exponent), self._vector)
        return builder.fdiv(filled(1), builder.fadd(exponential, filled(1)))
