"""A user's own evidence: checked, and then frozen into a table, so that a model opens without its class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.protocols import Scorer
from lexanchor.retrieval.seeds import pair_keys

_BLOCK_PAIRS = 500_000


def looked_up(keys: Ints, values: Floats, wanted: Ints, missing: float) -> Floats:
    """Return the rows of `values` that belong to the `wanted` of the sorted `keys`."""
    places = np.searchsorted(keys, wanted)
    found = places < len(keys)
    found[found] = keys[places[found]] == wanted[found]
    rows = np.full((len(wanted), *values.shape[1:]), missing, np.float32)
    rows[found] = values[places[found]]
    return rows


def of_words(table: Ints, rows: Ints) -> Ints:
    """Return a stored table's entry for each word, or -1 for one that has joined the vocabulary since."""
    return np.append(table, -1)[np.minimum(rows, len(table))]


@dataclass(frozen=True, eq=False)
class FrozenScores:
    """A table of scores. Its arrays: sorted pair `keys`, (keys, columns) `values`, column `names`, and `proposals`."""

    arrays: Mapping[str, NDArray[Any]]

    @property
    def proposals(self) -> Ints:
        return self.arrays["proposals"]

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        values = looked_up(self.arrays["keys"], self.arrays["values"], pair_keys(pairs), np.nan)
        return dict(zip(self.arrays["names"].tolist(), values.T, strict=True))


@dataclass(frozen=True, eq=False)
class UsersScorer:
    """Passes on what a user's scorer returns, or says what is wrong with it."""

    name: str
    scorer: Scorer
    proposals: Ints

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        found = self.scorer.columns(pairs.copy(), dictionary.copy())
        try:
            columns = {str(name): np.asarray(values, np.float32) for name, values in found.items()}
        except (AttributeError, TypeError, ValueError):
            columns = {}
        if not columns or any(values.shape != (len(pairs),) or np.isinf(values).any() for values in columns.values()):
            raise InputError(
                f"The columns of the evidence '{self.name}' must map names to one finite number or NaN for each pair."
            )
        return columns

    def frozen(self, pairs: Ints, dictionary: Ints) -> FrozenScores:
        """Return what it knows of some sorted pairs."""
        blocks = [self.columns(pairs[at : at + _BLOCK_PAIRS], dictionary) for at in range(0, len(pairs), _BLOCK_PAIRS)]
        names = list(dict.fromkeys(name for block in blocks for name in block))
        if any(len(block) != len(names) for block in blocks):
            raise InputError(f"The evidence '{self.name}' must return the same columns for all pairs.")
        values = np.column_stack([np.concatenate([block[name] for block in blocks]) for name in names])
        known = ~np.isnan(values).all(axis=1)
        table = {"keys": pair_keys(pairs[known]), "values": values[known], "names": np.array(names)}
        return FrozenScores({**table, "proposals": self.proposals})


def checked_proposals(name: str, scorer: Scorer, sizes: tuple[int, int]) -> UsersScorer:
    """Refuse a scorer that has no `columns`, or whose proposals are not pairs of rows."""
    if not hasattr(scorer, "columns") or not hasattr(scorer, "proposals"):
        raise InputError(f"prepare of the evidence '{name}' must return an object with proposals and columns.")
    proposals = np.asarray(scorer.proposals)
    if not proposals.size:
        proposals = np.empty((0, 2), np.int64)
    if (
        proposals.shape[1:] != (2,)
        or proposals.dtype.kind not in "iu"
        or ((proposals < 0) | (proposals >= sizes)).any()
    ):
        raise InputError(f"The proposals of the evidence '{name}' must be (n, 2) integers: rows of the vocabularies.")
    return UsersScorer(name, scorer, proposals.astype(np.int64))
