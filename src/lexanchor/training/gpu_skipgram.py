"""Skip-gram on a GPU. The jobs and the checkpoints are the CPU's, so a run can be resumed on either device."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice

import numpy as np
import torch

from lexanchor.core.corpus import Corpus
from lexanchor.core.run import Run, State
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.kernels.cuda import runtime
from lexanchor.kernels.cuda.chunks import Chunk, gather
from lexanchor.kernels.cuda.layout import choose_layout, stable_blocks
from lexanchor.kernels.cuda.skipgram import Model, train_chunk
from lexanchor.retrieval.gpu_induction import GpuInduction
from lexanchor.retrieval.induction import Induced
from lexanchor.training.schedule import Job
from lexanchor.training.settings import SkipGramSettings
from lexanchor.training.skipgram import SkipGram

# Enough to give each of a multiprocessor's four schedulers two warps at 300 dimensions.
_BLOCKS_PER_MULTIPROCESSOR = 4
# One thread gathers short shuffled lines little faster than a large GPU trains on them.
_MAX_GATHERERS = 4


class GpuSkipGram(SkipGram):
    """The matrices live on the GPU. `inputs` and `outputs` are copies, which `state` and `vectors` refresh."""

    @runtime.explaining_full_memory()
    def __init__(
        self, corpus: Corpus, settings: SkipGramSettings, seed: tuple[int, ...], frozen: Floats | None = None
    ) -> None:
        super().__init__(corpus, settings, seed)
        size, dim = self.inputs.shape
        shared = settings.negative_sharing == "window"
        self.layout = choose_layout(dim, settings.window, settings.negatives, shared, runtime.WARP)
        stable = stable_blocks(corpus.trained_counts, self._keep, settings.learning_rate, self.layout)
        self.blocks = min(stable, _BLOCKS_PER_MULTIPROCESSOR * runtime.multiprocessors())
        inputs, outputs = (
            torch.zeros((rows, self.layout.width), dtype=torch.float32, device=runtime.DEVICE)
            for rows in (size, size + (0 if frozen is None else len(frozen)))
        )
        keep, noise = (runtime.upload(table.astype(np.int64)) for table in (self._keep, self._noise.slots))
        self._model = Model(inputs, outputs, runtime.upload(self._row_of), keep, noise)
        # Views without the padding and the frozen rows.
        self._live_inputs, self._live_outputs = inputs[:, :dim], outputs[:size, :dim]
        self._live_inputs.copy_(runtime.upload(self.inputs))
        if frozen is not None:
            outputs[size:, :dim] = runtime.upload(frozen)

    def anchor(self, pairs: Ints) -> None:
        size, outputs, row_of = len(self._row_of), self._model.outputs, self._model.row_of
        anchored = torch.nonzero(row_of >= size)[:, 0]
        outputs[anchored] = outputs[row_of[anchored].long()]
        self._assign_rows(pairs)
        row_of.copy_(runtime.upload(self._row_of))

    @runtime.explaining_full_memory()
    def advance(self, stop: int, run: Run, *, on_progress: Callable[[int], None], save: Callable[[], None]) -> None:
        """Train up to job `stop`. Threads gather the next chunks while the GPU trains on one."""
        gatherers = min(run.threads, _MAX_GATHERERS)
        with ThreadPoolExecutor(gatherers) as pool:
            while self.done < stop:
                for first_job, chunk in self._chunks(self._jobs(stop, run.checkpoints), pool, gatherers):
                    train_chunk(self._model, chunk.result(), self.layout, self.blocks)
                    on_progress(first_job)
                self._check_finite()  # which waits for the last chunk
                on_progress(self.done)
                if self.done < stop:
                    save()

    def _chunks(self, jobs: Iterator[Job], pool: Executor, ahead: int) -> Iterator[tuple[int, Future[Chunk]]]:
        waiting: deque[tuple[int, Future[Chunk]]] = deque()
        # Half a job for each block is a fraction of a second, so Ctrl-C is soon felt.
        while batch := list(islice(jobs, -(-self.blocks // 2))):
            waiting.append((self.done - len(batch), pool.submit(self._chunk, batch)))
            if len(waiting) > ahead:
                yield waiting.popleft()
        yield from waiting

    def _chunk(self, jobs: Sequence[Job]) -> Chunk:
        rates = np.repeat(np.array([self._rate(job) for job in jobs], np.float32), [len(job.pieces) for job in jobs])
        tokens, offsets = gather(*self._text, np.concatenate([job.pieces for job in jobs]))
        return Chunk(tokens, offsets, rates, jobs[0].seeds)

    def _is_finite(self) -> bool:
        return all(rows.square().sum(dim=1).isfinite().all() for rows in (self._live_inputs, self._live_outputs))

    def reinduce(self, induce: Callable[[Floats, Ints], Induced], pairs: Ints) -> Induced:
        if isinstance(induce, GpuInduction):
            return induce(self._live_inputs)
        self._refresh(with_outputs=False)
        return super().reinduce(induce, pairs)

    def state(self) -> State:
        self._refresh(with_outputs=True)
        return super().state()

    def restore(self, state: State) -> None:
        super().restore(state)
        self._live_inputs.copy_(runtime.upload(self.inputs))
        self._live_outputs.copy_(runtime.upload(self.outputs))
        self._model.row_of.copy_(runtime.upload(self._row_of))

    def vectors(self, with_outputs: bool = True) -> Vectors:
        self._refresh(with_outputs)
        return super().vectors(with_outputs)

    def _refresh(self, with_outputs: bool) -> None:
        torch.from_numpy(self.inputs).copy_(self._live_inputs)
        if with_outputs:
            torch.from_numpy(self.outputs).copy_(self._live_outputs)
