"""MUSE without a seed (Conneau et al., 2018): a map learns to fool a discriminator, and is then refined.

The authors' game takes hours on a CPU. This one is played on the leading principal components of frequent words,
against a small discriminator, with steps so large that the map wanders out of local optima. It wanders out of the
right one too, so the map is averaged and judged in short epochs.
"""

from dataclasses import dataclass, replace
from types import ModuleType
from typing import Self

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import MAX_DIMENSION, check_integer, check_number
from lexanchor.core.errors import import_extra
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.muse import MuseSettings, muse
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.restarts import best_attempt, first_maps, principal_components
from lexanchor.mapping.selection import MappedSpace

_INPUT_DROPOUT = 0.1
_LABEL_SMOOTHING = 0.1
_DISCRIMINATOR_RATE = 3e-3


@dataclass(frozen=True, kw_only=True)
class AdversarialSettings(MuseSettings):
    """Settings of the adversarial game, and of the refinement after it.

    Attributes:
        words: Frequent words of each side that take part.
        components: Principal components that take part.
        hidden: Units in each of the discriminator's two hidden layers.
        batch: Words of each side in a step.
        rate: The map's learning rate.
        beta: How strongly each step pulls the map back towards a rotation.
        epochs: Epochs in an attempt.
        epoch_steps: Steps of both players in an epoch.
        restarts: The most attempts. The search ends with the first that clearly aligns the words.
    """

    max_rank: int = 15_000
    words: int = 2500
    components: int = 32
    hidden: int = 128
    batch: int = 64
    rate: float = 2.0
    beta: float = 0.1
    epochs: int = 24
    epoch_steps: int = 250
    restarts: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("words", "components", "epochs", "epoch_steps", "restarts"):
            check_integer(name, getattr(self, name), 1)
        for name in ("hidden", "batch"):
            check_integer(name, getattr(self, name), 1, MAX_DIMENSION)
        check_number("rate", self.rate, 0, 1000)
        check_number("beta", self.beta, 0, 0.5)

    def planned(self, self_learning: bool) -> Self:
        """Like MUSE's, and refuse at once if PyTorch is missing."""
        import_torch()
        return super().planned(self_learning)


def import_torch() -> ModuleType:
    """Import PyTorch, or say how to install it."""
    return import_extra("torch", "adversarial", "MUSE without a seed")


def adversarial(
    source: Vectors,
    target: Vectors,
    settings: AdversarialSettings,
    *,
    validation: Ints | None = None,
    run: Run = ALL_CORES,
) -> Alignment:
    """Rotate the source onto the target with no seed. `validation` chooses among the refinements."""
    torch = import_torch()
    x, z = normalized(source.matrix[: settings.words]), normalized(target.matrix[: settings.words])
    small_x, small_z = (unit_rows(principal_components(rows, settings.components)) for rows in (x, z))
    starts = first_maps(small_x, small_z, np.random.default_rng(run.seed))
    torch_threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the products are too small to share
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            torch.manual_seed(run.seed)
            pairs, attempts = best_attempt(
                lambda: _play(small_x, small_z, next(starts), settings, run),
                x,
                z,
                settings.restarts,
                run,
            )
    finally:
        torch.set_num_threads(torch_threads)
    refined = muse(source, target, pairs, settings, validation=validation, mutual=False, run=run)
    return replace(refined, settings={**refined.settings, "attempts": attempts})


def _play(x: Floats, z: Floats, start: Floats, settings: AdversarialSettings, run: Run) -> tuple[float, Ints]:
    """Play one game on unit rows. Return the best epoch's unsupervised criterion and dictionary."""
    game = _Game(x, z, start, settings)
    best_space = MappedSpace(x @ start, z, run)
    best = best_space.quality(None)["similarity"]
    for _ in range(settings.epochs):
        mean_map = sum(game.step() for _ in range(settings.epoch_steps)) / settings.epoch_steps
        if not np.all(np.abs(mean_map) < 1e3):  # diverged, perhaps to NaN
            break
        space = MappedSpace(x @ mean_map, z, run)
        criterion = space.quality(None)["similarity"]
        if criterion > best:
            best, best_space = criterion, space
    return best, best_space.mutual_pairs(settings.words)


class _Game:
    """The two players."""

    def __init__(self, x: Floats, z: Floats, start: Floats, settings: AdversarialSettings) -> None:
        self.torch = torch = import_torch()
        self.settings = settings
        nn, dim, hidden = torch.nn, x.shape[1], settings.hidden
        self.x, self.z = (torch.tensor(rows * dim**0.5) for rows in (x, z))  # coordinates of about unit variance
        self.map = torch.tensor(start, requires_grad=True)
        self.dropout = nn.Dropout(_INPUT_DROPOUT)
        self.discriminator = nn.Sequential(
            nn.Linear(dim, hidden),
            nn.LeakyReLU(0.2),
            nn.Linear(hidden, hidden),
            nn.LeakyReLU(0.2),
            nn.Linear(hidden, 1),
        )
        self.optimizer = torch.optim.Adam(
            self.discriminator.parameters(), _DISCRIMINATOR_RATE, betas=(0.5, 0.999), fused=True
        )
        self.loss = nn.BCEWithLogitsLoss()
        self.as_source = torch.full((settings.batch, 1), 1 - _LABEL_SMOOTHING)
        self.as_target = torch.full((settings.batch, 1), _LABEL_SMOOTHING)

    def step(self) -> Floats:
        """Move each player once, and return a copy of the map."""
        torch, settings = self.torch, self.settings
        first, second = self.x[torch.randint(len(self.x), (2, settings.batch))]
        targets = self.z[torch.randint(len(self.z), (settings.batch,))]
        guesses = self.discriminator(self.dropout(torch.cat([first @ self.map.detach(), targets])))
        self.optimizer.zero_grad()
        self.loss(guesses, torch.cat([self.as_source, self.as_target])).backward()
        self.optimizer.step()

        # The targets' half of the flipped loss does not depend on the map.
        fooling_loss = self.loss(self.discriminator(self.dropout(second @ self.map)), self.as_target) / 2
        (gradient,) = torch.autograd.grad(fooling_loss, self.map)
        with torch.no_grad():
            moved = self.map - settings.rate * gradient
            moved = (1 + settings.beta) * moved - settings.beta * moved @ moved.T @ moved
            self.map.copy_(moved)
        return moved.numpy()
