"""Termbases in TBX. The versions of 2008 and 2019 and TBX-Min are read, and TBX-Basic of 2019 is written."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.formats.dictionaries import articles
from lexanchor.formats.dictionaries.articles import PRODUCER, Article, Line, Translation
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT, Lexicon
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.dictionaries.senses import Field, Sense, dictionary_of
from lexanchor.formats.dictionaries.words import term_words
from lexanchor.formats.dictionaries.xml_files import LANGUAGE, add, entries, new_root, root_name, text_at, write_xml

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_STATUS_TYPES = ("administrativeStatus", "normativeAuthorization", "termStatus")
# The beginnings of the statuses, which each dialect ends in its own way.
_MARKS = {ACCEPT: ("preferred", "admitted"), REJECT: ("deprecated", "superseded", "notRecommended", "obsolete")}
_PREFIX = f"{PRODUCER} "


def recognises(start: bytes) -> bool:
    """Whether a file begins like TBX."""
    return root_name(start) in ("tbx", "martif")


def read(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Pair the terms of each concept, leaving out those that are deprecated."""
    concepts = entries(stream, reading.path, "conceptEntry", "termEntry", "entry")
    return dictionary_of((sense for each in concepts for sense in _senses(each)), reading, "a TBX termbase")


def _senses(concept: Any) -> Iterator[Sense]:
    terms: dict[Field, list[str]] = {}
    ours = []
    for section in concept.iter("{*}langSec", "{*}langSet", "{*}langGroup"):
        tag = section.get(LANGUAGE) or section.get("lang") or "und"
        for term in section.iter("{*}term"):
            group, words = term.getparent(), term_words(text_at(term))
            if text_at(group, "{*}admin[@type='source']") == PRODUCER:
                ours.append((Field(tag, tag), words, group))
            elif _mark(group) != REJECT:
                terms.setdefault(Field(tag, tag), []).extend(words)
    # Terms that a person added to a concept of ours pair with its headword, like those of any termbase.
    yield Sense(concept.sourceline, terms)
    for field, words, group in ours:
        notes = articles.notes_in(*_notes(group))
        yield Sense(group.sourceline, {**terms, field: words}, {}, _mark(group), notes)
    note, lines = _notes(concept)
    if tag := dict(lines).get("glosses"):
        heads = dict([each for each in terms.items() if each[0].name != tag][:1])
        yield from articles.carried_senses(concept.sourceline, heads, Field(tag, tag), note, lines)


def _mark(group: Any) -> str:
    # A data category is a `type` in one style of TBX, and a tag in the other.
    statuses = (each for each in group.iterchildren("{*}*") if (each.get("type") or each.tag).endswith(_STATUS_TYPES))
    status = next(map(text_at, statuses), "").strip()
    return next((mark for mark, beginnings in _MARKS.items() if status.startswith(beginnings)), "")


def _notes(element: Any) -> tuple[str, list[Line]]:
    texts = [" ".join(text_at(note).split()) for note in element.iterchildren("{*}note")]
    lines = [text.removeprefix(_PREFIX).partition(": ")[::2] for text in texts if text.startswith(_PREFIX)]
    return " ".join(text for text in texts if not text.startswith(_PREFIX)), lines


def write(lexicon: Lexicon, path: PathLike, overwrite: bool) -> None:
    """Write a concept for each pair, since two translations of a word need not be synonyms."""
    tags = articles.language_tags(lexicon)
    root = new_root("tbx", _NAMESPACE, type="TBX-Basic", style="dca", **{LANGUAGE: "en"})
    add(root, "tbxHeader/fileDesc/sourceDesc/p", f"Made by {PRODUCER} {__version__}. {lexicon.warning}".strip())
    body, number = add(root, "text/body"), 0
    for article in articles.articles(lexicon):
        for place, translation in enumerate(article.translations or [None]):
            concept = add(body, "conceptEntry", id=f"c{(number := number + 1)}")
            if not place and (article.note or article.lines):
                _write_notes(concept, article.note, [("glosses", tags[1]), *article.lines])
            _write_terms(concept, article, translation, tags)
    write_xml(root, path, overwrite)


def _write_terms(concept: Any, article: Article, translation: Translation | None, tags: tuple[str, str]) -> None:
    head = _term(concept, tags[0], article.headword)
    _write_notes(head, "", article.facts.items())
    if translation is None:
        return
    other = _term(concept, tags[1], translation.word)
    if translation.mark:
        add(other, "termNote", "admittedTerm-admn-sts", type="administrativeStatus")
    add(other, "admin", PRODUCER, type="source")
    _write_notes(other, translation.note, [("confidence", translation.confidence), *translation.lines])
    for section, sentence in ((head, translation.example), (other, translation.example_translation)):
        if sentence:
            add(section, "descrip", sentence, type="context")


def _term(concept: Any, tag: str, word: str) -> Any:
    return add(add(concept, "langSec", **{LANGUAGE: tag}), "termSec/term", word).getparent()


def _write_notes(element: Any, note: str, lines: Iterable[Line]) -> None:
    for text in filter(None, [note, *(f"{_PREFIX}{label}: {text}" for label, text in lines if text)]):
        add(element, "note", text)
