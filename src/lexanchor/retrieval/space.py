"""An alignment's retrieval space."""

from lexanchor.core.alignment import Alignment, SearchSpace
from lexanchor.core.transform import Unit
from lexanchor.retrieval.csls import hubness


def search_space(alignment: Alignment, reverse: bool = False, threads: int | None = None) -> SearchSpace:
    """Return the unit vectors and CSLS terms for look-ups in one direction, computing them once."""
    if reverse and alignment.reverse_transforms is None:
        return search_space(alignment, threads=threads).swapped()
    if reverse not in alignment._spaces:
        queries, candidates = (
            transform.then(Unit()).apply(side.matrix[: alignment.search_vocab])
            for side, transform in zip(alignment.sides(reverse), alignment.transforms(reverse), strict=True)
        )
        alignment._spaces[reverse] = SearchSpace(queries, candidates, *hubness(queries, candidates, threads))
    return alignment._spaces[reverse]
