"""The review page: one HTML file that needs nothing else."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_integer
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.entries import EntryKind, HeadwordOrder
from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.evaluation.bli import evaluate
from lexanchor.formats.dictionaries.files import as_dictionary
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.sparing import spares_inputs
from lexanchor.recipes.headwords import WordList
from lexanchor.recipes.lexicon import build_lexicon
from lexanchor.reports import projection
from lexanchor.reports.plots import learning_curves, reliability_plot
from lexanchor.reports.review_data import review_data
from lexanchor.reports.wording import expectation, language_name
from lexanchor.text.sources import Paths


@spares_inputs
def report(
    alignment: Alignment,
    path: PathLike,
    *,
    gold: Dictionary | PathLike | None = None,
    headwords: int | None = 5000,
    k: int = 3,
    entries: EntryKind = "lemmas",
    words: WordList = None,
    order: HeadwordOrder | None = None,
    reference: PathLike | None = None,
    reverse: bool = False,
    lemmatizer: Lemmatizer | None = None,
    headword_lemmatizer: Lemmatizer | None = None,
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
        headwords: How many to list; None takes every searchable one.
        k: Candidates for each word.
        entries: "lemmas" or "forms". This and the next three are as in `build_lexicon`.
        words: The headwords, or a file of them.
        order: "frequency" or "domain".
        reference: General text for "domain".
        reverse: Take the headwords from the target language.
        lemmatizer: For the translations of "lemmas".
        headword_lemmatizer: For the headwords.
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
    languages = alignment.languages(reverse)
    gold = None if gold is None else as_dictionary(gold, encoding, languages)
    scores = None if gold is None else evaluate(alignment, gold, reverse=reverse)
    found = build_lexicon(
        alignment,
        k=k,
        headwords=headwords,
        entries=entries,
        words=words,
        order=order,
        reference=reference,
        examples=True,
        explain=True,
        reverse=reverse,
        lemmatizer=lemmatizer,
        headword_lemmatizer=headword_lemmatizer,
        src_corpus=src_corpus,
        tgt_corpus=tgt_corpus,
        encoding=encoding,
        callback=callback,
    )
    callback(Progress("Drawing the page", 0, 1))
    candidates = [each for entry in found for each in entry.candidates]
    roles = ("target", "source") if reverse else ("source", "target")
    page = _template().render(
        alignment=alignment,
        names=list(map(language_name, languages, roles)),
        file_name="-".join(code or role for code, role in zip(languages, roles, strict=True)),
        expectation=expectation(alignment.diagnosis),
        data=review_data(alignment, found, reverse),
        has_examples=any(each.example or each.usage for each in candidates),
        has_confidence=any(each.confidence is not None and not each.accepted for each in candidates),
        curves=learning_curves(alignment.history),
        picture=projection,
        pairs=projection.project_pairs(alignment, found, reverse),
        scores=scores,
        reliability=scores and scores.calibration_error is not None and reliability_plot(scores.predictions),
        version=__version__,
    )
    with new_file(path, overwrite) as draft:
        draft.write_text(page, encoding="utf-8")
    callback(Progress("Drawing the page", 1, 1))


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
