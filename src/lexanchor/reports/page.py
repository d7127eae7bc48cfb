"""The review page: one HTML file that needs nothing else."""

from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_integer
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.core.version import __version__
from lexanchor.evaluation.bli import evaluate
from lexanchor.formats.dictionaries.files import as_dictionary
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.sparing import spares_inputs
from lexanchor.recipes.lexicon import build_lexicon
from lexanchor.reports import projection
from lexanchor.reports.plots import learning_curves, reliability_plot
from lexanchor.reports.review_data import review_data
from lexanchor.text.encode import read_corpus
from lexanchor.text.sources import Paths


@spares_inputs
def report(
    alignment: Alignment,
    path: PathLike,
    *,
    gold: Dictionary | PathLike | None = None,
    headwords: int | None = 5000,
    k: int = 3,
    reverse: bool = False,
    src_corpus: Paths | None = None,
    tgt_corpus: Paths | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
    callback: Callback = ignore,
) -> None:
    """Write one HTML page: a lexicon to search and review, learning curves, and a picture of the shared space.

    Args:
        alignment: The model.
        path: The page, ending in .html.
        gold: A dictionary, or the path of one, with the language translated from first. It adds the scores and,
            for a model with a reranker, the reliability of the confidences.
        headwords: How many of the most frequent words to list; None takes every searchable one.
        k: Candidates for each word.
        reverse: Take the headwords from the target language.
        src_corpus: Text to take the source's examples from, for a model that was mapped, or trained elsewhere.
        tgt_corpus: The same for the target.
        encoding: Of the gold file and the corpora.
        overwrite: Replace an existing file.
        callback: Receives progress.
    """
    check_integer("headwords", headwords, 1)
    check_integer("k", k, 1)
    check_output(path, overwrite)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write a page as {Path(path).name}. End the name with .html, so that it opens.")
    scores = None if gold is None else evaluate(alignment, as_dictionary(gold, encoding), reverse=reverse)
    # Only for showing: other vectors would cost the model its stored search spaces.
    quoting = replace(
        alignment,
        source=_with_examples(alignment.source, src_corpus, encoding, callback),
        target=_with_examples(alignment.target, tgt_corpus, encoding, callback),
    )
    entries = build_lexicon(alignment, k=k, headwords=headwords, reverse=reverse, callback=callback)

    callback(Progress("Drawing the page", 0, 1))
    candidates = (each for entry in entries for each in entry.candidates)
    roles = ("target", "source") if reverse else ("source", "target")
    page = _template().render(
        alignment=alignment,
        sides=quoting.sides(reverse),
        names=[side.text.language or role for side, role in zip(alignment.sides(reverse), roles, strict=True)],
        data=review_data(quoting, entries, reverse),
        has_confidence=any(each.confidence is not None and not each.accepted for each in candidates),
        curves=learning_curves(alignment.history),
        picture=projection,
        pairs=projection.project_pairs(alignment, entries, reverse),
        scores=scores,
        reliability=scores and scores.calibration_error is not None and reliability_plot(scores.predictions),
        version=__version__,
    )
    with new_file(path, overwrite) as draft:
        draft.write_text(page, encoding="utf-8")
    callback(Progress("Drawing the page", 1, 1))


def _with_examples(vectors: Vectors, corpus: Paths | None, encoding: str, callback: Callback) -> Vectors:
    if corpus is None:
        return vectors
    read = read_corpus(corpus, vectors.text, encoding=encoding, min_count=1, callback=callback)
    return replace(vectors, examples=read.examples)


def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("lexanchor.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # `tojson` escapes < > & and ' whatever these say, so no word can end the script that holds it.
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template("page.html")
