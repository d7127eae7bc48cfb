"""The steps that score models."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from lexanchor.core.dictionary import Dictionary
from lexanchor.evaluation.bli import evaluate
from lexanchor.evaluation.comparison import compare
from lexanchor.experiments.steps import Job
from lexanchor.experiments.training_actions import PAIRS, alignment_status
from lexanchor.formats.dictionaries.files import as_dictionary
from lexanchor.formats.folders.models import load_model, load_vectors
from lexanchor.formats.folders.parts import Plain, read_seed, write_seed
from lexanchor.text.normalize import word_normalizer
from lexanchor.xnli.transfer import evaluate_xnli, train_xnli

_PREDICTIONS = "predictions.tsv"


def lemmatize_test(job: Job, test: str, reverse: bool, train: str | None = None, **sides: Any) -> Plain:
    """Write the test pairs as lemmas, less the source lemmas that the training dictionary holds in some form."""
    source, target = (
        word_normalizer(replace(sides[f"{side}_text"], lemmatizer=sides[f"{side}_lemmatizer"]))
        for side in ("source", "target")
    )
    languages = sides["source_text"].language, sides["target_text"].language
    seeded = {
        source(pair[reverse])
        for pair in as_dictionary(train, languages=languages[::-1] if reverse else languages).pairs
    }
    pairs = dict.fromkeys(
        (source(left), target(right)) for left, right in as_dictionary(test, languages=languages).pairs
    )
    # A lemma that a second pass would change could merge with another, and the systems' word lists would differ.
    kept = [(s, t) for s, t in pairs if s not in seeded and (source(s), target(t)) == (s, t)]
    write_seed(job.work / PAIRS, Dictionary(kept))
    return {"pairs": len(kept)}


def score(job: Job, model: Path, gold: str | Path, **options: Any) -> Plain:
    """Evaluate a model's translations in one direction, on the user's file or on the pairs of `lemmatize_test`."""
    alignment = load_model(model / "model")
    evaluation = evaluate(alignment, gold if isinstance(gold, str) else read_seed(gold / PAIRS), **options)
    evaluation.write_predictions(job.work / _PREDICTIONS, overwrite=True)
    return evaluation.as_dict() | alignment_status(alignment)


def compare_lemmatisation(job: Job, **runs: Path) -> Plain:
    """Test pre-alignment against post-retrieval lemmatisation. The runs are the two ways' scores, seed by seed."""
    files = [folder / _PREDICTIONS for folder in runs.values()]
    pre, post = files[::2], files[1::2]
    # Seeds that change nothing, as in a supervised map of given vectors, are one run and not several that agree.
    if all(len({path.read_bytes() for path in way}) == 1 for way in (pre, post)):
        pre, post = pre[:1], post[:1]
    result = compare(pre, post)
    values = {name: getattr(result, name) for name in ("difference", "p_value", "test", "over", "words", "runs")}
    return {"pre": result.a, "post": result.b, "low": result.interval[0], "high": result.interval[1], **values}


def train_classifier(job: Job, english: Path, **options: Any) -> Plain:
    """Train ESIM on the target language."""
    if not (job.work / "classifier").exists():
        train_xnli(load_vectors(english / "vectors"), output=job.work / "classifier", **options, **job.running)
    return {}


def score_classifier(job: Job, classifier: Path, model: Path | None = None, **options: Any) -> Plain:
    """Score ESIM with a model's source, or with the `vectors` of the target itself or of an unaligned language."""
    alignment = None if model is None else load_model(model / "model")
    plugged = alignment or load_vectors(options.pop("vectors") / "vectors")
    result = evaluate_xnli(classifier / "classifier", plugged, **options, **job.running)
    return result.as_dict() | (alignment_status(alignment) if alignment else {})
