"""From the senses of a lexicon or termbase, which may have many languages, to the pairs of two of them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from lexanchor.core.dictionary import Dictionary, Pair, merge_notes
from lexanchor.core.errors import InputError
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT
from lexanchor.formats.dictionaries.reading import MAX_WORD_SIZE, Reading, check_pair_count

# The tags that we write for a side whose language has no code.
UNNAMED = ("qaa-x-source", "qaa-x-target")


class Field(NamedTuple):
    """One of a file's columns of words.

    Attributes:
        name: What `--columns` calls it.
        language: Its code, if the file gives one.
        is_headword: Whether the entries are arranged by it.
        usually: The language that it has by convention, if the file gives none.
    """

    name: str
    language: str | None = None
    is_headword: bool = False
    usually: str | None = None


class Sense(NamedTuple):
    """Words that mean the same.

    Attributes:
        line: Where it stands.
        words: By field.
        defined: Words from its definitions, for the fields that `words` lacks.
        mark: The verdict on a proposal of ours, "" if it has none yet, or None in another's dictionary.
        notes: The reviewer's notes. Without a translation, they are on the headword.
    """

    line: int
    words: Mapping[Field, Sequence[str]]
    defined: Mapping[Field, Sequence[str]] = {}
    mark: str | None = None
    notes: Mapping[str, str] = {}


def dictionary_of(found: Iterable[Sense], reading: Reading, kind: str) -> Dictionary:
    """Return the pairs of the two fields that are meant. `kind` names the format in errors."""
    senses = _within_limits(found, reading)
    glossed = Counter(field for sense in senses for field, words in sense.words.items() if words)
    sizes = Counter(field for sense in senses for field, words in {**sense.defined, **sense.words}.items() if words)
    if len(sizes) < 2 and not any(sense.notes for sense in senses):
        raise InputError(f"{reading.path} is {kind}, but has no words with translations. Export it with its glosses.")
    sizes.update(dict.fromkeys((field for sense in senses if sense.notes for field in sense.words), 0))
    sides = _choose(sizes, set(glossed) if len(glossed) > 1 else set(sizes), reading)
    marks: dict[Pair, Sense] = {}
    notes = []
    for sense in senses:
        sources, targets = (sense.words.get(side, sense.defined.get(side, ())) for side in sides)
        check_pair_count(len(sources) * len(targets), len(marks), reading.path, sense.line)
        for pair in product(sources, targets):
            marks[pair] = _stronger(marks.get(pair, sense), sense, pair, reading)
        if sense.notes:
            notes += [(pair, sense.notes) for pair in product(sources or [""], targets or [""]) if any(pair)]
    if not marks and not notes:
        raise InputError(f"{reading.path} has no entry with both {sides[0].name} and {sides[1].name}.")
    marked = {pair: pair for pair, sense in marks.items() if sense.mark}
    # As in a table, the proposals that nobody marked are a seed only until the review has begun.
    pairs = [pair for pair, sense in marks.items() if sense.mark in (None, ACCEPT) or not marked]
    rejected = [pair for pair in marked if marks[pair].mark == REJECT]
    guessed = frozenset(pair for pair in pairs if marks[pair].mark == "")
    return Dictionary(pairs, rejected, marked, guessed, merge_notes(notes))


def _within_limits(found: Iterable[Sense], reading: Reading) -> list[Sense]:
    senses, total = [], 0
    for sense in found:
        words = [word for fields in (sense.words, sense.defined) for each in fields.values() for word in each]
        total += max(1, len(words) - 1)
        check_pair_count(len(words), total, reading.path, sense.line)
        if max(map(len, words), default=0) > MAX_WORD_SIZE:
            raise InputError(
                f"{reading.path}, line {sense.line}: a word is past the limit of {MAX_WORD_SIZE:,} characters. Cut it."
            )
        senses.append(sense)
    return senses


def _stronger(earlier: Sense, later: Sense, pair: Pair, reading: Reading) -> Sense:
    if earlier.mark and later.mark and earlier.mark != later.mark:
        raise InputError(
            f"{reading.path}, line {later.line}: {pair[0]!r} and {pair[1]!r} are marked {later.mark} here but "
            f"{earlier.mark} in line {earlier.line}. Clear one of the marks."
        )
    if {earlier.mark, later.mark} == {None, REJECT}:
        own, rejection = (earlier, later) if later.mark else (later, earlier)
        raise InputError(
            f"{reading.path}, line {own.line}: {pair[0]!r} is translated as {pair[1]!r} here, but that pair is "
            f"rejected in the entry or sense at line {rejection.line}. Delete one of the two."
        )
    return later if later.mark or earlier.mark == "" else earlier


def _choose(sizes: Counter[Field], glossed: set[Field], reading: Reading) -> tuple[Field, Field]:
    """Go by `--columns`, or else by the model's languages, or else take the headwords and their one other language."""
    fields = _in_order(sizes)
    wanted = reading.columns or reading.languages
    sides = [_named(name, fields) for name in wanted]
    if reading.columns:
        problem = f"it has no {' or '.join(repr(name) for name, side in zip(wanted, sides, strict=True) if not side)}"
    else:
        sides = [side or _named(tag, fields) for side, tag in zip(sides, UNNAMED, strict=True)]
        if sides[0] == sides[1]:  # two varieties of one language
            sides[1] = None
        for place in (0, 1):
            sides[place] = sides[place] or _remaining(fields, glossed, sides[1 - place], wanted[place], not any(sides))
        problem = "it is not clear which two of its languages are meant"
        if missing := [code for code, side in zip(wanted, sides, strict=True) if code and not side]:
            problem = f"it is not clear which of its languages is {' and which is '.join(missing)}"
    if sides[0] and sides[1] and sides[0] != sides[1]:
        return sides[0], sides[1]
    held = {field.name: f"{field.name} ({sizes[field]:,} senses)" for field in fields[::-1]}
    names = list(dict.fromkeys(field.name for field in fields))
    raise reading.unclear(
        problem if None in sides else "both sides are the same", [held[name] for name in names], names
    )


