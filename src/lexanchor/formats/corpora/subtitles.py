"""Subtitles: SubRip, WebVTT, SubViewer, SubStation, MicroDVD, SAMI and TTML."""

import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.reading import Piece, Reading, whole_text

_TIME = r"[0-9]{1,3}:[0-9]{1,2}(?::[0-9]{1,2}(?:[.,:][0-9]{1,3})?|[.,][0-9]{1,3})"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
# An arrow between words is dialogue.
_ARROW = re.compile(r"[0-9]\s*-->|-->\s*[0-9]|^\s*-->")
_SUBVIEWER_TIMING = re.compile(rf"^(?=[0-9:]+\.)({_TIME}),({_TIME})[ \t]*$", re.MULTILINE)
# YouTube's automatic captions time each word, and repeat a line in every cue for as long as it is on screen.
_TIMED_WORD = re.compile(rf"<{_TIME}><c[>.]")
_OPENINGS = {
    "vtt": re.compile(r"(?s)WEBVTT(?:\s*\Z|\b.*-->)"),
    "sbv": _SUBVIEWER_TIMING,
    "sami": re.compile(r"(?i)<sami[\s>]"),
    "srt": re.compile(rf"(?:[0-9]+[ \t]*\n)?[ \t]*{_TIME}[ \t]*-->"),
    "ass": re.compile(r"(?i)\[Script Info\]"),
    "microdvd": re.compile(r"\{[0-9]+\}\{[0-9]+\}"),
    "ttml": re.compile(r"(?:<\?xml[^>]*>\s*)?<tt\s"),
}
_NO_CUE = re.compile(r"WEBVTT\b|NOTE\b|STYLE\b|REGION\b")
_CUT_CUE = re.compile(r"[0-9]+\s*(?:\Z|\n[0-9]+(?::|\Z))")
_MARKUP = re.compile(r"<rt>[^<>\n]*|<[^<>\s][^<>\n]{0,200}>|\{[^{}\n]{0,200}\}")
_SENTENCE_GOES_ON = re.compile(r"[\w,]\Z")


def is_subtitles(opening: str) -> bool:
    """Say whether a file opens as one of the formats does."""
    return any(pattern.match(opening) for pattern in _OPENINGS.values())


def read(reading: Reading) -> Iterator[Piece]:
    """Yield what is said, without times, numbers and styles. A sentence that runs over several cues is one line."""
    yield partial(_dialogue, whole_text(reading), reading.name)


def _dialogue(content: str, name: str) -> str:
    import pysubs2

    kind = next((kind for kind, pattern in _OPENINGS.items() if pattern.match(content.lstrip())), "srt")
    if kind == "sbv":
        content = _SUBVIEWER_TIMING.sub(r"\1 --> \2", content)
    elif kind == "microdvd":  # Its first cue may give the frame rate.
        content = re.sub(r"\A\s*\{[01]\}\{[01]\}[0-9.,]+\s", "", content)
    if kind in ("srt", "vtt", "sbv"):
        content, kind = _as_subrip(content, name), "srt"
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            events = pysubs2.SSAFile.from_string(content, kind, fps=25, keep_unknown_html_tags=True)
    except Exception as error:  # It passes on whatever its parsing raises.
        raise InputError(f"{name} holds subtitles that cannot be read ({error}). Save them again as .srt.") from error
    cues = (" ".join(event.plaintext.split()) for event in events if event.is_text)
    return "".join(cue + (" " if _SENTENCE_GOES_ON.match(cue[-1:]) else "\n") for cue in cues)


def _as_subrip(content: str, name: str) -> str:
    """Keep only the cues' text. pysubs2 would take WebVTT's notes and labels, and a damaged time, for dialogue."""
    cues: list[list[str]] = [[]]
    number = 1
    for block in re.split(r"(?<=\n)(?=[ \t]*\n)", content):
        first, lines = number + len(block) - len(block.lstrip("\n")), block.strip().split("\n")
        number += block.count("\n")
        if _is_damaged(block):
            raise InputError(
                f"{name}, line {first}: expected a subtitle's times, as in 00:01:02,000 --> 00:01:04,500, and its "
                "text. Mend them, or check that the file is complete."
            )
        if "-->" not in block and _NO_CUE.match(lines[0]):
            continue
        for place, (line, following) in enumerate(pairwise([*lines, ""])):
            if _ARROW.search(line):
                cues.append([])
            elif not (_ARROW.search(following) and (place == 0 or line.strip().isdigit())):  # which is a cue's label
                cues[-1].append(_MARKUP.sub("", re.sub(r"(?i)<br\s*/?>", " ", line)))
    if _TIMED_WORD.search(content):
        cues = [[line] for line, _ in groupby(line.strip() for cue in cues for line in cue if line.strip())]
    return "".join(f"1\n00:00:00,000 --> 00:00:00,000\n{' '.join(cue)}\n\n" for cue in cues)


def _is_damaged(block: str) -> bool:
    lines = block.split("\n")
    if not (timings := list(filter(_ARROW.search, lines))):
        return bool(_CUT_CUE.match(block.strip()))
    return bool(_ARROW.search(lines[-1])) or not all(map(_TIMING.match, timings))
