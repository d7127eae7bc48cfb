"""Form-to-lemma tables: a user's own, or that of an annotated corpus."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from lexanchor.core.errors import EncodingError, InputError
from lexanchor.core.text_settings import TextSettings
from lexanchor.formats.tables.delimited import Row
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.spelling_rules import speller

_FORM_HEADINGS = frozenset({"form", "forms", "word", "words", "wordform", "word form", "word_form", "token", "surface"})
_LEMMA_HEADINGS = frozenset({"lemma", "lemmas", "lemmata", "base form", "base_form", "headword"})
_ADD_HEADER = "Add a first line that names the columns, such as: "
_ROWS_TO_JUDGE_ORDER = 10
_ANNOTATED = re.compile(r"(?i)\.(conllu|vert|vrt)(\.\w+)?$")


def read_lemma_table(path: str) -> Mapping[str, str]:
    """Return form to lemma. A form that is listed twice keeps its first lemma."""
    status = Path(path).stat()
    return _read(path, status.st_ino, status.st_mtime_ns, status.st_size)


def corpus_lemmas(files: Iterable[Path], encoding: str) -> dict[str, str]:
    """Return each form's commonest lemma in the files, or nothing unless they are all annotated."""
    from lexanchor.formats.corpora.files import Document, read_documents

    def take(document: Document) -> Iterator[tuple[str, str] | None]:
        return document.format.lemmas(document.reading) if document.format.lemmas else iter([None])

    counts = Counter[tuple[str, str]]()
    for file in files:
        for pair in read_documents(file, take, encoding, None):
            if pair is None:
                return {}
            counts[pair] += 1
    for (form, lemma), count in list(counts.items()):
        if form != form.lower():
            counts[form.lower(), lemma] += count
    return {unicodedata.normalize("NFC", form): lemma for (form, lemma), _ in reversed(counts.most_common())}


def spelled_table(table: Mapping[str, str], text: TextSettings) -> Mapping[str, str]:
    """Return the table with its forms also as the orthography spells them."""
    rules = speller(orthography_of(text), text.case == "lower")
    spelled = {rules.spell(form): lemma for form, lemma in reversed(list(table.items())) if rules.may_change(form)}
    return {**spelled, **table} if spelled else table


@lru_cache(maxsize=4)
def _read(path: str, *version: int) -> Mapping[str, str]:
    if _ANNOTATED.search(path) and (annotated := corpus_lemmas([Path(path)], "utf-8")):
        return annotated
    rows = _rows(path)
    columns = _named_columns(rows[0]) if rows else None
    pairs = [_pair(row, columns, path) for row in rows[bool(columns) :]]
    if not pairs:
        raise InputError(f"{path} holds no lemmas. Put a form, a tab and its lemma on each line.")
    table: dict[str, str] = {}
    for form, lemma in pairs:
        table.setdefault(form, lemma)
    # Many forms share a lemma, so the column with far more distinct words holds the forms.
    if not columns and len(pairs) >= _ROWS_TO_JUDGE_ORDER and len({lemma for _, lemma in pairs}) > 1.5 * len(table):
        raise InputError(f"{path} seems to have the lemma first and the form second. {_ADD_HEADER}lemma TAB form")
    for form, lemma in pairs:
        table.setdefault(form.lower(), lemma)
    return table


def _rows(path: str) -> list[Row]:
    from lexanchor.formats.tables.files import read_rows  # A look-up with a stored table reads no file.

    try:
        return [row for row in read_rows(path) if not _is_comment(row)]
    except EncodingError as error:
        # --encoding describes the corpus or the dictionary, so it is no remedy here.
        raise InputError(f"{path} is not UTF-8 text. Save the lemma table as UTF-8.") from error


def _is_comment(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return row.cells[0].startswith("# ") or (row.cells[0].startswith("#") and len(filled) != 2)


def _named_columns(row: Row) -> tuple[int, int] | None:
    names = [cell.lower().lstrip("# ") for cell in row.cells]
    forms = [column for column, name in enumerate(names) if name in _FORM_HEADINGS]
    lemmas = [column for column, name in enumerate(names) if name in _LEMMA_HEADINGS]
    return (forms[0], lemmas[0]) if forms and lemmas else None


def _pair(row: Row, columns: tuple[int, int] | None, path: str) -> tuple[str, str]:
    if columns is None and any(row.cells[2:]):
        raise InputError(
            f"{path}, line {row.line}: there are more than two columns, so it is not clear which holds the lemma. "
            f"{_ADD_HEADER}form TAB lemma TAB tag"
        )
    form, lemma = (row.cells[column].strip() if column < len(row.cells) else "" for column in columns or (0, 1))
    if not form or not lemma:
        raise InputError(f"{path}, line {row.line}: expected a form, a tab and its lemma. Complete or delete the line.")
    return unicodedata.normalize("NFC", form), lemma
