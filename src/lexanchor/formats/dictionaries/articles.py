"""A lexicon by headword, as LIFT, MDF and TBX hold it, and the parts of a review for which they have no place.

Those parts travel as labelled lines. A rejected word is such a line, so that no other program offers it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lexanchor.core.dictionary import HEADWORD_NOTE
from lexanchor.core.entries import Candidate
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT, Lexicon, Remark, forms_of, kind_of
from lexanchor.formats.dictionaries.senses import UNNAMED, Field, Sense
from lexanchor.formats.dictionaries.words import term_words

# Given as a sense's source. Such a sense is read letter for letter, and its status is a verdict.
PRODUCER = "lexanchor"
NOTE = "note"
# The names of FieldWorks' own list of statuses.
STATUSES = {ACCEPT: "Confirmed", "": "Pending", REJECT: "Disproved"}
_MARKS = {
    **dict.fromkeys(("confirmed", "approved", "accept", "accepted", "ok", "yes"), ACCEPT),
    **dict.fromkeys(("disproved", "reject", "rejected", "no"), REJECT),
}
# None of the three formats can hold these in a word.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")

Line = tuple[str, str]


class Translation(NamedTuple):
    """One sense to write. `lines` carry the reviewer's own columns."""

    word: str
    mark: str
    note: str
    lines: list[Line]
    confidence: str = ""
    example: str = ""
    example_translation: str = ""


@dataclass
class Article:
    """A headword and its senses. `facts` are for people to read, and `lines` are read back."""

    headword: str
    facts: dict[str, str]
    note: str = ""
    translations: list[Translation] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def add(self, remark: Remark, candidate: Candidate | None = None) -> None:
        """Take in a pair, or what was said of the headword."""
        word, notes = one_line(remark.written[1]), dict(remark.notes)
        if not word:
            self.note = one_line(notes.pop(HEADWORD_NOTE, ""))
            self.lines[:0] = _column_lines(notes)
        elif remark.mark == REJECT:
            self.lines += [("rejected", word), *_column_lines(notes)]
        else:
            note, shown = one_line(notes.pop(NOTE, "")), candidate or Candidate(word, 0)
            confidence = "" if remark.mark or shown.confidence is None else f"{shown.confidence:.2f}"
            quoted = (one_line(each.text) if each else "" for each in (shown.example, shown.example_translation))
            self.translations.append(Translation(word, remark.mark, note, _column_lines(notes), confidence, *quoted))


def articles(lexicon: Lexicon) -> list[Article]:
    """Return the entries, and then the headwords that only the reviewer has."""
    found: dict[str, Article] = {}
    by_word: dict[str, Article] = {}
    remaining = dict(lexicon.remarks)

    def article(written: str, **facts: str) -> Article:
        facts = {name: one_line(text) for name, text in {**facts, "warning": lexicon.warning}.items() if text}
        return found.setdefault(one_line(written), Article(one_line(written), facts))

    def add(word: str, remark: Remark, candidate: Candidate | None = None) -> None:
        # Essen is food and essen is to eat, though the vocabulary has one word for both.
        own = None if remark.mark == ACCEPT else by_word.get(word)
        by_word.setdefault(word, own := own or article(remark.written[0]))
        own.add(remark, candidate)

    for entry in lexicon.entries:
        remarks = [(lexicon.remark_on(entry, each), each) for each in (*entry.candidates, None)]
        # The reviewer's capitals outrank the corpus's.
        written = next((remark.written[0] for remark, _ in remarks if remark.mark == ACCEPT), remarks[-1][0].written[0])
        facts = {"frequency": str(entry.count or ""), "forms": forms_of(entry), "kind": kind_of(entry)}
        by_word[entry.word] = article(written, **facts)
        for remark, candidate in remarks:
            add(entry.word, remark, candidate)
            remaining.pop((entry.word, candidate.word if candidate else ""), None)
    for (word, _), remark in remaining.items():
        if word:
            add(word, remark)
    return list(found.values())


def language_tags(lexicon: Lexicon) -> tuple[str, str]:
    """Return the BCP 47 tags of the headwords and of the translations."""
    stand_ins = UNNAMED[::-1] if lexicon.reverse else UNNAMED
    tags = [(code or "").replace("_", "-") for code in lexicon.languages]
    usable = [re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", tag) and tags[0] != tags[1] for tag in tags]
    return tags[0] if usable[0] else stand_ins[0], tags[1] if usable[1] else stand_ins[1]


def one_line(text: str) -> str:
    """Return text that XML and a Toolbox field can hold."""
    return " ".join(_UNWRITABLE.sub("\ufffd", text).split())


def mark_of(status: str) -> str:
    """Return the verdict that a sense's status gives, or ""."""
    return _MARKS.get(status.strip().lower(), "")


def notes_in(note: str, lines: Iterable[Line], name: str = NOTE) -> dict[str, str]:
    """Return the notes of a sense, or of a headword: a note of the format's own under `name`, and the columns."""
    notes = {name: one_line(note)} if note.strip() else {}
    for label, text in lines:
        if label == "rejected":
            break
        if label == "column":
            column, _, cell = text.partition(": ")
            notes[column] = cell
    return notes


def carried_senses(
    line: int, heads: Mapping[Field, list[str]], other: Field, note: str, lines: list[Line]
) -> Iterator[Sense]:
    """Yield what an entry of ours says of its headword, and its rejected words."""
    if notes := notes_in(note, lines, HEADWORD_NOTE):
        yield Sense(line, {**heads, other: []}, notes=notes)
    for place, (label, text) in enumerate(lines):
        if label == "rejected":
            following = map(lines.__getitem__, range(place + 1, len(lines)))
            yield Sense(line, {**heads, other: term_words(text)}, mark=REJECT, notes=notes_in("", following))


def _column_lines(notes: Mapping[str, str]) -> list[Line]:
    return [("column", one_line(f"{name.replace(': ', ':')}: {text}")) for name, text in notes.items() if text.strip()]
