"""Telling a dictionary's header row from its first pair."""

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
_REVIEW = frozenset(("review", "reviewed", "decision", "verdict", "accept reject", "review accept reject"))
_OTHER_COLUMNS = frozenset(("rank", "score", "confidence", "frequency", "pos", "part of speech", "notes", "comments"))


class Header(NamedTuple):
    """Where the columns are.

    `codes` holds the two language codes when nothing else marks the row as a header, since they may be words.
    `guessed` means that only a further column, such as `score`, marks it.
    """

    source: int = 0
    target: int = 1
    review: int | None = None
    rank: int | None = None
    codes: tuple[str, ...] = ()
    guessed: bool = False
    names: tuple[str, ...] = ()

    @property
    def wordlike(self) -> bool:
        """Whether the row is more likely a pair of words than two language codes."""
        return not _WORDLIKE_CODES.isdisjoint(self.codes)


def parse_header(cells: Sequence[str]) -> Header | None:
    """Return the columns that `cells` name, or None if they are not a header."""
    cells = [cell[:100] for cell in cells]
    names = [" ".join(_words(cell)) for cell in cells]
    review = next((column for column, name in enumerate(names) if name.replace(" or ", " ") in _REVIEW), None)
    rank = names.index("rank") if "rank" in names else None
    named = any(name in _REVIEW | _OTHER_COLUMNS for name in names[2:])
    # Alone, either is an everyday word, as in the French-English pair "de to".
    sides = (0, 1) if names[:2] == ["from", "to"] else _sides([_role(cell) for cell in cells])
    if sides is None:
        free = [column for column, name in enumerate(names) if name and name not in {"id", *_REVIEW, *_OTHER_COLUMNS}]
        if not named or len(free) < 2:
            return None
        return Header(free[0], free[1], review, rank, guessed=review is None, names=tuple(cells))
    codes = tuple(names[column] for column in sides)
    # A short name, such as Twi, is as likely to be a word as a code is.
    bare = not named and all(
        re.fullmatch("[a-z]{2,3}", code) and code not in _SOURCE | _TARGET | _WORD for code in codes
    )
    return Header(*sides, review, rank, codes if bare else (), names=tuple(cells))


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
    for part in re.split(r"[\s!-/:-@\[-`{-~]+|(?<=[a-z])(?=[A-Z])", unicodedata.normalize("NFC", cell)):
        plain = "".join(_words(part))
        if not plain or any(plain in group for group in (_SOURCE, _TARGET, _WORD, _FILLER)):
            words.append(plain)
        elif language := _coded_language(part.lower()) or _named_language(part):
            languages.append(language)
        else:
            return None
    for role, group in (("source", _SOURCE), ("target", _TARGET)):
        if not group.isdisjoint(words):
            return role
    return languages[0] if languages else None if _WORD.isdisjoint(words) else "word"


def _sides(roles: list[str | None]) -> tuple[int, int] | None:
    first = {role: roles.index(role) for role in roles if role}
    source, target, word = (first.pop(role, None) for role in ("source", "target", "word"))
    # Two names of one language are a translation, not a header.
    languages = list(first.values())
    # Beside two languages, a column named "source" gives the provenance.
    if len(languages) > 1 and (source is None or target is None):
        return languages[0], languages[1]
    if target is not None:
        partner = next((column for column in (source, word, *languages) if column is not None), None)
        return None if partner is None else (partner, target)
    return (min(word, languages[0]), max(word, languages[0])) if word is not None and languages else None
