"""Intrinsics of the int8 sweep. Addresses are in bytes and are not checked."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.byte_products import INSTRUCTIONS, ByteProducts
from lexanchor.kernels.simd import call, shuffle, spread

# A block is this many rows against a panel of columns.
BLOCK_ROWS = 6
# `exact_product` reads whole vectors, and sums of codes must stay far inside 32 bits.
DIMENSIONS = range(16, 4097)

_I32, _I64, _FLOAT = ir.IntType(32), ir.IntType(64), ir.FloatType()


def variant(way: ByteProducts) -> tuple[int, ...]:
    """Return the tuple that stands for `way` in a kernel. Its length is part of its type, and so picks the code."""
    return (0,) * (INSTRUCTIONS.index(way) + 1)


class Emitter:
    """Writes LLVM instructions on vectors of `lanes` 32-bit numbers."""

    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder, self.lanes = builder, lanes

    def pointer(self, address: Any, place: Any, pointee: Any) -> Any:
        """Point `place` numbers past the address."""
        start = self.builder.inttoptr(address, _I32.as_pointer())
        place = _I64(place) if isinstance(place, int) else place
        return self.builder.bitcast(self.builder.gep(start, [place]), pointee.as_pointer())

    def vector(self, address: Any, place: Any, kind: Any = _FLOAT) -> Any:
        return self.builder.load(self.pointer(address, place, ir.VectorType(kind, self.lanes)), align=4)

    def repeated(self, address: Any, place: Any, kind: Any = _FLOAT) -> Any:
        return self.splat(self.builder.load(self.pointer(address, place, kind), align=4))

    def splat(self, value: Any) -> Any:
        empty = ir.VectorType(value.type, self.lanes)(None)
        return spread(self.builder, self.builder.insert_element(empty, value, _I32(0)), 0)

    def fma(self, left: Any, right: Any, addend: Any) -> Any:
        return call(self.builder, f"llvm.fmuladd.v{self.lanes}f32", left.type, left, right, addend)

    def bits(self, flags: list[Any]) -> Any:
        while len(flags) > 1:
            joined = list(range(2 * flags[0].type.count))
            flags = [
                shuffle(self.builder, low, high, joined) for low, high in zip(flags[::2], flags[1::2], strict=True)
            ]
        return self.builder.zext(self.builder.bitcast(flags[0], ir.IntType(flags[0].type.count)), _I64)


def _integer_sums(emit: Emitter, way: ByteProducts, rows: list[Any], columns: list[Any], quads: Any) -> list[list[Any]]:
    """Return [row][vector of columns] sums of the products of codes."""
    builder, starts = emit.builder, range(0, way.panel, way.lanes)
    firsts = [emit.vector(columns[-1], start, _I32) for start in starts]
    sums = [[cgutils.alloca_once_value(builder, first) for first in firsts] for _ in range(BLOCK_ROWS)]
    with cgutils.for_range(builder, quads) as loop:
        first = builder.mul(loop.index, _I64(way.panel))
        panel = [emit.vector(columns[0], builder.add(first, _I64(start)), _I32) for start in starts]
        for i, totals in enumerate(sums):
            codes = emit.repeated(rows[0], builder.add(builder.mul(loop.index, _I64(BLOCK_ROWS)), _I64(i)), _I32)
            for total, others in zip(totals, panel, strict=True):
                builder.store(way.add(builder, builder.load(total), codes, others), total)
    return [[builder.load(total) for total in totals] for totals in sums]


def _joined_halves(builder: Any, total: Any) -> Any:
    bits = ir.Constant(total.type, [16] * total.type.count)
    return builder.add(builder.ashr(builder.shl(total, bits), bits), builder.ashr(total, bits))


@intrinsic
def screen_block(typing: Any, like: Any, rows: Any, columns: Any, quads: Any, bounds: Any, passed: Any) -> Any:
    """Bound a block's products from above, and say whether any of them could enter a list.

    `like` is a `variant`. `rows` and `columns` hold the addresses of the block's codes, offsets, steps, two exact
    terms, penalties and floors; and last, that of the rows' slack and of what the columns' sums start from. A bound is

        (codes @ codes + offset + offset) * step * step + term * term + term * term + slack

    `passed` gets 64 bits for each row, set where bound - one side's penalty reaches the other's floor, and `bounds`
    gets (BLOCK_ROWS, 64) floats.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        way = INSTRUCTIONS[like.count - 1]
        emit = Emitter(builder, way.lanes)
        of_rows, of_columns = (cgutils.unpack_tuple(builder, side) for side in arguments[1:3])
        anything = _I64(0)
        for i, sums in enumerate(_integer_sums(emit, way, of_rows, of_columns, arguments[3])):
            step, first, second, penalty, floor, slack = (emit.repeated(address, i) for address in of_rows[2:])
            flags = []
            for place, total in enumerate(sums):
                start = place * emit.lanes
                steps, firsts, seconds, penalties, floors = (
                    emit.vector(address, start) for address in of_columns[2:-1]
                )
                offsets = builder.add(emit.repeated(of_rows[1], i, _I32), emit.vector(of_columns[1], start, _I32))
                total = builder.add(_joined_halves(builder, total) if way.halves else total, offsets)
                bound = emit.fma(builder.fmul(builder.sitofp(total, steps.type), steps), step, slack)
                bound = emit.fma(second, seconds, emit.fma(first, firsts, bound))
                builder.store(bound, emit.pointer(arguments[4], 64 * i + start, bound.type), align=4)
                for_row = builder.fcmp_ordered(">=", builder.fsub(bound, penalties), floor)
                flags.append(builder.or_(for_row, builder.fcmp_ordered(">=", builder.fsub(bound, penalty), floors)))
            bits = emit.bits(flags)
            builder.store(bits, emit.pointer(arguments[5], 2 * i, _I64), align=4)
            anything = builder.or_(anything, bits)
        return builder.icmp_unsigned("!=", anything, _I64(0))

    return types.boolean(like, rows, columns, types.int64, types.int64, types.int64), generate


@intrinsic
def exact_product(typing: Any, left: Any, right: Any, dim: Any) -> Any:
    """Return the float32 dot product of the vectors at two addresses, always summed in the same order."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit = Emitter(builder, 16)
        x, z, length = arguments
        # The last 16 entries come first, less those that the loop will take.
        last, whole = builder.sub(length, _I64(16)), builder.udiv(builder.sub(length, _I64(1)), _I64(16))
        taken = builder.trunc(builder.sub(builder.mul(whole, _I64(16)), last), _I32)
        is_left = builder.icmp_signed(">=", ir.VectorType(_I32, 16)(list(range(16))), emit.splat(taken))
        tail = builder.fmul(emit.vector(x, last), emit.vector(z, last))
        total = cgutils.alloca_once_value(builder, builder.select(is_left, tail, tail.type(None)))
        with cgutils.for_range(builder, whole) as loop:
            start = builder.mul(loop.index, _I64(16))
            builder.store(emit.fma(emit.vector(x, start), emit.vector(z, start), builder.load(total)), total)
        sums = builder.load(total)
        for half in (8, 4, 2, 1):
            low, high = (shuffle(builder, sums, sums, list(range(start, start + half))) for start in (0, half))
            sums = builder.fadd(low, high)
        return builder.extract_element(sums, _I32(0))

    return types.float32(types.int64, types.int64, types.int64), generate
