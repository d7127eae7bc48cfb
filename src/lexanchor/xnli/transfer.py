"""Zero-shot transfer: an entailment classifier is trained on English, and scored with another language's vectors."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError, import_extra, warn
from lexanchor.core.events import Callback, Note, ignore
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.run import Device, Run, start_run
from lexanchor.core.text_settings import Tokenizer
from lexanchor.core.transform import Transform
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.core.version import __version__
from lexanchor.formats.fingerprints import fingerprint
from lexanchor.formats.folders import models
from lexanchor.formats.outputs import check_output
from lexanchor.formats.sparing import spares_inputs
from lexanchor.formats.vectors.files import read_vectors
from lexanchor.mapping.names import Side
from lexanchor.mapping.normalization import normalizer
from lexanchor.xnli.classifier import (
    NliClassifier,
    direction_fingerprint,
    english_difference,
    load_classifier,
)
from lexanchor.xnli.files import NliPairs, read_nli
from lexanchor.xnli.inputs import EncodedPairs, encode_pairs
from lexanchor.xnli.settings import EsimSettings

ModelLike: TypeAlias = Alignment | Vectors | PathLike
_LOW_COVERAGE = 70


@dataclass(frozen=True, kw_only=True)
class XnliScores:
    """A classifier's result on one language.

    Attributes:
        accuracy: Per cent of the pairs that got their gold label.
        pairs: The number of pairs scored.
        skipped: The number left out for having no gold label.
        coverage: Per cent of the tokens that have a vector.
        language: The language scored, when known.
        failed: Whether the vectors are those of a model that failed to align.
        signature: The settings and test file behind the scores.
    """

    accuracy: float
    pairs: int
    skipped: int
    coverage: float
    language: str | None
    failed: bool
    signature: str

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as JSON values."""
        return asdict(self)


