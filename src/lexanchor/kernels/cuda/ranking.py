"""Each query's best keys, as PyTorch operations: half precision makes a shortlist, and float32 decides."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor

# Scores in a tile: a gigabyte in half precision.
TILE_SCORES = 1 << 29
_FAN = 16
_SPARE_PLACES = 8
# Scaled scores lie between -2 and 2, so padding with this bias ranks last.
_PADDING_BIAS = -8.0
_HALF_EPSILON = 2.0**-11
_LOW_BITS = (1 << 32) - 1


class Best(NamedTuple):
    """(queries, k) int64 indices and float32 scores, best first; ties go to the lower index."""

    indices: Tensor
    scores: Tensor


@contextmanager
def _float32_sums() -> Iterator[None]:
    """The bounds on rounding assume them. By default cuBLAS may add half-precision products in half precision."""
    matmul = torch.backends.cuda.matmul
    allowed = [
        name for name in ("allow_fp16_reduced_precision_reduction", "allow_fp16_accumulation") if getattr(matmul, name)
    ]
    if matmul.fp32_precision == "tf32":  # Reading allow_tf32 fails in a program that has set this newer switch.
        allowed.append("allow_tf32")
    for name in allowed:
        setattr(matmul, name, False)
    try:
        with torch.autocast("cuda", enabled=False):
            yield
    finally:
        for name in allowed:
            setattr(matmul, name, True)


@_float32_sums()
def best_keys(queries: Tensor, keys: Tensor, penalty: Tensor, k: int) -> Best:
    """Rank `queries[i] @ keys[j] - penalty[j]` for each i. All are finite float32, and 1 <= k <= len(keys)."""
    places = k + max(_SPARE_PLACES, k // 2)
    if len(keys) <= _FAN * places:
        return _best_of_all(queries, keys, penalty, k)
    best, certain = _best_of_shortlist(queries, keys, penalty, k, places)
    doubtful = torch.nonzero(~certain)[:, 0]
    if len(doubtful):
        best.indices[doubtful], best.scores[doubtful] = _best_of_all(queries[doubtful], keys, penalty, k)
    return best


def _padded(count: int, places: int) -> int:
    """Return a length that `_top` can fold until few enough maxima are left."""
    multiple = _FAN
    while count > multiple * _FAN * places:
        multiple *= _FAN
    return -(-count // multiple) * multiple


def _top(values: Tensor, places: int) -> tuple[Tensor, Tensor]:
    """Return each row's largest values and their columns, in no order, for little more than one pass over them.

    `topk` is far slower than `amax`. So a row is folded into groups, and only those with the best maxima are opened.
    A group's members lie a whole stride apart, which makes the reads of `amax` contiguous across groups.
    """
    height, width = values.shape
    if width <= _FAN * places or width % _FAN:
        largest, columns = values.topk(places, dim=1, sorted=False)
        return largest, columns
    stride = width // _FAN
    groups = values.view(height, _FAN, stride)
    opened = _top(groups.amax(dim=1), places)[1]
    members = groups.gather(2, opened[:, None, :].expand(height, _FAN, places))
    largest, positions = members.reshape(height, _FAN * places).topk(places, dim=1, sorted=False)
    return largest, positions // places * stride + opened.gather(1, positions % places)


def _ranks(scores: Tensor, indices: Tensor) -> Tensor:
    """Return distinct int64 values that order by score, then by lower index."""
    bits = (scores + 0.0).view(torch.int32)  # adding turns -0 into 0
    return ((bits ^ ((bits >> 31) & 0x7FFFFFFF)).long() << 32) | (_LOW_BITS - indices)


def _from_ranks(ranks: Tensor) -> Best:
    ranks = ranks.sort(dim=1, descending=True).values
    bits = (ranks >> 32).int()
    return Best(_LOW_BITS - (ranks & _LOW_BITS), (bits ^ ((bits >> 31) & 0x7FFFFFFF)).view(torch.float32))


def _best_of_all(queries: Tensor, keys: Tensor, penalty: Tensor, k: int) -> Best:
    """Rank in float32 alone."""
    extra = _padded(len(keys), k) - len(keys)
    keys = torch.nn.functional.pad(keys, (0, 0, 0, extra))
    penalty = torch.nn.functional.pad(penalty, (0, extra), value=torch.inf)
    indices = torch.arange(len(keys), device=keys.device)
    # A score and its rank take sixteen times the room of a half.
    tiles = queries.split(max(1, TILE_SCORES // 16 // len(keys)))
    return _from_ranks(torch.cat([_top(_ranks(tile @ keys.T - penalty, indices), k)[0] for tile in tiles]))


class _Halves(NamedTuple):
    """Operands whose product is (score - offsets[i]) / unit, to within errors[i] before it is rounded itself."""

    queries: Tensor
    keys: Tensor
    offsets: Tensor
    unit: Tensor
    errors: Tensor


def _halves(queries: Tensor, keys: Tensor, penalty: Tensor, places: int) -> _Halves:
    """Centre and scale both sides. Early in training all vectors are so alike that half precision would confuse them.

    With means u and v, q . k - p = (q - u) . (k - v) + (u . (k - v) - p) + q . v. The middle term is a key's bias,
    and rides in two extra columns; the last does not change a query's order.
    """
    dim, tiny = keys.shape[1], 1e-15
    query_mean, key_mean = queries.mean(dim=0), keys.mean(dim=0)
    offsets = queries @ key_mean
    queries, keys = queries - query_mean, keys - key_mean
    bias = keys @ query_mean - penalty
    offsets, bias = offsets + bias.mean(), bias - bias.mean()
    lengths = queries.norm(dim=1)
    longest = lengths.max().clamp(min=tiny)
    product = longest * keys.norm(dim=1).max().clamp(min=tiny)
    unit = torch.maximum(product, bias.abs().max())
    bias /= unit

    width = -(-(dim + 2) // 16) * 16  # tensor cores need aligned rows
    half_queries = queries.new_zeros((len(queries), width), dtype=torch.float16)
    half_queries[:, :dim], half_queries[:, dim : dim + 2] = queries / longest, 1
    half_keys = keys.new_zeros((_padded(len(keys), places), width), dtype=torch.float16)
    real = half_keys[: len(keys)]
    real[:, :dim], real[:, dim] = keys * (longest / unit), bias
    real[:, dim + 1] = bias - real[:, dim]
    half_keys[len(keys) :, dim] = _PADDING_BIAS
    # Both operands are rounded; the constant is for subnormal halves and the float32 sum.
    errors = 2 * _HALF_EPSILON * (lengths / longest) * (product / unit) + 2e-5
    return _Halves(half_queries, half_keys, offsets, unit, errors)


def _best_of_shortlist(queries: Tensor, keys: Tensor, penalty: Tensor, k: int, places: int) -> tuple[Best, Tensor]:
    """Also mark the queries whose k-th score is beyond the reach of every key that missed the shortlist."""
    halves = _halves(queries, keys, penalty, places)
    height = max(1, TILE_SCORES // max(len(halves.keys), 4 * places * keys.shape[1]))
    ranks, cutoffs = [], []
    for tile, half_tile in zip(queries.split(height), halves.queries.split(height), strict=True):
        rough, shortlist = _top(half_tile @ halves.keys.T, places)
        shortlist.clamp_(max=len(keys) - 1)  # padding gets in only if products overflow, but must not be read
        scores = keys[shortlist].mul_(tile[:, None, :]).sum(dim=2) - penalty[shortlist]
        ranks.append(_ranks(scores, shortlist).topk(k, dim=1, sorted=False).values)
        cutoffs.append(rough.amin(dim=1))
    best, cutoff = _from_ranks(torch.cat(ranks)), torch.cat(cutoffs).float()
    reach = (cutoff + _HALF_EPSILON * cutoff.abs() + halves.errors) * halves.unit + halves.offsets
    # float32 rounds the scores that decide, and the offsets, too.
    slack = 1e-6 * (queries.norm(dim=1) * keys.norm(dim=1).max() + penalty.abs().max())
    return best, best.scores[:, -1] > reach + slack
