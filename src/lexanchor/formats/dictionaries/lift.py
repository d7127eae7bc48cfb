"""LIFT 0.13, the lexicons of FieldWorks and WeSay."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.formats.dictionaries import articles
from lexanchor.formats.dictionaries.articles import PRODUCER, STATUSES, Line, Translation
from lexanchor.formats.dictionaries.lexicons import REJECT, Lexicon
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.dictionaries.senses import Field, Sense, dictionary_of
from lexanchor.formats.dictionaries.words import definition_words, gloss_words, term_words
from lexanchor.formats.dictionaries.xml_files import add, entries, new_root, root_name, text_at, write_xml

# FieldWorks makes a custom field of each, by the specification that follows its description.
_FIELDS = {
    "frequency": ("LexEntry", "Occurrences in the corpus."),
    "forms": ("LexEntry", "The forms in the corpus, with their counts."),
    "kind": ("LexEntry", "A likely name, or a learned stem."),
    "warning": ("LexEntry", "What is wrong with the model."),
    "confidence": ("LexSense", "The estimated chance that the gloss is right."),
}
_PREFIX = f"{PRODUCER}-"


def recognises(start: bytes) -> bool:
    """Whether a file begins like LIFT."""
    return root_name(start) == "lift"


def read(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Pair each headword with the glosses of its senses, or else with their short definitions."""
    senses = (sense for entry in entries(stream, reading.path, "entry") for sense in _senses(entry))
    return dictionary_of(senses, reading, "a LIFT lexicon")


def _senses(entry: Any) -> Iterator[Sense]:
    morph = entry.find("trait[@name='morph-type']")
    if entry.get("dateDeleted") or (morph is not None and morph.get("value", "").endswith(("fix", "clitic"))):
        return
    # The citation form is a whole word where the lexeme form is a bare root.
    heads = _words(entry.iterfind("lexical-unit/form"), term_words, True)
    heads |= _words(entry.iterfind("citation/form"), term_words, True)
    for sense in entry.iter("sense", "subsense"):
        status = sense.find("trait[@name='status']")
        mark = "" if status is None else articles.mark_of(status.get("value", ""))
        if text_at(sense, "note[@type='source']/form/text") == PRODUCER:
            notes = articles.notes_in(_note(sense), _lines(sense))
            yield Sense(sense.sourceline, heads | _words(sense.iterfind("gloss"), term_words), {}, mark, notes)
        elif mark != REJECT:
            glosses = _words(sense.iterfind("gloss"), gloss_words)
            yield Sense(sense.sourceline, heads | glosses, _words(sense.iterfind("definition/form"), definition_words))
    lines = _lines(entry)
    if tag := dict(lines).get("glosses"):
        yield from articles.carried_senses(entry.sourceline, heads, Field(tag, tag), _note(entry), lines)


def _words(
    forms: Iterable[Any], split: Callable[[str], list[str]], is_headword: bool = False
) -> dict[Field, list[str]]:
    found: dict[Field, list[str]] = {}
    for form in forms:
        tag, text = form.get("lang", "und"), text_at(form, "text")
        if text.strip() and "-x-audio" not in tag.lower():
            found.setdefault(Field(tag, tag, is_headword), []).extend(split(text))
    return found


def _note(element: Any) -> str:
    return " ".join(text_at(note, "form/text") for note in element.iterfind("note") if not note.get("type"))


def _lines(element: Any) -> list[Line]:
    named = ((each.get("name", ""), each.get("value", "")) for each in element.iterfind("annotation"))
    return [(name.removeprefix(_PREFIX), value) for name, value in named if name.startswith(_PREFIX)]


def write(lexicon: Lexicon, path: PathLike, overwrite: bool) -> None:
    """Write an entry for each headword, with a sense for each translation."""
    tags = articles.language_tags(lexicon)
    root = new_root("lift", version="0.13", producer=f"{PRODUCER} {__version__}")
    declared = add(root, "header/fields")
    for name, (owner, meaning) in _FIELDS.items():
        _form(field := add(declared, "field", tag=name), "en", meaning)
        _form(field, "qaa-x-spec", f"Class={owner}; Type=String; WsSelector=kwsAnal")
    for article in articles.articles(lexicon):
        # The same in every export, so that FieldWorks merges a second import with the first.
        guid = uuid.uuid5(uuid.NAMESPACE_OID, f"{PRODUCER} {tags[0]} {article.headword}")
        entry = add(root, "entry", id=f"{article.headword}_{guid}", guid=str(guid))
        _form(add(entry, "lexical-unit"), tags[0], article.headword)
        add(entry, "trait", name="morph-type", value="phrase" if " " in article.headword else "stem")
        _annotate(entry, tags[1], article.facts, article.note, [("glosses", tags[1]), *article.lines])
        for translation in article.translations:
            _write_sense(add(entry, "sense", id=str(uuid.uuid5(guid, translation.word))), translation, tags)
    write_xml(root, path, overwrite)


def _write_sense(sense: Any, translation: Translation, tags: tuple[str, str]) -> None:
    add(add(sense, "gloss", lang=tags[1]), "text", translation.word)
    add(sense, "trait", name="status", value=STATUSES[translation.mark])
    _form(add(sense, "note", type="source"), tags[1], PRODUCER)
    _annotate(sense, tags[1], {"confidence": translation.confidence}, translation.note, translation.lines)
    if translation.example:
        _form(example := add(sense, "example"), tags[0], translation.example)
        if translation.example_translation:
            _form(add(example, "translation", type="Free translation"), tags[1], translation.example_translation)


def _annotate(element: Any, tag: str, facts: dict[str, str], note: str, lines: list[Line]) -> None:
    for name, text in facts.items():
        if text:
            _form(add(element, "field", type=name), tag, text)
    if note:
        _form(add(element, "note"), tag, note)
    for label, text in lines:
        add(element, "annotation", name=_PREFIX + label, value=text)


def _form(parent: Any, tag: str, text: str) -> None:
    add(add(parent, "form", lang=tag), "text", text)
