"""The instructions with which CPUs sum products of bytes, four to each 32-bit lane, as a table."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba.core.registry import cpu_target

from lexanchor.kernels.simd import call

_I8, _I16, _I32 = map(ir.IntType, (8, 16, 32))
# LLVM's list of features leaves out those that a CPU's name implies, and ARM's dot product always. So it is asked to
# compile a sum of products, and these patterns are looked for in the result.
_SIGNS = {"avx2": r"vpmovsx.*[yz]mm", "dotprod": r"\bsdot\b"}
_SUM_OF_PRODUCTS = """
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
define i32 @sum(<16 x i8> %a, <16 x i8> %b) {
  %x = sext <16 x i8> %a to <16 x i32>
  %y = sext <16 x i8> %b to <16 x i32>
  %products = mul <16 x i32> %x, %y
  %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %products)
  ret i32 %sum
}
"""


class ByteProducts(NamedTuple):
    """One instruction set's way.

    Attributes:
        feature: LLVM's name for it.
        lanes: The sums in a register.
        panel: The columns of a block, so that its sums fill three quarters of the registers.
        add: Emits `total` plus the products of a row's and some columns' bytes, all given as 32-bit lanes.
        row_shift: What the rows' codes are raised by, where the instruction takes them as unsigned.
        halves: Whether a lane holds two 16-bit sums, of the first two bytes of every four and of the last two.
        cost: A sweep's time, in bare float32 products. ARM's is a guess from the instructions' rates.
    """

    feature: str
    lanes: int
    panel: int
    add: Callable[[Any, Any, Any, Any], Any]
    row_shift: int
    halves: bool
    cost: float


def _as(builder: Any, vector: Any, kind: Any) -> Any:
    return builder.bitcast(vector, ir.VectorType(kind, vector.type.count * vector.type.element.width // kind.width))


def _vnni(builder: Any, total: Any, row: Any, columns: Any) -> Any:
    # LLVM 22 declares the last two as vectors of bytes, and upgrades this older form as it parses it.
    return call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * total.type.count}", total.type, total, row, columns)


def _avx2(builder: Any, total: Any, row: Any, columns: Any) -> Any:
    # Widening each product would take a second multiplication, which is all that int8 saves.
    halves = _as(builder, total, _I16)
    pairs = call(builder, "llvm.x86.avx2.pmadd.ub.sw", halves.type, _as(builder, row, _I8), _as(builder, columns, _I8))
    return _as(builder, builder.add(halves, pairs), _I32)


def _sdot(builder: Any, total: Any, row: Any, columns: Any) -> Any:
    operands = _as(builder, columns, _I8), _as(builder, row, _I8)
    return call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", total.type, total, *operands)


# The fastest first.
INSTRUCTIONS = (
    ByteProducts("avx512vnni", 16, 64, _vnni, 128, False, 0.35),
    ByteProducts("avxvnni", 8, 16, _vnni, 128, False, 0.35),
    ByteProducts("avx2", 8, 16, _avx2, 128, True, 0.65),
    ByteProducts("dotprod", 4, 16, _sdot, 0, False, 0.4),
)


def usable(triple: str, cpu: str, features: str) -> list[ByteProducts]:
    """Return the ways that a target of LLVM's allows."""
    machine = binding.Target.from_triple(triple).create_target_machine(cpu, features)
    code = machine.emit_assembly(binding.parse_assembly(_SUM_OF_PRODUCTS))
    listed = {*features.split(","), *(f"+{name}" for name, sign in _SIGNS.items() if re.search(sign, code))}
    if "+avx512vnni" in listed and "+avx512vl" in listed:
        listed.add("+avxvnni")  # the same instruction, on shorter registers
    return [each for each in INSTRUCTIONS if f"+{each.feature}" in listed]


@cache
def usable_on_target() -> list[ByteProducts]:
    """Return what is `usable` on the CPU that Numba compiles for, which need not be this one."""
    # Numba keys its cache of compiled code on the same tuple.
    return usable(*cpu_target.target_context.codegen().magic_tuple())


def fastest() -> ByteProducts | None:
    """Return the way that sweeps use, or None if they stay in float32."""
    return next(iter(usable_on_target()), None)