@spares_inputs
def train_xnli(
    english: ModelLike,
    train: PathLike,
    dev: PathLike,
    settings: EsimSettings | None = None,
    *,
    output: PathLike | None = None,
    overwrite: bool = False,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
    encoding: str = "utf-8",
    skip_undecodable: bool = False,
    threads: int | None = None,
    seed: int = 0,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> NliClassifier:
    """Train ESIM on English sentence pairs with frozen vectors, and keep the epoch that does best on `dev`.

    Args:
        english: Vectors, their folder or file; or a model or its folder, whose target is taken.
        train: MultiNLI or XNLI as published, or lines of premise, hypothesis and label with tabs between.
        dev: The same, for choosing the epoch.
        settings: By default those of MultiNLI's own baseline.
        output: Where to write the classifier folder.
        overwrite: Replace `output` if it exists.
        language: Which rows to take from files of several languages; by default the vectors' language, or "en".
        tokenizer: Replaces the vectors' own, which a vector file does not record.
        encoding: Of the two files of pairs.
        skip_undecodable: Leave out a vector file's rows whose word is cut in mid-letter.
        threads: None for all cores. On one CPU and number of threads, a seed gives the same result bit for bit.
        seed: The random seed.
        device: "cpu" or "cuda".
        callback: Receives progress.

    Raises:
        InputError: PyTorch is missing, or an input or setting cannot be used.
        TrainingError: Training diverged.
    """
    settings, run = settings or EsimSettings(), start_run(threads, device, seed, callback)
    given = {"english": english, "train": train, "dev": dev}
    paths = {name: path for name, path in given.items() if not isinstance(path, Alignment | Vectors)}
    if output is not None:
        check_output(output, overwrite, folder=True)
    _check_torch(device)
    from lexanchor.xnli.training import fit

    model = _open(english, skip_undecodable)
    vectors = _declared(model if isinstance(model, Vectors) else model.target, language, tokenizer)
    dev_pairs, train_pairs = (read_nli(path, vectors.text.language or "en", encoding) for path in (dev, train))
    inputs = {name: fingerprint(path) for name, path in paths.items()}
    centring = normalizer(vectors.matrix, "center")
    training = _encode(train_pairs, train, vectors, centring, settings, run)
    development = _encode(dev_pairs, dev, vectors, centring, settings, run)
    callback(Note(f"Training on {len(training):,} pairs; {training.coverage:.1f}% of their tokens have a vector."))
    weights, history = fit(training, development, settings, run)
    classifier = NliClassifier(
        settings=settings,
        weights=weights,
        dim=vectors.dim,
        normalizer=centring,
        english=direction_fingerprint(vectors),
        history=history,
        seed=seed,
        inputs=inputs,
    )
    if output is not None:
        classifier.save(output, overwrite=overwrite)
    return classifier


def evaluate_xnli(
    classifier: NliClassifier | PathLike,
    model: ModelLike,
    test: PathLike,
    *,
    side: Side = "source",
    language: str | None = None,
    unaligned: bool = False,
    tokenizer: Tokenizer | None = None,
    encoding: str = "utf-8",
    skip_undecodable: bool = False,
    threads: int | None = None,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> XnliScores:
    """Score a classifier on one language's sentence pairs, with that language's vectors plugged in.

    Args:
        classifier: From `train_xnli`, or its folder.
        model: A model or its folder, whose target is the classifier's English. Or vectors, their folder or file.
        test: A file of pairs, as for `train_xnli`.
        side: A model's "source", moved into the pivot space, or its "target", which scores English.
        language: Which rows to take from a file of several languages; by default the vectors' language.
        unaligned: Accept plain vectors that are not the classifier's English, as a control.
        tokenizer: Replaces the vectors' own, which a vector file does not record.
        encoding: Of the file of pairs.
        skip_undecodable: Leave out a vector file's rows whose word is cut in mid-letter.
        threads: None for all cores.
        device: "cpu" or "cuda".
        callback: Receives progress.

    Raises:
        InputError: PyTorch is missing, an input cannot be used, or the model has another English or no pivot space.
    """
    run = start_run(threads, device, callback=callback)
    check_choice("side", side, get_args(Side))
    _check_torch(device)
    from lexanchor.xnli.training import predict

    if not isinstance(classifier, NliClassifier):
        classifier = load_classifier(classifier)
    model = _open(model, skip_undecodable)
    vectors, transform = _plugged_in(classifier, model, side, unaligned)
    aligned = model if isinstance(model, Alignment) and side == "source" else None
    is_english = aligned is None and not unaligned
    failed = aligned is not None and bool(warn_if_failed(aligned))
    vectors = _declared(vectors, language, tokenizer)
    pairs = read_nli(test, vectors.text.language or ("en" if is_english else None), encoding)
    encoded = _encode(pairs, test, vectors, transform, classifier.settings, run)
    labels = predict(classifier.weights, classifier.settings, encoded, run)
    language = pairs.language or vectors.text.language
    signature = {
        "vectors": aligned.method if aligned else "english" if is_english else "unaligned",
        **({"alignment": "failed"} if failed else {}),
        "lang": language or "unknown",
        "tok": vectors.text.tokenizer,
        "max_tokens": classifier.settings.max_tokens,
        "test": (fingerprint(test)["sha256"] or "pipe")[:8],
        "version": __version__,
    }
    return XnliScores(
        accuracy=100 * float(np.mean(labels == encoded.labels)),
        pairs=len(encoded),
        skipped=pairs.skipped,
        coverage=encoded.coverage,
        language=language,
        failed=failed,
        signature="|".join(f"{name}:{value}" for name, value in signature.items()),
    )


def _check_torch(device: Device) -> None:
    import_extra("torch", "xnli", "The XNLI classifier")
    from lexanchor.xnli.training import check_device

    check_device(device)


def _open(model: ModelLike, skip_undecodable: bool) -> Alignment | Vectors:
    if not isinstance(model, Alignment | Vectors):
        model = models.load(model) if Path(model).is_dir() else read_vectors(model, skip_undecodable=skip_undecodable)
    if isinstance(model, Alignment) and model.pivot_transform is None:
        raise InputError(
            f"This {model.method} model has no pivot space: it moves the English vectors too, so a classifier trained "
            "on them would not fit. Use a model from train, or from a map that leaves the target alone, such as muse."
        )
    return model


def _plugged_in(
    classifier: NliClassifier, model: Alignment | Vectors, side: Side, unaligned: bool
) -> tuple[Vectors, Transform]:
    """Return the vectors to score with, and what takes them to the network's input."""
    if unaligned:
        if isinstance(model, Alignment):
            raise InputError("--unaligned is for one language's own vectors, not a model. Give those, from embed.")
        if model.dim != classifier.dim:
            raise InputError(
                f"These vectors have {model.dim} dimensions, and the classifier reads {classifier.dim}. "
                "Use vectors of that size."
            )
        return model, classifier.normalizer
    english = model if isinstance(model, Vectors) else model.target
    if difference := english_difference(classifier, english):
        subject, remedy = (
            ("These vectors", "Give a model that aligns them to it, or score them as a control with --unaligned.")
            if isinstance(model, Vectors)
            else ("The model's target vectors", "Align to that English, or train a classifier on this model.")
        )
        raise InputError(f"{subject} are not the English that the classifier was trained on: {difference}. {remedy}")
    if isinstance(model, Vectors) or side == "target":
        return english, classifier.normalizer
    assert model.pivot_transform is not None
    return model.source, model.pivot_transform.then(*classifier.normalizer.steps)


def _declared(vectors: Vectors, language: str | None, tokenizer: Tokenizer | None) -> Vectors:
    text = vectors.text
    return replace(
        vectors, text=replace(text, language=language or text.language, tokenizer=tokenizer or text.tokenizer)
    )


def _encode(
    pairs: NliPairs, path: PathLike, vectors: Vectors, transform: Transform, settings: EsimSettings, run: Run
) -> EncodedPairs:
    encoded = encode_pairs(pairs, vectors, transform, settings.max_tokens, Path(path).name, run.callback)
    if encoded.coverage < _LOW_COVERAGE:
        warn(
            f"Only {encoded.coverage:.0f}% of the tokens in {path} have a vector. "
            "Check that the file is in the vectors' language, and the tokeniser."
        )
    return encoded
