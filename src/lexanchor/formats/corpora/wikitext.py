"""The prose in wiki markup.

Time and memory follow a page's length, however its brackets are nested or left open. mwparserfromhell's do not: it
recurses, and reads the rest of the page again for each bracket that is never closed.

Every pattern starts with a literal character, and none ignores case there: `re` then skips to it ten times as fast.
"""

import html
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache

# Every wiki understands these beside its own names, which the dump lists.
CANONICAL_NAMESPACES = ("file", "image", "media", "category")

# Stands where something was left out, until it is known whether words touch there. XML cannot hold it.
_GAP = "\0"
# MediaWiki does not look for markup inside comments and these elements. Only <nowiki> holds prose.
_SEALED = re.compile(
    r"<(?:!--|((?ai:ref|nowiki|references|math|chem|ce|hiero|score|pre|source|syntaxhighlight|gallery|imagemap|graph"
    r"|timeline|mapframe|inputbox|categorytree|templatedata))(?:\s[^<>]*+|/)?>)"
)
_MARKUP_CHARACTER = re.compile(r"[][{}<|!=*':_]")
_APOSTROPHE = "&#39;"
_APOSTROPHE_TEMPLATE = re.compile(r"\{\{['`](s?)\}\}")
# Most brackets hold no others, and go without the slow pass that matches the rest.
_INNERMOST_TEMPLATE = re.compile(r"\{\{(?<!\{\{\{)[^{}]*+\}\}")
_PLAIN_LINK = re.compile(r"\[\[(?![^]:|]{0,255}+:)(?:[^][{}<>|\n]{0,255}+\|)?+([^][{}\n]*+)\]\]")
_BRACKET = re.compile(
    r"\{\{(?:\{[^{}]*+\}\}\})?|\}\}|\[\[[^][{}<>|\n]{0,255}+\|?|\]\]|\n(?:[ :\0]*+\{\|| *+\|\}(?!\}))"
    r"|<(?ai:table\b[^<>]*+>|/table>)"
)
# By its first two characters, a bracket's kind, with an underscore before it for a closing one.
_KINDS = {"{{": "template", "}}": "_template", "[[": "link", "]]": "_link", "</": "_table"}
_MEDIA = re.compile(r"[^:]+:.*\.(jpe?g|png|gif|svg|tiff?|og[gva]|web[mp]|pdf|djvu|wav|mp3|mid|flac)$", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(r"([a-z]{2,3}(-[a-z-]+)?|simple):")
# A wiki also knows the namespaces of its fallback languages, which the dump does not list.
_CATEGORY_LINE = re.compile(r"(?:[\s\0]++|\[\[ ?(?:[^][\s:|]++ ?:|[^][\s:|]++ [^][\s:|]++:(?! ))[^][]*+\]\])*+")
_EXTERNAL_LINK = re.compile(r"\[(?:[a-z]{3,6}:)?//[^][{}\s]*+(?: ([^][\n]*+))?\]")
_URL_END = r"://[^][<>\s\0]*[^][<>\s\0.,;:!?)]"
_QUOTES = re.compile("(''+)")
# What to replace once the brackets are gone, in order.
_INLINE = [
    (re.compile(f"https?{_URL_END}"), ""),
    (re.compile(f"ftp{_URL_END}"), ""),
    # Headings, the marks of lists and rules, and the rows of a table that a template opens or closes.
    (re.compile(r"\n\0*+(?:=.*=[ \t\0]*+(?![^\n])|[*#:;]+|-{4,}| *+(?:\{\||[|!]).*)"), "\n"),
    (re.compile(r"</?(?ai:br|p|div|li|d[tdl]|[hou]l|h[r1-6]|t[dhr]|center|poem|blockquote)\b[^<>]*+>"), "\n"),
    (re.compile(r"</?[a-zA-Z]\w*+(?:\s[^<>=]*+=[^<>]*+|[\s/]*+)>"), ""),
]
# The first of the Chinese variants.
_VARIANTS = re.compile(r"-\{(?:[^{}|]*+\|)?(?:\s*+zh[a-z-]*+\s*+:)?([^{};]*+)[^{}]*+\}-")
_SWITCH = re.compile(r"__[^\W_]++(?:_[^\W_]++){0,5}+__")
_EMPTIED_BRACKETS = re.compile(r" \([ ,;\0]*+\)"), re.compile(r"\([ ,;\0]*+\)"), re.compile(r"（[ ,;，；\0]*+）")
# Anything but ASCII's punctuation and spaces may be part of a word, and a combining mark is no `\w`.
_GAP_BETWEEN_WORDS = re.compile(r"\0(?<![\0-/:-@\[-`{-~]\0)\0*+(?=[^\0-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,12};")
_character = lru_cache(maxsize=4096)(html.unescape)


def prose(wikitext: str, namespaces: Collection[str] = CANONICAL_NAMESPACES) -> str:
    """Return what a reader sees, less templates, tables, references, headings, pictures and categories."""
    text = _APOSTROPHE_TEMPLATE.sub(rf"{_APOSTROPHE}\1", "".join(_unsealed("\n" + wikitext)))
    text = _without_last_categories(_INNERMOST_TEMPLATE.sub(_GAP, _INNERMOST_TEMPLATE.sub(_GAP, text)))
    # An external link may end a picture's caption, where its bracket would be taken for the picture's.
    text = _without_brackets(_first_groups(_EXTERNAL_LINK, _first_groups(_PLAIN_LINK, text)), namespaces)
    text = "".join(_without_quotes(_first_groups(_EXTERNAL_LINK, text)))
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    text = _SWITCH.sub(
        lambda switch: "" if switch[0] == switch[0].upper() else switch[0], _first_groups(_VARIANTS, text)
    )
    for pattern in _EMPTIED_BRACKETS:
        text = pattern.sub(_GAP, text)
    text = _ENTITY.sub(lambda entity: _character(entity[0]), text)
    return _GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "")


