"""The neighbour sweep on the GPU. Each side is ranked from a product of its own, which tensor cores make cheap."""

import numpy as np
import torch
from torch import Tensor

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.cuda import runtime
from lexanchor.kernels.cuda.ranking import best_keys
from lexanchor.kernels.neighbour_lists import NOT_FINITE, Neighbours, finished, start_lists


@runtime.explaining_full_memory()
def sweep_on_gpu(
    rows: Floats,
    columns: Floats,
    row_k: int | Ints,
    column_k: int | Ints,
    row_penalty: Floats | None,
    column_penalty: Floats | None,
) -> tuple[Neighbours, Neighbours]:
    """Do what `sweep` does."""
    left, right = (runtime.upload(np.asarray(side, np.float32)) for side in (rows, columns))
    return _one_side(left, right, row_k, column_penalty), _one_side(right, left, column_k, row_penalty)


def check_finite(*arrays: Tensor) -> None:
    """Refuse what the CPU's sweep does."""
    if not all(torch.isfinite(array).all() for array in arrays):
        raise InputError(NOT_FINITE)


def _one_side(queries: Tensor, keys: Tensor, k: int | Ints, penalty: Floats | None) -> Neighbours:
    lists = start_lists(len(queries), len(keys), k, None)
    members, depth = np.flatnonzero(lists.depths), lists.indices.shape[1]
    if len(members):
        if len(members) < len(queries):
            queries = queries[runtime.upload(members)]
        penalties = keys.new_zeros(len(keys)) if penalty is None else runtime.upload(np.asarray(penalty, np.float32))
        check_finite(queries, keys, penalties)
        best = best_keys(queries, keys, penalties, depth)
        wanted = np.arange(depth) < lists.depths[members, None]
        for whole, found in ((lists.indices, best.indices.int()), (lists.scores, best.scores)):
            whole[members] = np.where(wanted, found.cpu().numpy(), whole[members])
    return finished(lists)
