"""Contrastive refinement, ContrastiveBLI's stage C1 (Li et al., 2022): VecMap's maps, tuned against hard negatives."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Self, get_args

import numpy as np
from scipy import sparse

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer, check_number
from lexanchor.core.errors import InputError
from lexanchor.core.events import Progress
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import Multiply, unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.kernels.pair_products import pair_products
from lexanchor.kernels.sweep import sweep
from lexanchor.mapping.normalization import Normalization, normalized_rows, normalizer
from lexanchor.mapping.reweighting import reweighting_maps
from lexanchor.retrieval.csls import hubness
from lexanchor.retrieval.seeds import to_dictionary, without

_GREATEST_GRADIENT = 0.15


@dataclass(frozen=True, kw_only=True)
class ContrastiveSettings:
    """Settings of contrastive refinement.

    Attributes:
        normalize: "unit" length, or "center": unit length, zero mean and unit length again.
        rounds: Each fits the maps afresh. All but the first add induced pairs to the seed.
        added: The pairs induced in each direction.
        vocabulary: Induced pairs and negatives come from this many frequent words of each side.
        steps: Full-batch steps in a round.
        negatives: Nearest wrong words on each side of a pair.
        mine_every: Steps between searches for them.
        rate: The step size.
        decay: Multiplies it after each step.
        seed_only: Leave the induced pairs out of the steps.
    """

    normalize: Normalization = "center"
    rounds: int = 3
    added: int = 10_000
    vocabulary: int = 60_000
    steps: int = 20
    negatives: int = 150
    mine_every: int = 20
    rate: float = 2.0
    decay: float = 1.0
    seed_only: bool = False

    def __post_init__(self) -> None:
        check_choice("normalize", self.normalize, [name for name in get_args(Normalization) if name != "none"])
        for name in ("rounds", "added", "vocabulary", "mine_every"):
            check_integer(name, getattr(self, name), 1)
        check_integer("steps", self.steps, 0)
        check_integer("negatives", self.negatives, 1, 1000)
        check_number("rate", self.rate, 0, 1000)
        check_number("decay", self.decay, 0, 1)
        check_choice("seed_only", self.seed_only, (True, False))

    def planned(self, self_learning: bool) -> Self:
        """Return the settings of a run with or without self-learning, which here is the later rounds."""
        if not self_learning and self.rounds not in (1, ContrastiveSettings.rounds):
            raise InputError("--no-self-learning means one round. Leave out one of the two.")
        return self if self_learning else replace(self, rounds=1)


def contrastive(
    source: Vectors,
    target: Vectors,
    seed_pairs: Ints,
    settings: ContrastiveSettings,
    *,
    rejected: Ints,
    run: Run = ALL_CORES,
) -> Alignment:
    """Map both sides into a shared space, from (pairs, 2) rows that translate each other."""
    to_x, to_z = normalizer(source.matrix, settings.normalize), normalizer(target.matrix, settings.normalize)
    x, z = to_x.apply(source.matrix[: settings.vocabulary]), to_z.apply(target.matrix[: settings.vocabulary])
    pairs, history, done = seed_pairs, [], count(1)

    def on_step() -> None:
        run.callback(Progress("Contrasting", next(done), settings.rounds * settings.steps))

    for number in range(1, settings.rounds + 1):
        maps = reweighting_maps(
            normalized_rows(source.matrix, pairs[:, 0], to_x), normalized_rows(target.matrix, pairs[:, 1], to_z)
        )
        trained = seed_pairs if settings.seed_only else pairs
        trained = trained[trained.max(axis=1) < settings.vocabulary]
        if len(trained):
            maps = _descend(ContrastiveLoss(x, z, trained, run), maps, settings, on_step)
        history.append({"step": number, "size": len(pairs)})
        if number < settings.rounds:
            induced = without(_surest_pairs(x @ maps[0], z @ maps[1], settings.added, run), rejected)
            seeded = np.isin(induced[:, 0], seed_pairs[:, 0]) | np.isin(induced[:, 1], seed_pairs[:, 1])
            pairs = np.concatenate([seed_pairs, induced[~seeded]])
    return Alignment(
        source,
        target,
        to_x.then(Multiply(maps[0])),
        to_z.then(Multiply(maps[1])),
        dictionary=to_dictionary(pairs, source, target),
        method="contrastive",
        settings=asdict(settings),
        history=history,
    )


def _surest_pairs(x: Floats, z: Floats, most: int, run: Run) -> Ints:
    """Return the union of each direction's `most` best translations, by CSLS without the query's own term."""
    x, z = unit_rows(x), unit_rows(z)
    x_hubness, z_hubness = (each / np.float32(2) for each in hubness(x, z, run))
    forward, backward = sweep(x, z, row_k=1, column_k=1, row_penalty=x_hubness, column_penalty=z_hubness, run=run)
    rows, columns = (np.argsort(-side.scores[:, 0], kind="stable")[:most] for side in (forward, backward))
    sources = np.concatenate([rows, backward.indices[columns, 0]])
    targets = np.concatenate([forward.indices[rows, 0], columns])
    return np.unique(np.column_stack([sources, targets]), axis=0)


class ContrastiveLoss:
    """The mean of -log softmax(cosines) of each of the (pairs, 2) rows of x and z, among its mined rivals."""

    def __init__(self, x: Floats, z: Floats, pairs: Ints, run: Run) -> None:
        self.x, self.z, self.pairs, self.run = x, z, pairs, run
        # (pairs, 1 + rivals): each pair, and then the pairs with one of its words replaced.
        self.rows, self.columns = pairs[:, :1], pairs[:, 1:]

    def mine(self, maps: tuple[Floats, Floats], negatives: int) -> None:
        """Take the words that are nearest under these maps as the rivals."""
        x, z = unit_rows(self.x @ maps[0]), unit_rows(self.z @ maps[1])
        sources, targets = self.pairs[:, :1], self.pairs[:, 1:]
        wrong_targets = self._nearest(x, z, self.pairs, negatives)
        wrong_sources = self._nearest(z, x, self.pairs[:, ::-1], negatives)
        self.rows = np.hstack([sources.repeat(1 + wrong_targets.shape[1], axis=1), wrong_sources])
        self.columns = np.hstack([targets, wrong_targets, targets.repeat(wrong_sources.shape[1], axis=1)])

    def gradients(self, maps: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        """Return the gradient for each map. As in the authors' program, the lengths in a cosine count as constants."""
        x, z = (rows / _lengths(rows @ matrix) for rows, matrix in zip((self.x, self.z), maps, strict=True))
        rows, columns = self.rows.ravel(), self.columns.ravel()
        weights = np.exp(pair_products(x @ maps[0], z @ maps[1], rows, columns)).reshape(self.rows.shape)
        weights /= weights.sum(axis=1, keepdims=True)
        weights[:, 0] -= 1
        # The cosines are bilinear in the two maps, so one (dim, dim) matrix holds both gradients.
        links = sparse.coo_array((weights.ravel(), (rows, columns)), (len(x), len(z)))
        cross = x.T @ (links @ z) / len(self.pairs)
        return cross @ maps[1], cross.T @ maps[0]

    def _nearest(self, queries: Floats, words: Floats, pairs: Ints, k: int) -> Ints:
        """Return (pairs, k) words nearest to each pair's first, other than its second."""
        k = min(k, len(words) - 1)
        distinct, places = np.unique(pairs[:, 0], return_inverse=True)
        nearest = sweep(queries[distinct], words, row_k=k + 1, column_k=0, run=self.run)[0].indices[places]
        return np.where(nearest[:, :k] == pairs[:, 1:], nearest[:, k:], nearest[:, :k]).astype(np.int64)


def _lengths(rows: Floats) -> Floats:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.where(lengths, lengths, np.float32(1))


def _descend(
    loss: ContrastiveLoss, maps: tuple[Floats, Floats], settings: ContrastiveSettings, on_step: Callable[[], None]
) -> tuple[Floats, Floats]:
    for step in range(settings.steps):
        if step % settings.mine_every == 0:
            loss.mine(maps, settings.negatives)
        gradients = loss.gradients(maps)
        clipping = _GREATEST_GRADIENT / max(float(np.linalg.norm(gradients)), _GREATEST_GRADIENT)
        rate = np.float32(settings.rate * settings.decay**step * clipping)
        maps = maps[0] - rate * gradients[0], maps[1] - rate * gradients[1]
        on_step()
    return maps
