"""Choosing between maps without test words: on validation pairs, a held-out part of the seed, or no pairs at all."""

import numpy as np

from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.sweep import sweep
from lexanchor.retrieval.csls import hubness

# Maps are compared on this many frequent words of each side.
JUDGED_WORDS = 50_000
_CRITERION_WORDS = 10_000
_HELD_OUT_EVERY = 5
_LEAST_HELD_OUT = 100


def hold_out(seed_pairs: Ints) -> tuple[Ints, Ints | None]:
    """Split off every fifth source word's pairs for validation; None if they are too few to judge by."""
    judged = seed_pairs[seed_pairs.max(axis=1) < JUDGED_WORDS]
    words = np.unique(judged[:, 0])[::_HELD_OUT_EVERY]
    if len(words) < _LEAST_HELD_OUT:
        return seed_pairs, None
    held = np.isin(seed_pairs[:, 0], words)
    return seed_pairs[~held], seed_pairs[held]


class MappedSpace:
    """Two sets of vectors in one space, searched by CSLS."""

    def __init__(self, x: Floats, z: Floats, run: Run) -> None:
        self.x, self.z, self.run = unit_rows(x), unit_rows(z), run
        self.x_hubness, self.z_hubness = hubness(self.x, self.z, run=run)

    def forward_pairs(self, max_rank: int) -> Ints:
        """Return (pairs, 2): each source with its best target, where both are among the first `max_rank` words."""
        best = self._best(self.x[:max_rank], self.z, self.z_hubness)
        return np.column_stack([np.arange(len(best)), best])[best < max_rank]

    def mutual_pairs(self, max_rank: int) -> Ints:
        """Return the `forward_pairs` whose target has that source as its best in return."""
        pairs = self.forward_pairs(max_rank)
        targets, positions = np.unique(pairs[:, 1], return_inverse=True)
        return pairs[self._best(self.z[targets], self.x, self.x_hubness)[positions] == pairs[:, 0]]

    def quality(self, validation: Ints | None) -> dict[str, float]:
        """Return one named figure, higher for a better map.

        It is P@1 on the validation pairs that this space covers. Without any it is MUSE's unsupervised criterion,
        the mean cosine of frequent words to their translations.
        """
        covered = np.empty((0, 2), np.int64) if validation is None else validation
        covered = covered[(covered < (len(self.x), len(self.z))).all(axis=1)]
        if len(covered):
            words, positions = np.unique(covered[:, 0], return_inverse=True)
            right = self._best(self.x[words], self.z, self.z_hubness)[positions] == covered[:, 1]
            return {"validation_p_at_1": 100 * len(np.unique(positions[right])) / len(words)}
        sources, targets = self.forward_pairs(_CRITERION_WORDS).T
        cosines = np.einsum("ij,ij->i", self.x[sources], self.z[targets])
        return {"similarity": float(cosines.mean()) if len(cosines) else -1.0}

    def _best(self, queries: Floats, candidates: Floats, candidate_hubness: Floats) -> Ints:
        best = sweep(
            queries,
            candidates,
            row_k=1,
            column_k=0,
            column_penalty=candidate_hubness / np.float32(2),
            run=self.run,
        )[0]
        return best.indices[:, 0].astype(np.int64)