def has_namespace(title: str, namespaces: Collection[str]) -> bool:
    """Return whether a page's title starts with one of the lower-cased `namespaces`."""
    prefix, colon, _ = title.partition(":")
    return bool(colon) and prefix.strip().lower().replace("_", " ") in namespaces


def _first_groups(pattern: re.Pattern[str], text: str) -> str:
    """Replace each match by its one group. Before Python 3.12, `sub` would do that in a Python function."""
    return "".join(filter(None, pattern.split(text)))


def _unsealed(text: str) -> Iterator[str]:
    """Yield the text round comments and sealed elements, and that of <nowiki> with its markup escaped."""
    at, never_closed = 0, set()
    while opening := _SEALED.search(text, at):
        yield text[at : opening.start()]
        name, at = (opening[1] or "").lower(), opening.end()
        if name:  # A comment may stand within a word, and so may <nowiki>.
            yield "<nowiki/>" if name == "nowiki" else _GAP
        if name in never_closed or text[at - 2] == "/":
            continue
        if not (closing := _closing(name).search(text, at)):
            never_closed.add(name)
            continue
        if name == "nowiki":
            yield _MARKUP_CHARACTER.sub(lambda mark: f"&#{ord(mark[0])};", text[at : closing.start()])
        at = closing.end()
    yield text[at:]


@cache
def _closing(name: str) -> re.Pattern[str]:
    return re.compile(rf"</(?i:{name})\s*>" if name else "-->")


def _without_last_categories(text: str) -> str:
    """Remove the last lines, as far as they hold only links into some namespace."""
    end = len(text)
    while (start := text.rfind("\n", 0, end)) >= 0 and _CATEGORY_LINE.fullmatch(text, start, end):
        end = start
    return text[:end]


def _without_brackets(text: str, namespaces: Collection[str]) -> str:
    """Remove templates and tables, and leave of each link what it shows. An unmatched bracket stays as text."""
    pieces: list[str] = []
    opened: dict[str, list[int]] = defaultdict(list)  # by kind, the places in `pieces` of the open brackets
    at = 0
    for match in _BRACKET.finditer(text):
        pieces.append(text[at : match.start()])
        bracket, at = match[0], match.end()
        kind = _KINDS.get(bracket[:2]) or ("_table" if bracket[-1] == "}" else "table")
        if bracket.startswith("{{{"):  # A template's argument.
            continue
        if not kind.startswith("_"):
            opened[kind].append(len(pieces))
        elif opened[kind[1:]]:
            start = opened[kind[1:]][-1]
            for places in opened.values():
                while places and places[-1] >= start:
                    places.pop()
            if kind == "_link" and (shown := _link_start(pieces[start], namespaces)) is not None:
                pieces[start] = shown
            else:
                pieces[start:] = ["\n" if kind == "_table" else _GAP]
            continue
        pieces.append(bracket)
    return "".join(pieces) + text[at:]


def _link_start(opening: str, namespaces: Collection[str]) -> str | None:
    """Return what "[[title" or "[[title|" shows, or None for a picture, a category or another language's page."""
    title, pipe, _ = opening[2:].partition("|")
    name = title.strip()
    if has_namespace(name, namespaces) or _MEDIA.match(name) or (not pipe and _OTHER_LANGUAGE.match(name)):
        return None
    if pipe:
        return ""
    # A leading colon links to a category, whose keyword is no word of the text.
    return title.split(":", 2)[-1] if has_namespace(title[1:], namespaces) else title.lstrip(":")


def _without_quotes(text: str) -> Iterator[str]:
    """Yield the text without the apostrophes that make bold and italics."""
    at = 0
    while (bold := text.find("'''", at)) >= 0:
        start, end = text.rfind("\n", 0, bold), text.find("\n", bold)
        yield text[at : start + 1].replace("''", "")
        at = len(text) if end < 0 else end
        yield _line_without_quotes(text[start + 1 : at])
    yield text[at:].replace("''", "")


def _line_without_quotes(line: str) -> str:
    """As in MediaWiki, a run of four or of over five starts with real apostrophes, and so may one of three."""
    parts = _QUOTES.split(line)
    runs = [len(run) for run in parts[1::2]]
    real = [1 if run == 4 else max(0, run - 5) for run in runs]
    bolds = [place for place, run in enumerate(runs) if run in (3, 4)]
    if bolds and sum(run > 2 for run in runs) % 2 and sum(run not in (3, 4) for run in runs) % 2:
        # Both are left open, so one bold is an apostrophe and italics: best after a word of one letter, as in l'.
        before = {place: ("  " + parts[2 * place] + "'" * real[place])[-2:] for place in bolds}
        real[min(bolds, key=lambda place: (before[place][-1] == " ", before[place][0] != " "))] += 1
    parts[1::2] = ["'" * count for count in real]
    return "".join(parts)
