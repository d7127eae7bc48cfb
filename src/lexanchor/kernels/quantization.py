"""Vectors as int8 codes, with all that is needed to bound the error of their products."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.byte_products import ByteProducts
from lexanchor.kernels.simd import aligned_zeros
from lexanchor.kernels.threads import run_jobs

_SAMPLE = 384
_CHUNK = 384  # whole groups of every size in use
# Between these, the products of steps and of lengths are normal float32 numbers.
_LEAST_STEP, _GREATEST_LENGTH = 1e-18, 1e15
_LONGEST_HALF = 181  # its square is below 2 ** 15


class Quantized(NamedTuple):
    """Row i is `along[i] * direction + steps[i] * (codes of i + error)`. Arrays are padded to whole groups."""

    codes: NDArray[np.int8]  # (groups, dim / 4, group, 4)
    direction: Floats  # (dim,)
    along: Floats
    steps: Floats
    sums: Floats  # (n, 2) of the codes in the first two places of every four, and in the last two
    code_lengths: Floats  # at least the length of the codes, with their error or without
    lengths: Floats  # of the rows themselves
    error: float  # the greatest length of an error, in steps


def sample_of(count: int) -> Ints:
    """Return a few hundred evenly spread positions."""
    return np.linspace(0, count - 1, min(count, _SAMPLE)).astype(np.int64)


def _lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(rows, rows)))


def _common_direction(rows: Floats) -> Floats:
    """Return the direction that rows crowd round, favouring the tightest crowd, where precision matters most."""
    unit = rows / np.maximum(_lengths(rows), _LEAST_STEP)[:, None]
    weights: Floats = np.ones(len(rows), np.float32)
    for _ in range(6):
        direction = weights @ unit
        direction /= max(float(np.linalg.norm(direction)), _LEAST_STEP)
        cosines = unit @ direction
        weights = np.asarray(cosines / np.maximum(1 - cosines**2, 1e-5), np.float32)
    return np.asarray(direction, np.float32)


def _steps(rest: Floats, halves: NDArray[np.float32], way: ByteProducts, shift: int) -> Floats:
    """Return the finest steps whose codes cannot overflow. `halves` is (dim, 2), and marks each half's places."""
    largest = np.abs(rest).max(axis=1)
    if not way.halves:
        return np.asarray(largest / 127)
    # Two products with shifted codes are added with saturation, and a half's whole sum must fit in 16 bits as well.
    scale = np.maximum(largest, _LEAST_STEP)
    longest = scale * np.sqrt((np.square(rest / scale[:, None]) @ halves).max(axis=1))
    rounding = 0.5 * halves[:, 0].sum() ** 0.5
    return np.asarray(np.maximum(largest / (127 if shift else 64), longest / (_LONGEST_HALF - rounding)))


def quantize(matrix: Floats, way: ByteProducts, group: int, threads: int, shift: int = 0) -> Quantized | None:
    """Return the rows' codes, interleaved in groups, or None if a row is huge or not finite.

    Word vectors share a direction, and rare words have little else. It is kept in float32, so that the codes' 255
    levels go to what tells the words apart. The codes are stored with `shift` added.
    """
    count, dim = matrix.shape
    padded, quads = -(-count // group) * group, -(-dim // 4)
    along, steps, code_lengths, lengths, errors = np.zeros((5, padded), np.float32)
    sums, halves = np.zeros((padded, 2), np.float32), np.eye(2, dtype=np.float32)[np.arange(dim) // 2 % 2]
    with np.errstate(over="ignore", invalid="ignore"):
        lengths[:count] = _lengths(matrix)
    if not lengths.max() < _GREATEST_LENGTH:
        return None
    direction = _common_direction(matrix[sample_of(count)])
    # Four codes move as one 32-bit number.
    packed = aligned_zeros(1, padded * quads)[0, : padded * quads].view(np.int32).reshape(-1, quads, group)

    def quantize_chunk(start: int) -> None:
        part = slice(start, min(start + _CHUNK, count))
        along[part] = matrix[part] @ direction
        rest = np.einsum("i,j->ij", along[part], direction)
        np.subtract(matrix[part], rest, out=rest)
        steps[part] = np.maximum(_steps(rest, halves, way, shift), _LEAST_STEP)
        rest /= steps[part, None]
        rounded = np.rint(rest)
        rest -= rounded
        sums[part], errors[part] = rounded @ halves, _lengths(rest)
        code_lengths[part] = _lengths(rounded) + errors[part]
        codes = np.zeros((-(-len(rest) // group) * group, 4 * quads), np.int8)
        codes[: len(rest), :dim] = rounded
        codes.view(np.uint8)[:] += shift
        groups = codes.view(np.int32).reshape(-1, group, quads)
        packed[start // group :][: len(groups)] = groups.transpose(0, 2, 1)

    run_jobs(quantize_chunk, range(0, count, _CHUNK), threads)
    codes = packed.view(np.int8).reshape(-1, quads, group, 4)
    # The factor covers the rounding of the lengths.
    return Quantized(codes, direction, along, steps, sums, code_lengths, lengths, 1.001 * float(errors.max()))


def projections(matrix: Floats, direction: Floats, size: int, threads: int) -> Floats:
    """Return `matrix @ direction`, padded to `size`, with no more error than one rounding."""
    result = np.zeros(size, np.float32)

    def project(start: int) -> None:
        rows = matrix[start : start + _CHUNK]
        result[start : start + len(rows)] = rows.astype(np.float64) @ direction.astype(np.float64)

    run_jobs(project, range(0, len(matrix), _CHUNK), threads)
    return result
