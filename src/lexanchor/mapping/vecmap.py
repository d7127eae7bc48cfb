"""VecMap (Artetxe, Labaka and Agirre, 2018): supervised, or stochastic self-learning from any seed or none."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_integer, check_number
from lexanchor.core.events import Progress
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import Multiply
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors, check_same_dimension
from lexanchor.kernels.sweep import sweep
from lexanchor.mapping.normalization import normalized, normalized_rows, normalizer
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.reweighting import reweighting_maps
from lexanchor.retrieval.csls import NEIGHBOURHOOD, mean_similarity
from lexanchor.retrieval.seeds import no_pairs, to_dictionary, without

_NOISY_WORDS_PER_DIMENSION = 32
_FEW_WORDS_PER_DIMENSION = 20


@dataclass(frozen=True, kw_only=True)
class VecMapSettings:
    """VecMap's self-learning schedule.

    The authors' is `noisy_vocabulary=20_000, threshold=1e-6`, with 50 for each kind of patience.

    Attributes:
        vocabulary: Words of each side in the last stage, which has no noise.
        noisy_vocabulary: Words in the stages before it. None is 32 for each dimension, and at least 4,000.
        init_vocabulary: Words in the unsupervised initialisation.
        keep: The chance that a score is kept in the first stage. It doubles with each stage, up to 1.
        patience: The first stage, which has to find the alignment, ends after this many iterations without gain.
        middle_patience: The same for the other noisy stages.
        final_patience: The same for the last stage.
        threshold: The least rise in the mean cosine of nearest neighbours that counts as a gain.
    """

    vocabulary: int = 20_000
    noisy_vocabulary: int | None = None
    init_vocabulary: int = 4000
    keep: float = 0.1
    patience: int = 25
    middle_patience: int = 4
    final_patience: int = 1
    threshold: float = 5e-4

    def __post_init__(self) -> None:
        for name in ("vocabulary", "noisy_vocabulary", "init_vocabulary"):
            check_integer(name, getattr(self, name), 1)
        for name in ("patience", "middle_patience", "final_patience"):
            check_integer(name, getattr(self, name), 1)
        check_number("keep", self.keep, 0.01, 1)
        check_number("threshold", self.threshold, 1e-9, 1)


def vecmap(
    source: Vectors,
    target: Vectors,
    seed_pairs: Ints | None,
    settings: VecMapSettings = VecMapSettings(),
    run: Run = ALL_CORES,
    *,
    self_learning: bool = True,
    rejected: Ints | None = None,
) -> Alignment:
    """Map both sides into a shared space, from (pairs, 2) rows that translate each other, or unsupervised for None.

    After self-learning, the alignment's dictionary holds the pairs that were found from both sides. No induced
    dictionary holds one of the `rejected` pairs.
    """
    check_same_dimension(source, target)
    rejected = no_pairs() if rejected is None else rejected
    to_x, to_z = normalizer(source.matrix, "center"), normalizer(target.matrix, "center")

    def paired(pairs: Ints) -> tuple[Floats, Floats]:
        return normalized_rows(source.matrix, pairs[:, 0], to_x), normalized_rows(target.matrix, pairs[:, 1], to_z)

    history: list[dict[str, Any]] = []
    with threadpool_limits(run.threads):
        pairs = seed_pairs
        if pairs is None or not len(pairs):
            run.callback(Progress("Comparing similarity distributions", 0, 1))
            words = min(settings.init_vocabulary, len(source), len(target))
            pairs = _unsupervised_pairs(to_x.apply(source.matrix[:words]), to_z.apply(target.matrix[:words]), run)
            pairs = without(pairs, rejected)
            run.callback(Progress("Comparing similarity distributions", 1, 1))
        if self_learning:
            x, z = to_x.apply(source.matrix[: settings.vocabulary]), to_z.apply(target.matrix[: settings.vocabulary])
            learner = _SelfLearning(x, z, rejected, settings, np.random.default_rng(run.seed), run, history)
            pairs = learner.learn(orthogonal_map(*paired(pairs)))
        source_matrix, target_matrix = reweighting_maps(*paired(pairs))
    if self_learning:
        distinct, counts = np.unique(pairs, axis=0, return_counts=True)
        pairs = distinct[counts == 2]
    return Alignment(
        source,
        target,
        to_x.then(Multiply(source_matrix)),
        to_z.then(Multiply(target_matrix)),
        dictionary=to_dictionary(pairs, source, target),
        method="vecmap",
        settings=asdict(settings),
        history=history,
    )


def induce(x: Floats, z: Floats, keep: float, rng: np.random.Generator, run: Run) -> tuple[Ints, float]:
    """Pair every word of each side with its best partner by CSLS, each score being kept with probability `keep`.

    The best kept score has a geometric rank, so one draw for each word stands for a draw for each score.

    Returns:
        (len(x) + len(z), 2) pairs, and the mean cosine of nearest neighbours.
    """
    x_near, z_near = sweep(x, z, row_k=NEIGHBOURHOOD, column_k=NEIGHBOURHOOD, run=run)
    x_ranks = np.minimum(rng.geometric(keep, len(x)), len(z))
    z_ranks = np.minimum(rng.geometric(keep, len(z)), len(x))
    forward, backward = sweep(
        x,
        z,
        row_k=x_ranks,
        column_k=z_ranks,
        row_penalty=mean_similarity(x_near.scores) / np.float32(2),
        column_penalty=mean_similarity(z_near.scores) / np.float32(2),
        run=run,
    )
    x_rows, z_rows = np.arange(len(x)), np.arange(len(z))
    sources = np.concatenate([x_rows, backward.indices[z_rows, z_ranks - 1]])
    targets = np.concatenate([forward.indices[x_rows, x_ranks - 1], z_rows])
    objective = (x_near.scores[:, 0].mean(dtype=np.float64) + z_near.scores[:, 0].mean(dtype=np.float64)) / 2
    return np.column_stack([sources, targets]), float(objective)


def _unsupervised_pairs(x: Floats, z: Floats, run: Run) -> Ints:
    """Pair words whose sorted similarities to their own language look alike."""
    return induce(_similarity_profiles(x), _similarity_profiles(z), 1, np.random.default_rng(0), run)[0]


def _similarity_profiles(rows: Floats) -> Floats:
    u, singular_values, _ = np.linalg.svd(rows, full_matrices=False)
    profiles = (u * singular_values) @ u.T  # (words, words): the square root of rows rowsᵀ
    profiles.sort(axis=1)
    return normalized(profiles)


@dataclass
class _SelfLearning:
    """Alternates between inducing a dictionary and rotating x onto z, with less noise in each stage."""

    x: Floats
    z: Floats
    rejected: Ints
    settings: VecMapSettings
    rng: np.random.Generator
    run: Run
    history: list[dict[str, Any]]

    def learn(self, start: Floats) -> Ints:
        """Return the last dictionary, given the first rotation."""
        settings, dim = self.settings, self.x.shape[1]
        noisy_words = settings.noisy_vocabulary or max(4000, _NOISY_WORDS_PER_DIMENSION * dim)
        keeps = settings.keep * 2.0 ** np.arange(np.ceil(-np.log2(settings.keep)))
        rotation, best = start, -np.inf
        for stage, keep in enumerate(keeps):
            self.run.callback(Progress("Self-learning", stage, len(keeps) + 1))
            patience = settings.middle_patience if stage else settings.patience
            rotation, _, best = self._stage(rotation, noisy_words, float(keep), patience, best)
        self.run.callback(Progress("Self-learning", len(keeps), len(keeps) + 1))
        _, pairs, best = self._stage(rotation, settings.vocabulary, 1, settings.final_patience, -np.inf)
        if len(keeps) and min(len(self.x), len(self.z)) < _FEW_WORDS_PER_DIMENSION * dim:
            # Among few words, the noise can wash out a good seed.
            _, quiet_pairs, quiet_best = self._stage(start, settings.vocabulary, 1, settings.final_patience, -np.inf)
            pairs = quiet_pairs if quiet_best > best else pairs
        self.run.callback(Progress("Self-learning", len(keeps) + 1, len(keeps) + 1))
        return pairs

    def _stage(
        self, rotation: Floats, words: int, keep: float, patience: int, best: float
    ) -> tuple[Floats, Ints, float]:
        """Iterate until `best` stops rising. Return the rotation, its dictionary and the best objective."""
        x, z = self.x[:words], self.z[:words]
        waited = 0
        while waited < patience:
            pairs, objective = induce(x @ rotation, z, keep, self.rng, self.run)
            pairs = without(pairs, self.rejected)
            rotation = orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]])
            best, waited = (objective, 0) if objective - best >= self.settings.threshold else (best, waited + 1)
            self.history.append(
                {"step": len(self.history) + 1, "keep": keep, "size": len(pairs), "similarity": objective}
            )
        return rotation, pairs, best
