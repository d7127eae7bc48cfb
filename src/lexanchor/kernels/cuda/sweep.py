"""The neighbour sweep on the GPU. Each side is ranked from a product of its own, which tensor cores make cheap."""

import numpy as np
import torch
from torch import Tensor

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.cuda import runtime
from lexanchor.kernels.cuda.ranking import best_keys
from lexanchor.kernels.sweep import Neighbours

_EMPTY = np.iinfo(np.int32).max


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
        raise InputError("Some vectors are not finite, so they have no neighbours. Remove them, or train again.")


def _one_side(queries: Tensor, keys: Tensor, k: int | Ints, penalty: Floats | None) -> Neighbours:
    depths = np.minimum(np.broadcast_to(k, len(queries)), len(keys))
    shape = (len(queries), min(int(np.max(k, initial=0)), len(keys)))
    found = Neighbours(np.full(shape, _EMPTY, np.int32), np.full(shape, -np.inf, np.float32))
    members = np.flatnonzero(depths)
    if not len(members):
        return found
    if len(members) < len(queries):
        queries = queries[runtime.upload(members)]
    penalties = keys.new_zeros(len(keys)) if penalty is None else runtime.upload(np.asarray(penalty, np.float32))
    check_finite(queries, keys, penalties)
    best = best_keys(queries, keys, penalties, shape[1])
    found.indices[members], found.scores[members] = best.indices.int().cpu().numpy(), best.scores.cpu().numpy()
    beyond = np.arange(shape[1]) >= depths[:, None]
    found.indices[beyond], found.scores[beyond] = _EMPTY, -np.inf
    return found
