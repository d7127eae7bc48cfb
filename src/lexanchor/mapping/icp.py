"""Iterative closest point (Hoshen and Wolf, 2018): unsupervised, with one unconstrained map for each direction."""

from dataclasses import asdict, dataclass
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer, check_number
from lexanchor.core.events import Progress
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import Multiply
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.kernels.sweep import sweep
from lexanchor.mapping.normalization import Normalization, normalized, normalizer, pivot_of
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.restarts import best_attempt, first_maps, principal_components
from lexanchor.retrieval.seeds import to_dictionary

_BATCH = 128
_LEAST_BATCHES = 16
_CYCLE_WEIGHT = 0.01


@dataclass(frozen=True, kw_only=True)
class IcpSettings:
    """Settings of ICP.

    The authors' schedule is `search_words=5000, search_epochs=100, epochs=50`, with every restart run.

    Attributes:
        normalize: "none", "unit" length, or "center": unit length, zero mean and unit length again.
        restarts: The most attempts at the first stage. It ends with the first that clearly aligns the words.
        search_words: Frequent words of each side in the first stage.
        components: Principal components in the first stage.
        search_epochs: Epochs in each attempt.
        words: Frequent words in the second stage, which uses all dimensions.
        reciprocal_words: Frequent words in the third stage, which learns from reciprocal matches only.
        epochs: Epochs in each of those two stages.
        rate: Adam's learning rate.
    """

    normalize: Normalization = "none"
    restarts: int = 100
    search_words: int = 2500
    components: int = 25
    search_epochs: int = 60
    words: int = 5000
    reciprocal_words: int = 7500
    epochs: int = 15
    rate: float = 0.01

    def __post_init__(self) -> None:
        check_choice("normalize", self.normalize, get_args(Normalization))
        for name in ("restarts", "search_words", "components", "search_epochs", "words", "reciprocal_words", "epochs"):
            check_integer(name, getattr(self, name), 1)
        check_number("rate", self.rate, 1e-9, 1)


@dataclass(frozen=True)
class _Matches:
    """(pairs, 2) source and target rows that train each map, and the smaller mean squared distance of the two."""

    forward: Ints
    backward: Ints
    error: float = 0.0

    def reciprocal(self) -> Ints:
        return self.forward[self.backward[self.forward[:, 1], 0] == self.forward[:, 0]]


def icp(
    source: Vectors,
    target: Vectors,
    settings: IcpSettings,
    *,
    run: Run = ALL_CORES,
) -> Alignment:
    """Learn a map from the source to the target and another back, with no seed."""
    rng = np.random.default_rng(run.seed)
    pairs, attempts = _search(source, target, settings, rng, run)
    to_x, to_z = normalizer(source.matrix, settings.normalize), normalizer(target.matrix, settings.normalize)
    maps = _lift(to_x.apply(source.matrix[pairs[:, 0]]), to_z.apply(target.matrix[pairs[:, 1]]))
    matches = _Matches(pairs, pairs)
    history: list[dict[str, float]] = []
    for words, reciprocal in ((settings.words, False), (settings.reciprocal_words, True)):
        words = max(words, settings.search_words)
        x, z = to_x.apply(source.matrix[:words]), to_z.apply(target.matrix[:words])
        for _ in range(settings.epochs):
            maps = _train_epoch(x, z, maps, _Matches(pairs, pairs) if reciprocal else matches, settings.rate, rng)
            matches = _match(x, z, maps, run)
            pairs = matches.reciprocal()
            history.append({"step": len(history) + 1, "size": len(pairs), "error": matches.error})
            run.callback(Progress("Matching in all dimensions", len(history), 2 * settings.epochs))
    moved = to_x.then(Multiply(maps[0]))
    return Alignment(
        source,
        target,
        moved,
        to_z,
        reverse_transforms=(to_x, to_z.then(Multiply(maps[1]))),
        pivot_transform=pivot_of(moved, to_z),
        dictionary=to_dictionary(pairs, source, target),
        method="icp",
        settings={**asdict(settings), "attempts": attempts},
        history=history,
    )


