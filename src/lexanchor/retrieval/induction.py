"""The anchoring paper's re-induction: CSLS translations of the words that pass a cyclic test on cosine."""

from typing import NamedTuple

import numpy as np

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.run import ALL_CORES, Device, Run, start_run
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import check_same_dimension
from lexanchor.formats.vectors.files import VectorsLike, as_vectors
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.kernels.sweep import Neighbours, Sweeper, sweep
from lexanchor.retrieval.csls import NEIGHBOURHOOD
from lexanchor.retrieval.seeds import to_dictionary


class Induced(NamedTuple):
    """(n, 2) source and target rows, by source row, and their (n,) cosines."""

    pairs: Ints
    cosines: Floats


def mutual_pairs(source_unit: Floats, target_unit: Floats, run: Run = ALL_CORES) -> Induced:
    """Pair each source that is its nearest target's nearest source with its best target by CSLS.

    One sweep is enough. If source i and target j* are mutual neighbours, cos(i, j*) >= r(j*), so j* scores
    2 cos - r >= cos(i, j*). A target j without i among its ten nearest has r(j) >= cos(i, j), so it scores at most
    cos(i, j) <= cos(i, j*). The winner is therefore among the targets that list i.
    """
    return _choose(*sweep(source_unit, target_unit, row_k=1, column_k=NEIGHBOURHOOD, run=run))


class Inducer:
    """Repeats `mutual_pairs` against one frozen target, reusing earlier work. Earlier calls never change a result."""

    def __init__(self, target: Floats, run: Run = ALL_CORES) -> None:
        self._sweeper, self._run = Sweeper(unit_rows(target)), run

    def __call__(self, source: Floats, pairs: Ints | None = None) -> Induced:
        """Return the pairs for the source's present vectors, of any length. The present `pairs` play no part."""
        return _choose(*self._sweeper(unit_rows(source), row_k=1, column_k=NEIGHBOURHOOD, run=self._run))


def _choose(by_source: Neighbours, by_target: Neighbours) -> Induced:
    if not by_source.indices.size:
        return Induced(np.empty((0, 2), np.int64), np.empty(0, np.float32))
    mutual = by_target.indices[by_source.indices[:, 0], 0] == np.arange(len(by_source.indices))
    targets, ranks = np.nonzero(mutual[by_target.indices])
    sources, cosines = by_target.indices[targets, ranks], by_target.scores[targets, ranks]
    scores = 2 * cosines - by_target.scores.mean(axis=1, dtype=np.float64)[targets]
    order = np.lexsort((targets, -scores, sources))
    best = order[np.unique(sources[order], return_index=True)[1]]
    return Induced(np.column_stack([sources[best], targets[best]]).astype(np.int64), cosines[best])


def induce_dictionary(
    source: VectorsLike, target: VectorsLike, *, threads: int | None = None, device: Device = "cpu"
) -> Dictionary:
    """Induce a dictionary from two sets of vectors in one space, as context anchoring does during training.

    Raises:
        InputError: The dimensions differ, or the device cannot be used.
    """
    source, target = as_vectors(source), as_vectors(target)
    check_same_dimension(source, target)
    check_device(device)
    induced = mutual_pairs(unit_rows(source.matrix), unit_rows(target.matrix), start_run(threads, device))
    return to_dictionary(induced.pairs, source, target)
