"""Scripture in USFM, paired by verse."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.parallel.pairs import Pair

OPENING = re.compile(r"\s*\\(id|usfm|c|v)\s")
SUFFIXES = (".usfm", ".sfm", ".ptx")
# Notes, figures, references, printed numbers and Psalm titles are not part of a verse.
_ASIDE_TAGS = frozenset(("note", "figure", "sidebar", "book"))
_ASIDE_STYLES = frozenset(("va", "vp", "ca", "cp", "rq", "fm", "rem", "d", "qa"))
_HEADINGS = frozenset(("header", "introduction", "sectionpara", "title"))
_NUMBER = re.compile(r"(\d{1,3})[a-z]?(?:\W{1,2}(\d{1,3})[a-z]?)*\W?")


class Verse(NamedTuple):
    """A verse, or several that were translated as one."""

    first: int
    last: int
    text: list[str]


# Book and chapter to verses.
Scripture = dict[tuple[str, str], list[Verse]]


def read_books(books: Iterable[tuple[PathLike, str]]) -> Scripture:
    """Return the verses of each file's text."""
    scripture: Scripture = {}
    files: dict[str, PathLike] = {}
    for path, whole in books:
        for text in re.split(r"(?=\\id\s)", whole):
            chapters = _chapters(text, path) if "\\v" in text else {}
            for book in {book for book, _ in chapters}:
                if book in files:
                    raise InputError(f"{files[book]} and {path} both hold the book {book}. Keep one of the two.")
                files[book] = path
            scripture |= chapters
    return scripture


def pair_verses(source: Scripture, target: Scripture, paths: tuple[PathLike, PathLike]) -> Iterator[Pair]:
    """Yield the verses that both have. A bridge, such as 3-4, joins those verses on the other side too."""
    if source.keys().isdisjoint(target):
        books = [", ".join(dict.fromkeys(book for book, _ in side)) or "no verses" for side in (source, target)]
        raise InputError(f"{paths[0]} ({books[0]}) and {paths[1]} ({books[1]}) have no chapter in common.")
    for book, chapter in source:
        for first, texts in _pair_chapter(source[book, chapter], target.get((book, chapter), [])):
            yield Pair(f"{book} {chapter}:{first}".strip(), *texts)


def _pair_chapter(*sides: list[Verse]) -> Iterator[tuple[int, list[str]]]:
    sides = tuple([verse for verse in side if "".join(verse.text).strip()] for side in sides)
    start: dict[int, int] = {}
    for first, last, _ in sorted(sides[0] + sides[1]):
        start |= dict.fromkeys(range(first, last + 1), start.get(first, first))
    groups: dict[int, tuple[list[Verse], list[Verse]]] = {}
    for side, verses in enumerate(sides):
        for verse in verses:
            groups.setdefault(start[verse.first], ([], []))[side].append(verse)
    for first, group in groups.items():
        if _numbers(group[0]) == _numbers(group[1]):
            yield first, [" ".join(word for verse in side for word in "".join(verse.text).split()) for side in group]


def _numbers(verses: list[Verse]) -> set[int]:
    return {number for verse in verses for number in range(verse.first, verse.last + 1)}


def _chapters(text: str, path: PathLike) -> Scripture:
    from usfmtc import USX

    # Hand-typed files leave out the space, as in \v1.
    text = re.sub(r"\\([cv])(?=\d)", r"\\\1 ", text)
    try:
        document = USX.fromUsfm(io.StringIO(text))
        parts = list(_parts(document.getroot()))
    except Exception as error:  # The parser has no error class of its own.
        raise InputError(f"{path} is not valid USFM ({error}). Check its markers in Paratext.") from error
    book = "".join(re.findall(r"\A\\id\s+(\w+)", text)).upper()
    chapters: Scripture = {}
    chapter, words = "1", []
    for part in parts:
        if isinstance(part, str):
            words.append(part)
            continue
        if not (number := _NUMBER.fullmatch(part.get("number", ""))):
            raise InputError(f"{path}, {book} {chapter}: {part.get('number')!r} is not a {part.tag}'s number. Mend it.")
        words = []
        if part.tag == "chapter":
            chapter = str(int(number[1]))
        else:
            first = int(number[1])
            chapters.setdefault((book, chapter), []).append(Verse(first, max(first, int(number[2] or 0)), words))
    return chapters


def _parts(element: Any) -> Iterator[Any]:
    """Yield the running text, and the chapter and verse marks within it."""
    from usfmtc.usfmparser import Grammar

    style = element.get("style", "")
    if element.tag in ("chapter", "verse"):
        yield element
    # A verse may begin inside a heading, or a note, that nothing closed.
    aside = element.tag in _ASIDE_TAGS or style in _ASIDE_STYLES or Grammar.marker_categories.get(style) in _HEADINGS
    if not aside:
        yield element.text or ""
    for child in element:
        for part in (*_parts(child), child.tail or ""):
            aside = aside and isinstance(part, str)
            if not aside:
                yield part
    if element.tag in ("para", "cell", "optbreak"):
        yield " "
