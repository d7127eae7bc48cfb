"""Formatted documents: HTML, Word, OpenDocument and PDF. A library parses each."""

import codecs
import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from lxml import etree

from lexanchor.core.errors import EncodingError, InputError, import_extra
from lexanchor.formats.archives import open_archive
from lexanchor.formats.corpora.reading import MAX_DOCUMENT_SIZE, Piece, Reading, check_size, whole_bytes, whole_text
from lexanchor.formats.safe_xml import elements
from lexanchor.formats.streams import peek

HTML_OPENING = re.compile(
    r"(?is)(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:(?:!doctype html|html)[\s>]|(?:head|body)(?:\s*>|\s+\w+=))"
)
_CHARSET = re.compile(rb"""(?i)<(?:meta\b[^>]*?charset|\?xml\b[^>]*?encoding)\s*=\s*["']?([\w-]+)""")
# Browsers read these character sets as their supersets, as the WHATWG's Encoding Standard says.
_SUPERSETS = {
    **dict.fromkeys(("iso-8859-1", "latin1", "us-ascii", "ascii"), "cp1252"),
    **dict.fromkeys(("tis-620", "iso-8859-11", "windows-874"), "cp874"),
    **dict.fromkeys(("shift_jis", "shift-jis", "x-sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **{"iso-8859-9": "cp1254", "iso-8859-8-i": "iso-8859-8", "euc-kr": "cp949", "big5": "big5hkscs"},
}
# Any other element starts a line.
_HTML_INLINE = re.compile(
    "a|abbr|acronym|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|rb|ruby|s|samp|small|span|strike"
    "|strong|sub|sup|time|tt|u|var|wbr|.*:.*"  # Word's HTML has elements of its own, such as <st1:place>.
)
_HTML_UNREAD = frozenset(
    ["head", "script", "style", "template", "noscript", "svg", "math", "nav", "select", "rt", "rp", "del"]
)
_NOTE_MARKS = "//sup[a[starts-with(@href, '#')]] | //a[starts-with(@href, '#') and (sup or text() = '↑')]"
# Text stands only in paragraphs and headings. All else in them, such as a field or an index mark, may be mid-word.
_ODF_INLINE = re.compile(r"(?!(?:p|h|title|desc)\Z).*")
_ODF_UNREAD = frozenset(
    [
        "note-citation",
        "annotation",
        "tracked-changes",
        "table-of-content",
        "ruby-text",
        "binary-data",
        "number",
        "page-number",
    ]
)
_ODF_SPACES = frozenset(("s", "tab", "line-break"))
# PDFium's mark for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("[\x02\ufffe](?:\r\n)?")


def read_html(reading: Reading) -> Iterator[Piece]:
    """Yield what a browser shows of the page, less its navigation."""
    head = peek(reading.stream, 4096)
    declared = None if head.startswith(codecs.BOM_UTF8) else _CHARSET.search(head)
    # A page whose ASCII can be read is not in UTF-16.
    if not declared or (charset := declared[1].decode().lower()).startswith("utf"):
        page = whole_text(reading)
    else:
        remedy = "Correct its <meta> tag, or save the page as text."
        try:
            page = whole_text(reading._replace(encoding=codecs.lookup(_SUPERSETS.get(charset, charset)).name))
        except (LookupError, EncodingError) as error:
            raise InputError(f"{reading.name} declares the charset {charset}, and is not in it. {remedy}") from error
    yield partial(_html_text, page, reading.name)


def read_word(reading: Reading) -> Iterator[Piece]:
    """Yield the paragraphs, tables and notes, with tracked changes accepted."""
    yield partial(_word_text, whole_bytes(reading), reading.name)


def read_open_document(reading: Reading) -> Iterator[Piece]:
    """Yield the paragraphs, tables and notes, with tracked changes accepted."""
    yield partial(_open_document_text, whole_bytes(reading), reading.name)


def read_pdf(reading: Reading) -> Iterator[Piece]:
    """Yield each page as a line, with hyphenated words made whole."""
    yield partial(_pdf_text, whole_bytes(reading), reading.name)


def _html_text(page: str, name: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(page.encode(errors="replace") or b" ", parser)
    # The parser mends what it can. Past one of its limits, it drops the rest of the page.
    if fault := next(iter(parser.error_log.filter_from_fatals()), None):
        raise InputError(
            f"{name}, line {fault.line}: the HTML cannot be read ({fault.message.strip()}). Save it as text."
        )
    if root is None:
        return ""
    for mark in root.xpath(_NOTE_MARKS):
        mark.clear(keep_tail=True)
        mark.text = " "
    return _shown(root, _HTML_INLINE, _HTML_UNREAD)


def _word_text(data: bytes, name: str) -> str:
    mammoth = import_extra("mammoth", "documents", f"Reading {name}")
    with open_archive(io.BytesIO(data), name) as archive:
        _check_markup(archive, name)
    try:
        # Its plain text would glue the words round a line break.
        page = mammoth.convert_to_html(io.BytesIO(data), convert_image=lambda image: []).value
    except Exception as error:  # It passes on whatever its zip and XML readers raise.
        raise InputError(f"{name} is not a Word document that can be read ({error}). Save it again.") from error
    return _html_text(page, name)


def _open_document_text(data: bytes, name: str) -> str:
    # The libraries for this format write links, notes' numbers and comments' authors into the text.
    with open_archive(io.BytesIO(data), name) as archive:
        _check_markup(archive, name)
        if "content.xml" not in archive.namelist():
            raise InputError(f"{name} is not an OpenDocument text: it has no content.xml. Save it again.")
        with archive.open("content.xml") as content:
            bodies = elements(content, name, "body")  # type: ignore[arg-type]
            return "".join(_shown(body, _ODF_INLINE, _ODF_UNREAD, _ODF_SPACES) for body in bodies)


def _pdf_text(data: bytes, name: str) -> str:
    pdfium = import_extra("pypdfium2", "documents", f"Reading {name}")
    pages: list[str] = []
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for page in document:
                with closing(page):
                    pages.append(" ".join(_BROKEN_WORD.sub("", page.get_textpage().get_text_range()).split()))
    except pdfium.PdfiumError as error:
        raise InputError(
            f"{name}, page {len(pages) + 1}: the PDF is damaged, incomplete or locked ({error}). Get the file again."
        ) from error
    if not any(pages):
        raise InputError(f"{name} is a PDF with no text, such as a scan. Run OCR on it, or leave it out.")
    return "\n".join(pages) + "\n"


def _check_markup(archive: zipfile.ZipFile, name: str) -> None:
    sizes = (member.file_size for member in archive.infolist() if member.filename.endswith((".xml", ".rels")))
    check_size(sum(sizes), MAX_DOCUMENT_SIZE, name)


def _shown(root: Any, inline: re.Pattern[str], unread: Collection[str], spaces: Collection[str] = ()) -> str:
    """Return a tree's text, with a line for each element that is not `inline`."""
    parts: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
        parts.append(" " if tag in spaces else "" if inline.fullmatch(tag) or tag in unread else "\0")
        if event == "end":
            parts.append(element.tail or "")
        elif tag in unread or not tag:
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    return "".join(" ".join(line.split()) + "\n" for line in "".join(parts).split("\0") if line.strip())
