"""One corpus in, its word vectors out."""

from dataclasses import asdict, replace
from typing import get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.events import Callback, Note, ignore
from lexanchor.core.run import Device, start_run
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.folders import models
from lexanchor.formats.sparing import spares_inputs
from lexanchor.formats.vectors.files import read_vectors, write_vectors
from lexanchor.formats.vectors.table import output_format
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.recipes.resuming import has_finished, note_finished_file, resumable, run_key
from lexanchor.recipes.runs import CorpusInput, CorpusLike, check_run_output, phrases_added
from lexanchor.training import resources
from lexanchor.training.settings import CHECKPOINT_SECONDS, EmbedFormat, SkipGramSettings
from lexanchor.training.trainers import train_skipgram


@spares_inputs
def embed(
    corpus: CorpusLike,
    settings: SkipGramSettings | None = None,
    *,
    text: TextSettings | None = None,
    phrases: bool = False,
    encoding: str = "utf-8",
    output: PathLike | None = None,
    format: EmbedFormat = "folder",
    overwrite: bool = False,
    resume: bool = False,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    threads: int | None = None,
    seed: int = 0,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> Vectors:
    """Train skip-gram vectors for one language, keeping the output vectors that anchoring needs.

    Args:
        corpus: What `read_corpus` takes, or its result, whose vocabulary and text settings then stand.
        settings: By default the anchoring paper's.
        text: How to turn the text into words.
        phrases: Also find phrases, and give them vectors beside their words'.
        encoding: The files' encoding.
        output: Where to write the vectors. The run then keeps checkpoints beside it.
        format: A vectors folder, or a word2vec file, which has no output vectors.
        overwrite: Replace `output` if it exists.
        resume: Go on from the checkpoint of an interrupted run.
        checkpoint_seconds: The time between checkpoints.
        threads: None for all cores. With 1, a seed gives the same result bit for bit.
        seed: The random seed.
        device: "cuda" trains on a GPU, where no two runs are the same.
        callback: Receives progress.

    Raises:
        InputError: An input or setting cannot be used, or the run cannot fit.
        TrainingError: Training diverged.
    """
    settings, run = settings or SkipGramSettings(), start_run(threads, device, seed, callback)
    check_choice("format", format, get_args(EmbedFormat))
    check_run_output(output, [corpus], overwrite or resume, folder=format == "folder")
    if output is not None:
        output_format(output, format)
    check_device(device, settings.dim)
    given = CorpusInput(corpus, text or TextSettings(), encoding)
    tokens = given.tokens()
    resources.check_fit(
        resources.needs(resources.likely_words(tokens, settings.max_vocab), settings.dim, tokens), output, run
    )
    record = {**asdict(settings), "seed": seed, "phrases": phrases, "corpus": given.identity()}
    if output is not None and resume and not overwrite and has_finished(run, output, record, format):
        return models.load_vectors(output) if format == "folder" else read_vectors(output)
    with resumable(run, output, record, resume, checkpoint_seconds) as run:
        encoded = given.read("corpus", settings.min_count, settings.max_vocab, run)
        if phrases:
            encoded = phrases_added(encoded, "corpus", (), settings, run)
        wanted = resources.needs(len(encoded.counts), settings.dim)
        resources.check_fit(wanted, output, run)
        operations = resources.training_operations(encoded, settings, settings.epochs)
        callback(Note(resources.describe(wanted, [operations], run)))
        vectors = train_skipgram(encoded, settings, "vectors", run)
        vectors = replace(vectors, settings=record)
        if output is not None and format == "folder":
            models.save(vectors, output, overwrite, run_key=run_key(record))
        elif output is not None and format != "folder":
            write_vectors(vectors, output, format=format, overwrite=overwrite)
            note_finished_file(output, record, format)
    return vectors
