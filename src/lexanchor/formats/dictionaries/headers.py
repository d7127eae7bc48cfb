"""Telling a dictionary's header row from its first pair."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple


def _words(text: str) -> list[str]:
    """Lower-case words without accents; `SourceWord` and `source_word` give the same two."""
    decomposed = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return re.findall(r"[^\W_]+", "".join(char for char in decomposed if not unicodedata.combining(char)))


# Each language's codes, then its names. Two names of one language are a translation, not a header.
_LANGUAGE_LIST = """
    en eng: english inglés englisch anglais inglese angol angličtina anglicky английский 英语 英文 英語;
    es spa: spanish español castellano spanisch espagnol spagnolo; de deu ger: german deutsch alemán allemand német;
    fr fra: french français francés französisch francese; it ita: italian italiano italienisch italien;
    pt por: portuguese português; nl nld: dutch nederlands; hu hun: hungarian magyar ungarisch;
    cs ces cz: czech čeština česky; sk slk: slovak slovenčina slovensky; et est: estonian eesti; fi: finnish suomi;
    ru rus: russian русский; uk ukr: ukrainian українська; pl pol: polish polski; sl slv: slovene slovenian;
    zh zho: chinese mandarin 中文 汉语 漢語; ja jpn: japanese 日本語; ko kor: korean 한국어; ar ara: arabic;
    hi hin: hindi; tr tur: turkish türkçe; sv swe: swedish svenska; da dan: danish dansk; no nb: norwegian norsk;
    is isl: icelandic; el ell: greek; he heb: hebrew; ro ron: romanian română; bg bul: bulgarian; hr hrv: croatian;
    sr srp: serbian; lt: lithuanian; lv lav: latvian; ca: catalan català; eu eus: basque euskara; gl glg: galician;
    cy cym: welsh cymraeg; ga gle: irish gaeilge; fa fas: persian farsi; ur urd: urdu; bn: bengali; ta tam: tamil;
    th tha: thai; vi: vietnamese; ind: indonesian; ms msa: malay; tl tgl: tagalog; sw swa: swahili kiswahili;
    af afr: afrikaans; sq sqi: albanian; mk mkd: macedonian; mt mlt: maltese; ka: georgian; kk kaz: kazakh;
    ne nep: nepali; am amh: amharic; yo yor: yoruba; zu zul: zulu; qu: quechua; eo epo: esperanto; la lat: latin
"""
_LANGUAGES = [[_words(part) for part in entry.split(":")] for entry in _LANGUAGE_LIST.split(";")]
_CODES = {code: codes[0] for codes, _ in _LANGUAGES for code in codes}
_NAMES = {name: codes[0] for codes, names in _LANGUAGES for name in names}
# Codes that are more often everyday words, as in the Spanish-English pair "es is".
_WORDLIKE_CODES = frozenset(_words("is no he hi am la el da ne yo por est"))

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

    @property
    def wordlike(self) -> bool:
        """Whether the row is more likely a pair of words than two language codes."""
        return not _WORDLIKE_CODES.isdisjoint(self.codes)


def parse_header(cells: Sequence[str]) -> Header | None:
    """Return the columns that `cells` name, or None if they are not a header."""
    names = [" ".join(_words(cell[:100])) for cell in cells]
    review = next((column for column, name in enumerate(names) if name.replace(" or ", " ") in _REVIEW), None)
    rank = names.index("rank") if "rank" in names else None
    named = any(name in _REVIEW | _OTHER_COLUMNS for name in names[2:])
    # Alone, either is an everyday word, as in the French-English pair "de to".
    sides = (0, 1) if names[:2] == ["from", "to"] else _sides([_role(name.split()) for name in names])
    if sides is None:
        free = [column for column, name in enumerate(names) if name and name not in {"id", *_REVIEW, *_OTHER_COLUMNS}]
        return Header(free[0], free[1], review, rank, guessed=review is None) if named and len(free) > 1 else None
    codes = tuple(names[column] for column in sides)
    return Header(*sides, review, rank, codes if not named and all(code in _CODES for code in codes) else ())


def _role(words: list[str]) -> str | None:
    """Return "source", "target", "word", a language's code, or None for any other cell."""
    known = (_SOURCE, _TARGET, _WORD, _FILLER, _CODES, _NAMES)
    if not all(any(word in group for group in known) for word in words):
        return None
    for role, group in (("source", _SOURCE), ("target", _TARGET)):
        if not group.isdisjoint(words):
            return role
    languages = [_NAMES.get(word) or _CODES[word] for word in words if word in _NAMES or word in _CODES]
    return languages[0] if languages else None if _WORD.isdisjoint(words) else "word"


def _sides(roles: list[str | None]) -> tuple[int, int] | None:
    first = {role: roles.index(role) for role in roles if role}
    source, target, word = (first.pop(role, None) for role in ("source", "target", "word"))
    languages = list(first.values())
    # Beside two languages, a column named "source" gives the provenance.
    if len(languages) > 1 and (source is None or target is None):
        return languages[0], languages[1]
    if target is not None:
        partner = next((column for column in (source, word, *languages) if column is not None), None)
        return None if partner is None else (partner, target)
    return (min(word, languages[0]), max(word, languages[0])) if word is not None and languages else None
