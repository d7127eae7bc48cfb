"""Skip-gram with negative sampling, optionally against frozen output vectors."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import TrainingError
from lexanchor.core.run import Checkpoints, Run, State
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.kernels import sampling
from lexanchor.kernels.pair_descent import descend
from lexanchor.kernels.shared_descent import descend_shared
from lexanchor.kernels.simd import aligned_zeros
from lexanchor.kernels.threads import run_jobs
from lexanchor.retrieval.induction import Induced
from lexanchor.training.busy_rows import borrowed, busy_row_count
from lexanchor.training.schedule import Job, Schedule
from lexanchor.training.settings import SkipGramSettings

_FINAL_RATE_SHARE = 1e-4
# Tokens × dimensions × window × negatives in a job. The rate is refreshed, and Ctrl-C felt, between jobs.
_JOB_WORK = 500_000_000


def shared_per_pair(settings: SkipGramSettings, elapsed: float) -> float:
    """Return how many shared negatives do the work of a pair's own, when the share `elapsed` of a run is done.

    Fewer, with a higher weight each, are faster but noisier. The vectors forget early noise, so a run starts with half
    of them and ends with all. A very high learning rate leaves no room for a higher weight.
    """
    late = float(np.interp(elapsed, (0.7, 0.95), (0.5, 1)))
    return settings.negatives * min(1.0, max(late, settings.learning_rate / 0.1))


class SkipGram:
    """One run over a corpus. `anchor` makes words use frozen rows in place of their own output vectors."""

    def __init__(
        self, corpus: Corpus, settings: SkipGramSettings, seed: tuple[int, ...], frozen: Floats | None = None
    ) -> None:
        self.corpus, self.settings = corpus, settings
        size, dim = len(corpus.counts), settings.dim
        job_tokens = _JOB_WORK // (max(dim, 300) * max(settings.window * settings.negatives, 50)) + 1
        self.schedule = Schedule(corpus, settings.epochs / corpus.readings, seed, job_tokens)
        self.done = 0
        self._inputs = aligned_zeros(size, dim)
        self._outputs = aligned_zeros(size + (0 if frozen is None else len(frozen)), dim)
        # Views without the padding.
        self.inputs, self.outputs = self._inputs[:, :dim], self._outputs[:size, :dim]
        self.inputs[:] = np.random.default_rng([*seed, 2]).random((size, dim), np.float32)
        self.inputs -= 0.5
        self.inputs /= dim
        if frozen is not None:
            self._outputs[size:, :dim] = frozen
        self._row_of = np.arange(size, dtype=np.int32)
        self._keep = sampling.keep_thresholds(corpus.trained_counts, settings.sample)
        self._noise = sampling.noise_table(corpus.trained_counts)
        # One read-only type for every corpus, so that the kernel is compiled once.
        self._text = [np.asarray(array).view() for array in (corpus.tokens, corpus.offsets)]
        for array in self._text:
            array.flags.writeable = False

    def anchor(self, pairs: Ints) -> None:
        """Anchor the words in column 0 to the frozen rows in column 1, and release all others.

        Of a word's pairs the first counts. A released word goes on from the frozen vector that it was using, which
        the input vectors were fitted to.
        """
        size = len(self._row_of)
        anchored = np.flatnonzero(self._row_of >= size)
        self._outputs[anchored] = self._outputs[self._row_of[anchored]]
        self._assign_rows(pairs)

    def start_from(self, vectors: Vectors) -> None:
        """Take the input and output vectors of the same words, in place of random ones."""
        self.restore({"done": 0, "inputs": vectors.matrix, "outputs": vectors.outputs, "row_of": self._row_of})

    def _assign_rows(self, pairs: Ints) -> None:
        size = len(self._row_of)
        self._row_of[:] = np.arange(size)
        words, first = np.unique(pairs[:, 0], return_index=True)
        self._row_of[words] = size + pairs[first, 1]

    def advance(self, stop: int, run: Run, *, on_progress: Callable[[int], None], save: Callable[[], None]) -> None:
        """Train up to job `stop`, pausing to `save` whenever a checkpoint is due."""
        updates = sampling.kept_counts(self.corpus.trained_counts, self.settings.sample) * self.settings.epochs
        train = partial(self._train, busy_rows=busy_row_count(updates, run.threads), threads=run.threads)
        while self.done < stop:
            run_jobs(train, self._jobs(stop, run.checkpoints), run.threads, lambda: on_progress(self.done))
            self._check_finite()
            if self.done < stop:
                save()

    def _jobs(self, stop: int, checkpoints: Checkpoints) -> Iterator[Job]:
        for job in self.schedule.jobs(self.done, stop):
            self.done += 1
            yield job
            if checkpoints.due():
                return

    def _train(self, job: Job, busy_rows: int, threads: int) -> None:
        settings = self.settings
        words, windows = sampling.draw_windows(*self._text, job.pieces, self._keep, settings.window, job.seeds[0])
        matrices, row_of = (self._inputs, self._outputs, len(self._row_of)), self._row_of
        if settings.negative_sharing == "window":
            per_pair = shared_per_pair(settings, job.elapsed)
            rows = sampling.draw_shared(windows, self._noise, row_of, per_pair, job.seeds[1])
            with borrowed(self._outputs[:busy_rows], threads) as busy:
                descend_shared(*matrices, row_of, words, windows, rows, settings.negatives, self._rate(job), busy)
        else:
            pairs, shape = sampling.single_pairs(windows), sampling.group_shape(settings.negatives)
            rows = sampling.draw_outputs(words, pairs, self._noise, row_of, settings.negatives, shape, job.seeds[1])
            descend(*matrices, words, pairs, rows, self._rate(job))

    def _rate(self, job: Job) -> float:
        return self.settings.learning_rate * max(_FINAL_RATE_SHARE, 1 - job.elapsed)

    def _is_finite(self) -> bool:
        # Squared lengths must be finite too, or cosines would not be.
        with np.errstate(over="ignore", invalid="ignore"):
            return all(np.isfinite(np.einsum("ij,ij->i", rows, rows)).all() for rows in (self.inputs, self.outputs))

    def _check_finite(self) -> None:
        if not self._is_finite():
            raise TrainingError(
                "Training diverged: the vectors are no longer finite. "
                "Lower --learning-rate or --sample, or use --negative-sharing none."
            )

    def reinduce(self, induce: Callable[[Floats, Ints], Induced], pairs: Ints) -> Induced:
        """Return what `induce` makes of the input vectors as they are now, and of the present dictionary."""
        return induce(self.inputs, pairs)

    def state(self) -> State:
        """Return what `restore` needs."""
        return {"done": self.done, "inputs": self.inputs, "outputs": self.outputs, "row_of": self._row_of}

    def restore(self, state: State) -> None:
        """Go on from a checkpoint."""
        self.done = state["done"]
        self.inputs[:], self.outputs[:], self._row_of[:] = state["inputs"], state["outputs"], state["row_of"]

    def vectors(self, with_outputs: bool = True) -> Vectors:
        """Return a copy of the vectors as they are now."""
        corpus = self.corpus
        outputs = self.outputs.copy() if with_outputs else None
        settings = asdict(self.settings)
        return Vectors(
            corpus.words, self.inputs.copy(), corpus.count_array, outputs, corpus.text, corpus.examples, settings
        )
