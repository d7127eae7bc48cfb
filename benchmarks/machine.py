"""The machine's limits: float32 multiply-adds that never leave the registers, and memory bandwidth."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from lexanchor.kernels.registers import Registers

CHAINS = 12  # independent sums, enough to hide the instruction's latency


@intrinsic
def repeat_multiply_adds(typing, address, rounds):
    def generate(context, builder, signature, arguments):
        code = Registers(context, builder)
        factor, *starts = (code.load(arguments[0], ir.IntType(64)(64 * place)) for place in range(CHAINS + 1))
        sums = [cgutils.alloca_once_value(builder, start) for start in starts]
        with cgutils.for_range(builder, arguments[1]):
            for total in sums:
                code.add_product(total, factor, factor)
        for place, total in enumerate(sums, 1):
            code.store(builder.load(total), arguments[0], ir.IntType(64)(64 * place))
        return ir.IntType(64)(code.lanes)

    return types.int64(types.int64, types.int64), generate


@njit(nogil=True)
def spin(rounds):
    scratch = np.ones(16 * (CHAINS + 1), np.float32)
    return repeat_multiply_adds(scratch.ctypes.data, rounds) * rounds * CHAINS * (scratch[-1] > 0)


def best_rate(work, inputs):
    """Return the best of three rates, on one thread for each input. `work` returns how much it did."""
    rates = []
    with ThreadPoolExecutor(len(inputs)) as pool:
        for _ in range(3):
            start = time.perf_counter()
            rates.append(sum(pool.map(work, inputs)) / (time.perf_counter() - start))
    return max(rates)


def multiply_adds_a_second(threads):
    return best_rate(spin, [200_000_000] * threads)


def bytes_a_second(threads):
    """Bytes that are read, changed and written back, as rows are in training."""
    return best_rate(lambda array: np.add(array, 1, out=array).nbytes, np.ones((threads, 1 << 28), np.float32))
