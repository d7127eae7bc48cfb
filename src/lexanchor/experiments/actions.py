"""The steps that score models, and the table of all actions. Each returns its JSON values."""

from collections.abc import Callable
from typing import Any

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.text_settings import TextSettings
from lexanchor.evaluation.bli import evaluate
from lexanchor.evaluation.comparison import compare
from lexanchor.experiments import training_actions as training
from lexanchor.experiments.job import Job
from lexanchor.formats.folders.parts import Plain, read_seed, write_seed
from lexanchor.text.normalize import word_normalizer
from lexanchor.xnli.settings import EsimSettings
from lexanchor.xnli.transfer import evaluate_xnli, train_xnli

_PREDICTIONS = "predictions.tsv"


def lemmatize_test(job: Job) -> Plain:
    """Write the test pairs as lemmas, less the source lemmas that the training dictionary holds in some form."""
    source, target = (
        word_normalizer(TextSettings(**job[f"{side}_text"], lemmatizer=job.lemmatizer(f"{side}_lemmatizer")))
        for side in ("source", "target")
    )
    seeded = {source(pair[job["reverse"]]) for pair in job.dictionary("train").pairs}
    pairs = dict.fromkeys((source(left), target(right)) for left, right in job.dictionary("test").pairs)
    # A lemma that a second pass would change could merge with another, and the systems' word lists would differ.
    kept = [(s, t) for s, t in pairs if s not in seeded and (source(s), target(t)) == (s, t)]
    write_seed(job.work / "pairs.json", Dictionary(kept))
    return {"pairs": len(kept)}


def score(job: Job) -> Plain:
    """Evaluate a model's translations in one direction."""
    gold = read_seed(job.folder("gold") / "pairs.json") if "gold" in job.step.inputs else job.dictionary("gold")
    model = job.model()
    evaluation = evaluate(
        model,
        gold,
        reverse=job["reverse"],
        retrieval=job["retrieval"],
        no_identical=job["no_identical"],
        lemmatize_output=job["lemmatize_output"],
        lemmatizer=job.lemmatizer(),
    )
    evaluation.write_predictions(job.work / _PREDICTIONS, overwrite=True)
    return evaluation.as_dict() | training.alignment_status(model)


def compare_lemmatisation(job: Job) -> Plain:
    """Test pre-alignment against post-retrieval lemmatisation."""
    pre, post = ([job.folder(f"{way} {run}") / _PREDICTIONS for run in range(job["runs"])] for way in ("pre", "post"))
    # Seeds that change nothing, as in a supervised map of given vectors, are one run and not several that agree.
    if all(len({path.read_bytes() for path in runs}) == 1 for runs in (pre, post)):
        pre, post = pre[:1], post[:1]
    result = compare(pre, post)
    values = {name: getattr(result, name) for name in ("difference", "p_value", "test", "over", "words", "runs")}
    return {"pre": result.a, "post": result.b, "low": result.interval[0], "high": result.interval[1], **values}


def train_classifier(job: Job) -> Plain:
    """Train ESIM on the target language."""
    if not (job.work / "classifier").exists():
        pairs = (job.step.files["train"].path, job.step.files["dev"].path)
        options: dict[str, Any] = {"output": job.work / "classifier", "device": job.device, **job.running()}
        train_xnli(job.vectors("english"), *pairs, EsimSettings(**job["settings"]), **options)
    return {}


def score_classifier(job: Job) -> Plain:
    """Score ESIM with a model's source, with the target itself, or with unaligned vectors."""
    model = job.model() if "model" in job.step.inputs else None
    result = evaluate_xnli(
        job.folder("classifier") / "classifier",
        model or job.vectors("vectors"),
        job.step.files["test"].path,
        unaligned=job["unaligned"],
        threads=job.threads,
        device=job.device,
        callback=job.callback,
    )
    return result.as_dict() | (training.alignment_status(model) if model else {})


ACTIONS: dict[str, Callable[[Job], Plain]] = {
    "encode": training.encode,
    "read": training.read,
    "embed": training.embed_corpus,
    "map": training.map_pair,
    "induce": training.induce,
    "train": training.train_pair,
    "lemmatize-test": lemmatize_test,
    "evaluate": score,
    "compare": compare_lemmatisation,
    "xnli-train": train_classifier,
    "xnli-evaluate": score_classifier,
}