def _in_order(sizes: Counter[Field]) -> list[Field]:
    """Return the main headword field, the others by size, and then any further spellings of the headword."""
    heads = [field for field, _ in sizes.most_common() if field.is_headword]
    if not heads:  # A termbase keeps its own order.
        return list(sizes)
    return [heads[0], *(field for field, _ in sizes.most_common() if not field.is_headword), *heads[1:]]


def _named(name: str | None, fields: list[Field]) -> Field | None:
    from lexanchor.formats.parallel.sides import distance  # Its language data is kept off the path of a look-up.

    exact = (each for each in fields if name and each.name.lstrip("\\").casefold() == name.lstrip("\\").casefold())
    near = {each: far for each in fields if (far := distance(name, each.language or each.usually))}
    return next(exact, None) or min(near, key=near.__getitem__, default=None)


def _remaining(
    fields: list[Field], glossed: set[Field], other: Field | None, code: str | None, is_first: bool
) -> Field | None:
    """Return the one field that can be the side that no code has settled."""

    def language(field: Field) -> str:
        tag = field.language or field.name
        return tag if tag.startswith("qaa") else tag.split("-")[0]

    def may_be(field: Field) -> bool:
        # A field in another language than `code` is out, unless its own code is a stand-in.
        return not (code and field.language) or language(field).split("-")[0] in ("qaa", "und", "x")

    free = [each for each in fields if each != other and may_be(each) and (each is fields[0] or not each.is_headword)]
    free = [each for each in free if not other or language(each) != language(other)] or free
    if free and free[0].is_headword:
        return free[0]
    if is_first and len(fields) == 2:
        return next(iter(free), None)
    free = [each for each in free if not (code and each.usually)] or free
    free = [each for each in free if each in glossed] or free
    return free[0] if len(set(map(language, free))) == 1 else None
