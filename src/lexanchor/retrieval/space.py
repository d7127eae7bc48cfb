"""An alignment's retrieval space."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from lexanchor.core.alignment import Alignment, SearchSpace
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import Unit
from lexanchor.core.types import Floats
from lexanchor.retrieval.csls import hubness

_computed_on_demand: WeakKeyDictionary[Alignment, dict[bool, SearchSpace]] = WeakKeyDictionary()
_units_on_demand: WeakKeyDictionary[Alignment, dict[bool, tuple[Floats, Floats]]] = WeakKeyDictionary()


def unit_vectors(alignment: Alignment, reverse: bool = False) -> tuple[Floats, Floats]:
    """Return the queries and candidates of `search_space`, without comparing all of them for the CSLS terms."""
    if reverse and alignment.reverse_transforms is None:
        return unit_vectors(alignment)[::-1]
    if stored := alignment.stored_space(reverse):
        return stored.queries, stored.candidates
    known = _units_on_demand.setdefault(alignment, {})
    if reverse not in known:
        queries, candidates = (
            transform.then(Unit()).apply(side.matrix[: alignment.search_vocab])
            for side, transform in zip(alignment.sides(reverse), alignment.transforms(reverse), strict=True)
        )
        known[reverse] = queries, candidates
    return known[reverse]


def search_space(alignment: Alignment, reverse: bool = False, run: Run = ALL_CORES) -> SearchSpace:
    """Return the unit vectors and CSLS terms for look-ups in one direction, computing them once."""
    if reverse and alignment.reverse_transforms is None:
        return search_space(alignment, run=run).swapped()
    if stored := alignment.stored_space(reverse):
        return stored
    spaces = _computed_on_demand.setdefault(alignment, {})
    if reverse not in spaces:
        queries, candidates = unit_vectors(alignment, reverse)
        spaces[reverse] = SearchSpace(queries, candidates, *hubness(queries, candidates, run))
    return spaces[reverse]


def with_spaces(alignment: Alignment, run: Run) -> Alignment:
    """Return the alignment with all that its look-ups need, ready to be stored."""
    directions = (False,) if alignment.reverse_transforms is None else (False, True)
    spaces = {alignment.basis(reverse): search_space(alignment, reverse, run) for reverse in directions}
    return replace(alignment, spaces=spaces)
