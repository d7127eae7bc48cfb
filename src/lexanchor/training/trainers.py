"""Starting skip-gram on the run's device, and training one language to the end."""

from lexanchor.core.corpus import Corpus
from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.core.types import Floats
from lexanchor.core.vectors import Vectors
from lexanchor.training.settings import SkipGramSettings
from lexanchor.training.skipgram import SkipGram


def new_skipgram(
    corpus: Corpus, settings: SkipGramSettings, run: Run, restart: int = 0, frozen: Floats | None = None
) -> SkipGram:
    """Start from random vectors, which differ with the run's seed and the number of the `restart`."""
    if run.device == "cuda":
        from lexanchor.training.gpu_skipgram import GpuSkipGram

        return GpuSkipGram(corpus, settings, (run.seed, restart), frozen)
    return SkipGram(corpus, settings, (run.seed, restart), frozen)


def train_skipgram(corpus: Corpus, settings: SkipGramSettings, stage: str, run: Run) -> Vectors:
    """Train one language's vectors, going on from the checkpoint named `stage` if there is one."""
    model = new_skipgram(corpus, settings, run)
    if state := run.checkpoints.load(stage):
        model.restore(state)
    length = model.schedule.length
    if model.done < length:

        def checkpoint() -> None:
            run.checkpoints.save(stage, model.state())

        def report(done: int) -> None:
            run.callback(Progress(f"Training the {stage}", done, length))

        model.advance(length, run, on_progress=report, save=checkpoint)
        checkpoint()
    return model.vectors()
