"""Whether the int8 sweep is faster than the float32 one, judged from the inputs alone so that runs repeat exactly."""

import numpy as np

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.byte_products import ByteProducts
from lexanchor.kernels.neighbour_lists import Lists
from lexanchor.kernels.quantization import sample_of
from lexanchor.kernels.screening import Side, slack, zero_members

# The float32 sweep's time, in bare products.
FLOAT32_COST = 1.2
# Costs in nanoseconds, measured on an Ice Lake core. Only their ratios matter.
_PRODUCT_PER_TERM = 0.018
_QUANTIZING_PER_ENTRY = 6
_RESCORING, _RESCORING_PER_TERM = 12, 0.17
_SETTING_UP = 5e6
# Pairs that pass the screen for each that enters a list, on trained vectors.
_USUAL_EXCESS = 1.7
# A shorter side has too few tiles to keep many threads busy.
_SHORTEST_SIDE = 2000


def _insertions(depths: Ints | Floats, others: int) -> float:
    """Return how many of `others` candidates, coming in random order, enter lists of these depths."""
    depths = depths[depths > 0]
    return float((depths * (1 + np.log(others / depths))).sum())


def _gain(height: int, width: int, dim: int, rescored: float, way: ByteProducts) -> float:
    saved = (FLOAT32_COST - way.cost) * _PRODUCT_PER_TERM * height * width * dim
    return saved - rescored * (_RESCORING + _RESCORING_PER_TERM * dim)


def may_pay(by_row: Lists, by_column: Lists, dim: int, way: ByteProducts) -> bool:
    """Judge from the sizes whether the codes are worth making."""
    height, width = len(by_row.depths), len(by_column.depths)
    if min(height, width) < _SHORTEST_SIDE:
        return False
    rescored = _USUAL_EXCESS * (_insertions(by_row.depths, width) + _insertions(by_column.depths, height))
    return _gain(height, width, dim, rescored, way) > _SETTING_UP + _QUANTIZING_PER_ENTRY * (height + width) * dim


def _rescored(own: Side, other: Side, products: Floats) -> float:
    """Estimate how many pairs pass the screen for one side's lists, from the products of the two samples."""
    count, others = len(own.vectors), len(other.vectors)
    members, candidates = sample_of(count), sample_of(others)
    is_open = (own.lists.depths[members] > 0) & ~zero_members(own)[members]
    if not is_open.any():
        return 0
    members, share = members[is_open], len(candidates) / others
    x, z, depths = own.quantized, other.quantized, own.lists.depths[members]
    margins = (z.error * x.code_lengths[members])[:, None] + x.error * z.code_lengths[candidates]
    margins *= x.steps[members, None] * z.steps[candidates]
    scores = products[is_open] - other.lists.penalties[candidates]
    ranks = np.minimum(np.ceil(depths * share).astype(np.int64), len(candidates))
    floors = np.sort(scores, axis=1)[np.arange(len(members)), -ranks] - slack(own, other)[members]
    passing = (scores + margins >= floors[:, None]).sum(axis=1)
    # Near misses swell the stream of newcomers, and a crowd of them keeps coming however high the floor gets.
    crowd = (passing - ranks).sum() / share
    return float(_insertions(depths, others) * passing.sum() / ranks.sum() + crowd) * count / len(is_open)


def pays(rows: Side, columns: Side, way: ByteProducts) -> bool:
    """Judge from a sample of the scores, which shows crowds of vectors too alike for int8 to tell apart."""
    (height, dim), width = rows.vectors.shape, len(columns.vectors)
    products = rows.vectors[sample_of(height)] @ columns.vectors[sample_of(width)].T
    return _gain(height, width, dim, _rescored(rows, columns, products) + _rescored(columns, rows, products.T), way) > 0
