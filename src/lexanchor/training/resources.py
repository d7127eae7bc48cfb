"""Estimates of a run's memory, disk and time, and the refusal of what cannot fit."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError
from lexanchor.core.run import Run
from lexanchor.core.types import PathLike
from lexanchor.kernels.sampling import kept_counts
from lexanchor.training.checkpoints import checkpoint_folder
from lexanchor.training.settings import SkipGramSettings

_PROGRAM_BYTES = 350e6
# Copies of a vocabulary's matrix that are alive together: inputs, outputs, frozen rows or unit vectors.
_COPIES_IN_MEMORY = 3.5
# Inputs and outputs, in the checkpoint, its successor and the result.
_COPIES_ON_DISK = 6
# Strings, example sentences and the reranker's candidates.
_BYTES_PER_WORD = 2000
# The shares of BLAS's speed that the skip-gram step reaches.
_EFFICIENCY = {"window": 0.6, "none": 0.25}
# Matrices with padded rows, and the sweep's unit, centred and half-precision copies; then its tiles.
_COPIES_ON_GPU = 6
_GPU_TILE_BYTES = 2e9
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


@dataclass(frozen=True)
class Needs:
    """Bytes of memory, of disk, and of a GPU's memory if one is used."""

    memory: float
    disk: float
    gpu_memory: float = 0


def needs(words: int, dim: int, tokens_to_encode: int = 0, extra_rows: int = 0) -> Needs:
    """Estimate a run over `words` words in all. Token ids are on disk twice: as they are read, and in a checkpoint."""
    matrix = 4 * words * dim
    return Needs(
        _PROGRAM_BYTES + _COPIES_IN_MEMORY * matrix + _BYTES_PER_WORD * words + 4 * extra_rows * dim,
        _COPIES_ON_DISK * matrix + 8 * tokens_to_encode + 8 * extra_rows * dim,
        _COPIES_ON_GPU * matrix + min(_GPU_TILE_BYTES, 8 * words**2),
    )


def likely_words(tokens: int, max_vocab: int | None) -> int:
    """Guess low at a vocabulary's size before the text is read, by Heaps' law."""
    return int(min(max_vocab or np.inf, 3 * tokens**0.55, tokens / 20))


def available_memory() -> int:
    """Return the bytes that this process can count on, its own included."""
    process = psutil.Process()
    limits = [psutil.virtual_memory().available + process.memory_info().rss]
    limits += [
        int(text) for file in _CONTAINER_LIMITS if file.is_file() and (text := file.read_text().strip()).isdigit()
    ]
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        limits.append(cap)
    return int(min(limits))


def check_fit(wanted: Needs, output: PathLike | None, run: Run) -> None:
    """Refuse a run that needs more memory than there is, or more disk beside `output` than it has or holds."""
    if wanted.memory > (memory := available_memory()):
        raise InputError(
            f"This run needs about {_size(wanted.memory)} of memory, and {_size(memory)} is available. "
            "Lower --max-vocab or --dim."
        )
    if run.device == "cuda":
        _check_gpu_fit(wanted)
    if output is None:
        return
    folder = checkpoint_folder(output)
    held = sum(file.stat().st_size for file in folder.rglob("*.npy"))
    place = next(parent for parent in folder.parents if parent.exists())
    if wanted.disk - held > (free := shutil.disk_usage(place).free):
        raise InputError(
            f"This run needs about {_size(wanted.disk)} of disk, and {place} has {_size(free)} free. "
            "Free some space, write elsewhere, or lower --max-vocab or --dim."
        )


def _check_gpu_fit(wanted: Needs) -> None:
    from lexanchor.kernels.cuda import runtime

    if wanted.gpu_memory > (memory := runtime.available_memory()):
        raise InputError(
            f"This run needs about {_size(wanted.gpu_memory)} of GPU memory, and {_size(memory)} is available. "
            "Stop other programs on the GPU, lower --max-vocab or --dim, or use --device cpu."
        )


def training_operations(corpus: Corpus, settings: SkipGramSettings, epochs: float) -> float:
    """Return the float operations of a matrix product that takes as long as this training."""
    kept = float(kept_counts(corpus.trained_counts, settings.sample).sum())
    step = 6 * (settings.window + 1) * (settings.negatives + 1) * settings.dim
    return epochs * kept * step / _EFFICIENCY[settings.negative_sharing]


def describe(wanted: Needs, operations: Sequence[float], run: Run) -> str:
    """Return the estimate in words, timing one small product to learn this machine's speed."""
    room = f"{_size(wanted.memory)} of memory, {_size(wanted.disk)} of disk"
    if run.device == "cuda":
        return f"Estimate: {room}, {_size(wanted.gpu_memory)} of GPU memory."
    probe = np.ones((600, 600), np.float32)
    durations = []
    with threadpool_limits(1):
        for _ in range(3):
            start = time.perf_counter()
            probe @ probe
            durations.append(time.perf_counter() - start)
    seconds = sum(operations) / (2 * len(probe) ** 3 / min(durations)) / min(run.threads, psutil.cpu_count() or 1)
    duration = f"{seconds / 3600:.1f} h" if seconds > 5400 else f"{max(1, round(seconds / 60))} min"
    return f"Estimate: {room}, about {duration}."


def _size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(1, round(count / 1e6))} MB"
