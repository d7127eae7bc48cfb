"""Telling a dictionary's header row from its first pair, and what its names say of the columns."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple


def _words(text: str) -> list[str]:
    """Lower-case words without accents; `SourceWord` and `source_word` give the same two."""
    decomposed = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return re.findall(r"[^\W_]+", "".join(char for char in decomposed if not unicodedata.combining(char)))


# Codes that are more often everyday words, as in the Spanish-English pair "es is".
_WORDLIKE_CODES = frozenset(
    _words("is no he hi am la el da ne yo as be my or so si su te ha lo se mi ve ka na sa ti ta por est fin per may")
)
# Nearly any short word is the code or the name of some small language.
_LEAST_USERS = 300_000
_COUNTRY_CODES = {"cz": "cs", "jp": "ja", "dk": "da", "gr": "el", "ua": "uk"}

_SOURCE = frozenset(_words("source src l1 lang1 language1 word1 original origen quelle ausgangssprache 原文"))
_TARGET = frozenset(
    _words(
        "target tgt trg l2 lang2 language2 word2 translation translations translated meaning equivalent gloss "
        "destino traducción ziel zielsprache übersetzung bedeutung cible traduction traduzione tradução překlad "
        "preklad fordítás перевод 翻译 译文"
    )
)
_WORD = frozenset(
    _words("word words headword term entry lemma phrase text palabra wort mot parola palavra slovo szó слово 单词 词")
)
_FILLER = frozenset(_words("language lang in us gb br cn tw"))
_KEYWORDS = _SOURCE | _TARGET | _WORD | _FILLER
_REVIEW = frozenset(("review", "reviewed", "decision", "verdict", "accept reject", "review accept reject"))
_OTHER_COLUMNS = frozenset(
    (
        *("part of speech", "word class"),
        *_words("id rank score confidence frequency count pos gender note notes comment comments example tags"),
    )
)


class Header(NamedTuple):
    """What a row of names says. A table without one has the empty header.

    Attributes:
        names: The cells.
        roles: For each, "source", "target", "word", a language's code, "other" for a known further column, or None.
        codes: The two language codes when nothing else marks the row as a header, since they may be words.
    """

    names: tuple[str, ...] = ()
    roles: tuple[str | None, ...] = ()
    review: int | None = None
    rank: int | None = None
    codes: tuple[str, ...] = ()

    @property
    def wordlike(self) -> bool:
        """Whether the row is more likely a pair of words than two language codes."""
        return not _WORDLIKE_CODES.isdisjoint(self.codes)

    def with_role(self, *roles: str | None) -> list[int]:
        """Return the named columns that have one of the roles."""
        return [column for column, role in enumerate(self.roles) if role in roles and self.names[column]]

    @property
    def languages(self) -> dict[int, str]:
        """The columns that are named for a language, and its code."""
        known = (None, "source", "target", "word", "other")
        return {column: role for column, role in enumerate(self.roles) if role and role not in known}

    @property
    def sides(self) -> list[int]:
        """The columns that are named as sides: two, more if the names leave a choice, or none."""
        plain = [name.lower() for name in self.names]
        if "source" in plain and "target" in plain:
            return [plain.index("source"), plain.index("target")]
        sources, targets, words = (self.with_role(role) for role in ("source", "target", "word"))
        languages = list(self.languages)
        if sources and targets:
            return sorted(sources + words + targets)
        # Two names of one language are a translation. Beside two languages, "source" gives the provenance.
        if len(set(self.languages.values())) > 1:
            return languages
        first, second = (words or languages, targets) if targets else (words, languages)
        return sorted(first + second) if first and second else []

    @property
    def first_two(self) -> tuple[int, int]:
        """The source's column and the target's by their names alone, taking the first where there is a choice."""
        first, second, *_ = self.sides or self.with_role(*set(self.roles) - {"other"})
        return (second, first) if self.roles[first] == "target" else (first, second)


def header_of(cells: Sequence[str]) -> Header:
    """Return what `cells` say, given that they are a header."""
    cells = [cell[:100] for cell in cells]
    names = [" ".join(_words(cell)).replace(" or ", " ") for cell in cells]
    review = next((column for column, name in enumerate(names) if name in _REVIEW), None)
    further = _REVIEW | _OTHER_COLUMNS
    roles = ["other" if name in further else _role(cell) for name, cell in zip(names, cells, strict=True)]
    # Alone, either is an everyday word, as in the French-English pair "de to".
    if names[:2] == ["from", "to"]:
        roles[:2] = "source", "target"
    header = Header(tuple(cells), tuple(roles), review, names.index("rank") if "rank" in names else None)
    # Nearly any short word is the name of some small language, so those count only beside another language.
    small = {column: _english_name(cells[column]) for column in header.with_role(None) if not header.sides}
    is_named = any(len(cells[column]) > 3 for column in header.languages)
    small = {column: code for column, code in small.items() if code and (is_named or len(cells[column]) > 3)}
    if len({*small.values(), *header.languages.values()}) > 1:
        return header._replace(roles=tuple(small.get(column, role) for column, role in enumerate(roles)))
    return header


def parse_header(cells: Sequence[str]) -> Header | None:
    """Return what `cells` say, or None if they are not plainly a header."""
    header = header_of(cells)
    others = header.with_role("other")
    if not header.sides:
        # In a list, "note" is a word. It is a name beside two more names, but not beside "nota" and a number.
        rest = [name for name in header.names if re.search(r"[^\W\d]", name)]
        is_named = any(column > 1 or header.names[column].lower() == "pos" for column in others)
        return header if is_named and len(rest) - len(others) >= 2 else None
    codes = tuple(header.names[column].lower() for column in header.sides)
    # A short name, such as Twi, is as likely to be a word as a code is.
    bare = len(codes) == 2 and all(re.fullmatch("[a-z]{2,3}", each) for each in codes) and not others
    return header._replace(codes=codes) if bare and set(header.sides) <= set(header.languages) else header


def language_of(name: str) -> str | None:
    """Return the code of the language that a column's name mentions, as "Source (en)" does."""
    return _named_language(name) or next(filter(None, map(_language_in, _parts(name))), None) or _english_name(name)


