"""Two corpora in, an alignment out."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, get_args

from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Callback, ignore
from lexanchor.core.run import Device, Run, start_run
from lexanchor.core.text_settings import Lemmatizer, TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.dictionaries.files import as_dictionary, read_guidance
from lexanchor.formats.folders import models
from lexanchor.formats.folders.manifests import is_stored_folder
from lexanchor.formats.folders.models import load_vectors
from lexanchor.formats.sparing import spares_inputs
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.recipes.resuming import has_finished, resumable, run_key
from lexanchor.recipes.runs import (
    CorpusInput,
    CorpusLike,
    check_run_output,
    digest,
    is_vector_file,
    vectors_identity,
)
from lexanchor.recipes.table import RECIPES
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import Sides, TrainSettings
from lexanchor.retrieval.space import with_spaces
from lexanchor.text.sources import as_paths
from lexanchor.training import resources
from lexanchor.training.settings import CHECKPOINT_SECONDS, SkipGramSettings


@spares_inputs
def train(
    source: CorpusLike,
    target: CorpusLike | Vectors,
    settings: TrainSettings | None = None,
    *,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    text: TextSettings | None = None,
    lemmatize_corpus: Sides | None = None,
    src_lemmatizer: Lemmatizer | None = None,
    tgt_lemmatizer: Lemmatizer | None = None,
    encoding: str = "utf-8",
    src_encoding: str | None = None,
    tgt_encoding: str | None = None,
    dictionary_encoding: str | None = None,
    dictionary: Dictionary | PathLike | Sequence[Dictionary | PathLike] | None = None,
    keep_dictionary: bool = False,
    monitor: Dictionary | PathLike | None = None,
    output: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    threads: int | None = None,
    seed: int = 0,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> Alignment:
    """Train aligned vectors and a dictionary from two monolingual corpora.

    Args:
        source: What `read_corpus` takes, or its result, whose vocabulary and text settings then stand.
        target: The same, best the larger corpus; or vectors from `embed`, or their folder, which stay unchanged.
        settings: The recipe, and any settings of your own.
        src_lang: The source's language code.
        tgt_lang: The target's language code.
        text: How to turn both texts into words.
        lemmatize_corpus: The sides to lemmatise before training.
        src_lemmatizer: For the source; by default that of `text`, or else the best for the language.
        tgt_lemmatizer: The same for the target.
        encoding: The encoding of the corpora and dictionaries.
        src_encoding: That of the source alone.
        tgt_encoding: That of the target alone.
        dictionary_encoding: That of the dictionaries alone.
        dictionary: Seed pairs, or a reviewed lexicon, whose rejected pairs never return.
        keep_dictionary: Keep those pairs through self-learning, and put them first in look-ups.
        monitor: A gold dictionary to record the learning curve on. It steers nothing.
        output: Where to save the model. The run then keeps checkpoints beside it.
        overwrite: Replace `output` if it exists.
        resume: Go on from the checkpoint of an interrupted run.
        checkpoint_seconds: The time between checkpoints.
        threads: None for all cores. With 1, a seed gives the same result bit for bit.
        seed: The random seed.
        device: "cuda" runs skip-gram and the neighbour searches on a GPU, where no two runs are the same.
        callback: Receives progress.

    Raises:
        InputError: An input or setting cannot be used, or the run cannot fit.
        TrainingError: Training diverged.
    """
    settings, text = settings or TrainSettings(), text or TextSettings()
    recipe, run = RECIPES[settings.recipe], start_run(threads, device, seed, callback)
    check_run_output(output, (source, target), overwrite or resume, folder=True)
    check_device(device)

    given, verdicts = read_guidance(dictionary, keep_dictionary, dictionary_encoding or encoding)
    gold = None if monitor is None else as_dictionary(monitor, dictionary_encoding or encoding)
    source_text = _side_text(text, "source", src_lang, lemmatize_corpus, src_lemmatizer)
    target_text = _side_text(text, "target", tgt_lang, lemmatize_corpus, tgt_lemmatizer)
    source_input = CorpusInput(source, source_text, src_encoding or encoding)
    target_input = _open_target(target, target_text, tgt_encoding or encoding, settings)
    if not recipe.anchors:
        _check_without_anchoring(settings.recipe, target_input, gold)
    guess = _check_first_guess(settings, source_input, target_input, output, run)

    inputs = {
        "source": source_input.identity(),
        "target": vectors_identity(target_input) if isinstance(target_input, Vectors) else target_input.identity(),
        "dictionary": digest(given.pairs, verdicts),
    }
    own: dict[str, Any] = {"keep_dictionary": keep_dictionary, "seed": seed}
    identity = inputs | asdict(settings) | own
    if output is not None and resume and not overwrite and has_finished(run, output, identity):
        return models.load_model(output)
    with (
        threadpool_limits(run.threads),
        resumable(run, output, identity, resume, checkpoint_seconds) as run,
    ):
        reading = (guess.min_count, guess.max_vocab, run)
        task = Task(
            source=source_input.read("source corpus", *reading),
            target=target_input if isinstance(target_input, Vectors) else target_input.read("target corpus", *reading),
            seed=given,
            verdicts=verdicts,
            monitor=gold,
            output=output,
            run=run,
        )
        found = recipe.load().align(task, settings)
        recorded = {**found.settings, **own, "min_count": guess.min_count, "max_vocab": guess.max_vocab}
        alignment = replace(found, method=settings.recipe, settings=recorded, inputs=inputs)
        if output is not None:
            alignment = with_spaces(alignment, run)
            models.save(alignment, output, overwrite, run_key=run_key(identity))
    return alignment


def _side_text(
    text: TextSettings, side: str, language: str | None, lemmatized: Sides | None, lemmatizer: Lemmatizer | None
) -> TextSettings:
    if lemmatized is not None:
        check_choice("lemmatize_corpus", lemmatized, get_args(Sides))
    wanted = lemmatized in (side, "both")
    if not wanted and (lemmatizer is not None or (lemmatized is None and text.lemmatizer is not None)):
        raise InputError(
            f"A lemmatiser is given, but the {side} is not to be lemmatised. Add --lemmatize-corpus, or leave it out."
        )
    chosen = (lemmatizer or text.lemmatizer or "default") if wanted else None
    return replace(text, language=language or text.language, lemmatizer=chosen)


def _open_target(
    target: CorpusLike | Vectors, text: TextSettings, encoding: str, settings: TrainSettings
) -> CorpusInput | Vectors:
    no_outputs = (
        "{} has no output vectors, so it can be mapped but not anchored to. "
        "Use lexanchor map, or give a corpus, or a vectors folder from lexanchor embed."
    )
    if not isinstance(target, Vectors):
        path = None if isinstance(target, Corpus) else next(iter(as_paths(target)), None)
        if path is not None and is_vector_file(path):
            raise InputError(no_outputs.format(f"The vector file {path}"))
        if path is None or not is_stored_folder(path):
            return CorpusInput(target, text, encoding)
        target = load_vectors(path)
    if target.outputs is None or target.counts is None:
        raise InputError(no_outputs.format("The target"))
    if settings.dim not in (None, target.dim):
        raise InputError(f"--dim is {settings.dim}, but the target vectors have {target.dim} dimensions. Leave it out.")
    if text.lemmatizer is not None and target.text.lemmatizer is None:
        raise InputError("Saved target vectors cannot be lemmatised. Make them with embed --lemmatize-corpus.")
    if text.language is not None and target.text.language not in (None, text.language):
        warn(
            f"--tgt-lang is {text.language}, but the target vectors were made for {target.text.language}, which stands."
        )
    return replace(target, text=replace(target.text, language=target.text.language or text.language))


def _check_without_anchoring(recipe: str, target: CorpusInput | Vectors, monitor: Dictionary | None) -> None:
    if isinstance(target, Vectors):
        raise InputError(f"{recipe} trains both languages together. Give the target's corpus, not its vectors.")
    if monitor is not None:
        raise InputError(f"{recipe} has no learning curve to record. Leave out --monitor.")


def _check_first_guess(
    settings: TrainSettings, source: CorpusInput, target: CorpusInput | Vectors, output: PathLike | None, run: Run
) -> SkipGramSettings:
    """Return the settings as far as they can be told before the text is read, and refuse what cannot fit."""
    recipe, saved = RECIPES[settings.recipe], target if isinstance(target, Vectors) else None
    tokens = [side.tokens() for side in (source, target) if isinstance(side, CorpusInput)]
    guess: SkipGramSettings = recipe.load().first_guess(settings, min(tokens), saved)
    if recipe.anchors:
        check_device(run.device, guess.dim)
    words = sum(resources.likely_words(count, guess.max_vocab) for count in tokens) + len(saved or ())
    resources.check_fit(resources.needs(words, guess.dim, sum(tokens)), output, run)
    return guess