def _search(
    source: Vectors,
    target: Vectors,
    settings: IcpSettings,
    rng: np.random.Generator,
    run: Run,
) -> tuple[Ints, int]:
    """Run the first stage. Return the matches of its best attempt, and the number of attempts."""
    x, z = normalized(source.matrix[: settings.search_words]), normalized(target.matrix[: settings.search_words])
    small_x, small_z = principal_components(x, settings.components), principal_components(z, settings.components)
    starts = first_maps(small_x, small_z, rng)

    def attempt() -> tuple[float, Ints]:
        start = next(starts)
        maps = np.stack([start, start.T])
        matches = _match(small_x, small_z, maps, run)
        for _ in range(settings.search_epochs):
            maps = _train_epoch(small_x, small_z, maps, matches, settings.rate, rng)
            matches = _match(small_x, small_z, maps, run)
        return -matches.error, np.concatenate([matches.forward, matches.backward])

    return best_attempt(attempt, x, z, settings.restarts, run)


def _lift(x_pairs: Floats, z_pairs: Floats) -> Floats:
    """Return (2, dim, dim) forward and backward maps that fit the first stage's matches in all dimensions.

    The authors start from the identity, but a short epoch does not get far enough from it to keep those matches.
    """
    rotation = orthogonal_map(x_pairs, z_pairs)
    scale = (np.linalg.norm(z_pairs) or 1) / (np.linalg.norm(x_pairs) or 1)
    return np.array([rotation * scale, rotation.T / scale], np.float32)


def _match(x: Floats, z: Floats, maps: Floats, run: Run) -> _Matches:
    """Match each word with the closest mapped word of the other side. So each map finds the other's examples."""
    targets, x_error = _closest(x, z @ maps[1], run)
    sources, z_error = _closest(z, x @ maps[0], run)
    forward, backward = np.column_stack([np.arange(len(x)), targets]), np.column_stack([sources, np.arange(len(z))])
    return _Matches(forward, backward, min(x_error, z_error))


def _closest(rows: Floats, others: Floats, run: Run) -> tuple[Ints, float]:
    """Return each row's closest other by Euclidean distance, and the mean squared distance."""
    half_squares = np.einsum("ij,ij->i", others, others) / 2
    best = sweep(rows, others, row_k=1, column_k=0, column_penalty=half_squares, run=run)[0]
    closest = best.indices[:, 0].astype(np.int64)
    return closest, float(np.square(rows - others[closest]).sum(axis=1).mean())


def _train_epoch(
    x: Floats, z: Floats, maps: Floats, matches: _Matches, rate: float, rng: np.random.Generator
) -> Floats:
    """Return the maps after a pass of Adam, from a fresh state, over shuffled batches of the matches."""
    count = min(len(matches.forward), len(matches.backward))
    if not count:
        return maps
    # Few matches are passed over several times, so that a small vocabulary learns as much in an epoch.
    steps = max(count // _BATCH, _LEAST_BATCHES)
    forward, backward = (
        np.resize(rng.permutation(pairs), (steps, _BATCH, 2)) for pairs in (matches.forward, matches.backward)
    )
    mean, square = np.zeros_like(maps), np.zeros_like(maps)
    for step, (ahead, back) in enumerate(zip(forward, backward, strict=True), 1):
        gradient = map_gradients(
            maps, np.stack([x[ahead[:, 0]], z[back[:, 1]]]), np.stack([z[ahead[:, 1]], x[back[:, 0]]])
        )
        mean = 0.5 * mean + 0.5 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        maps = maps - rate * mean / (1 - 0.5**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return maps


def map_gradients(maps: Floats, inputs: Floats, goals: Floats) -> Floats:
    """Return the (2, dim, dim) gradient of half the mean squared error, plus that of going there and back.

    `inputs` and `goals` are (2, batch, dim): a batch for each map.
    """
    mapped = inputs @ maps
    cycle_error = _CYCLE_WEIGHT * (mapped @ maps[::-1] - inputs)
    going = inputs.mT @ (mapped - goals + cycle_error @ maps[::-1].mT)
    returning = (mapped.mT @ cycle_error)[::-1]
    return np.asarray((going + returning) / inputs.shape[1])