def _english_name(name: str) -> str | None:
    found = _language_names("en").get(name.casefold())
    return _language(found[0].decode()).language if found else None


def _parts(cell: str) -> list[str]:
    return re.split(r"[\s!-/:-@\[-`{-~]+|(?<=[a-z])(?=[A-Z])", unicodedata.normalize("NFC", cell))


def _language_in(part: str) -> str | None:
    plain = "".join(_words(part))
    return None if not plain or plain in _KEYWORDS else _coded_language(part.lower()) or _named_language(part)


def _coded_language(word: str) -> str | None:
    """Return the usual code of the widely written language that `word` is a code of."""
    if not re.fullmatch("[a-z]{2,3}", word) or word in _FILLER or word == "id":
        return None
    language = _language(_COUNTRY_CODES.get(word, word))
    code = language.language or ""
    return code if code and 2 in (len(word), len(code)) and language.writing_population() >= _LEAST_USERS else None


def _named_language(name: str) -> str | None:
    """Return the code of the well-known language that `name` names, in any language, with or without its accents."""
    # `langcodes.find` would also take any word that only begins with a name.
    name, english, others = name.casefold(), _language_names("en"), _language_names("und")
    found = english.get(name) or others.get(name)
    if not found and name.isascii() and len(name) > 5:
        accented = (key for key in others.keys(name[0]) if len(key) == len(name) and not key.isascii())
        found = next((others[key] for key in accented if _words(key) == [name]), None)
    if not found:
        return None
    language = _language(found[0].decode())
    is_known = len(language.language or "") == 2 or language.speaking_population() >= _LEAST_USERS
    return language.language if is_known else None


def _language(code: str) -> Any:
    import langcodes

    return langcodes.Language.get(code).prefer_macrolanguage()


@cache
def _language_names(locale: str) -> Any:
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(str(data_filename(f"trie/{locale}/name_to_language.marisa")))


def _role(cell: str) -> str | None:
    """Return "source", "target", "word", a language's code, or None for any other cell."""
    if " " in cell and (language := _named_language(cell)):
        return language
    words, languages = [], []
    for part in _parts(cell):
        plain = "".join(_words(part))
        if not plain or plain in _KEYWORDS:
            words.append(plain)
        elif language := _language_in(part):
            languages.append(language)
        else:
            return None
    for role, group in (("source", _SOURCE), ("target", _TARGET)):
        if not group.isdisjoint(words):
            return role
    return languages[0] if languages else None if _WORD.isdisjoint(words) else "word"
