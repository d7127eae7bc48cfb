"""From what a dictionary's cell or gloss says to the words that it lists."""

import html
import re
import unicodedata

# What aligners write for "aligned to nothing". Beside scores, NULL is the same.
EMPTY_WORDS = frozenset(("<eps>", "<epsilon>", "<null>", "<NULL>", "<unk>"))
# A longer piece of a definition describes, and does not translate.
_DEFINING_WORDS = 4
_BREAK = re.compile(r"<(?:sep|/?(?:br|div|p|li))\b[^<>]{0,500}>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,500}>|\[sound:[^\[\]]{0,500}\]")
_REFERENCE = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|（[^（）]*）")
_UNCLOSED = re.compile(r"[(\[].*|[)\]]", re.DOTALL)
_GENDER = re.compile(r"(?<=\w\w),? (?:[mfn]|pl|[mf]pl|m\./f|masc|fem|neut)\.$")
_LIST = re.compile(r"[;；\n]|\s[/|]\s")
_GLOSS_LIST = re.compile(r"[;,/；，、،؛]")
_MAY_BE_MARKED = re.compile(r"[<&(\[{（;；]|\s[/|\s]|[^\S ]| \w[\w./]{0,4}\.(?:\||$)")
# The Leipzig Glossing Rules join a gloss's words with a stop or an underscore, and write grammar in capitals.
_JOINER = re.compile(r"(?<=\S)[._](?=\S)")
_PERSON = re.compile(r"[123](?:[+/][123])?(?:[a-z]{1,2}|[a-z]{2}(?:ex|in)c?l?)?", re.IGNORECASE)


def single_spaced(text: str) -> str:
    """Put one space between words. A word that is itself a kind of space stays."""
    return " ".join(text.split()) or text


def is_plain(text: str) -> bool:
    """Whether `cell_words` is sure to change nothing in these cells, joined by bars."""
    return not _MAY_BE_MARKED.search(text)


def cell_words(cell: str, has_lists: bool = True) -> list[str]:
    """Return the words in a table's cell. One that is nothing but marks, such as ";" or "<s>", is a word."""
    text = _TAG.sub("", _BREAK.sub("\n", cell))
    text = _without_asides(_WIKI_LINK.sub(r"\1", _REFERENCE.sub(lambda found: html.unescape(found[0]), text)))
    pieces = _tidied(_LIST.split(text) if has_lists else [text])
    return [_GENDER.sub("", piece) for piece in pieces] or [cell]


def gloss_words(gloss: str) -> list[str]:
    """Return the words in a field linguist's gloss: "take.apart" is a phrase, and "PST.CPL" no word at all."""
    pieces = _tidied(_GLOSS_LIST.split(_UNCLOSED.sub("", _without_asides(gloss))))
    glosses = ([part for part in _JOINER.split(piece) if not _is_grammar(part)] for piece in pieces if piece[0] != "$")
    return _tidied([" ".join(parts) for parts in glosses if any(map(str.isalnum, "".join(parts)))])


def definition_words(definition: str) -> list[str]:
    """Return the short translations in a definition. Within a description, a comma lists nothing."""
    lists = (_tidied(part.split(",")) for part in _UNCLOSED.sub("", _without_asides(definition)).split(";"))
    short = (pieces for pieces in lists if all(piece.count(" ") < _DEFINING_WORDS for piece in pieces))
    return _tidied([piece.rstrip(".") for pieces in short for piece in pieces])


def term_words(term: str) -> list[str]:
    """Return a term as it stands, or nothing if it is blank."""
    return _tidied([term])


def _without_asides(text: str) -> str:
    return _ASIDE.sub("", _ASIDE.sub("", text))  # twice, for one within another


def _tidied(pieces: list[str]) -> list[str]:
    return [unicodedata.normalize("NFC", " ".join(words)) for words in map(str.split, pieces) if words]


def _is_grammar(part: str) -> bool:
    return (part.isupper() and part.isascii() and part != "I") or bool(_PERSON.fullmatch(part))
