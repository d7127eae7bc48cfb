"""What a table's further columns hold: a reviewer's marks, her notes, or a machine's figures."""

import re
import unicodedata
import zlib
from collections import defaultdict
from functools import lru_cache

from lexanchor.core.dictionary import CLOSED, HEADWORD_COLUMNS, Pair
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT
from lexanchor.formats.dictionaries.rows import Columns

WARNING_COLUMN = "model_warning"
ENTRY_COLUMNS = ("attested_forms", "entry_kind", "corpus_example", "corpus_translation")
_MACHINE_COLUMNS = ("rank", "score", "confidence", "source_count", "target_count", WARNING_COLUMN)
_REVIEW_PLACE = 7
# "x" is missing on purpose: it is a tick to some people and a cross to others.
MARKS = {
    **dict.fromkeys((ACCEPT, "accepted", "yes", "y", "ok", "1", "true", "✓", "✔", "✅", "☑"), ACCEPT),
    **dict.fromkeys((REJECT, "rejected", "no", "n", "0", "false", "✗", "✘", "❌"), REJECT),
}
_CLOSINGS = {each: "yes" if mark == ACCEPT else "no" for each, mark in MARKS.items()} | {"closed": "yes", "open": "no"}
_VERDICT_WORDS = frozenset((ACCEPT, "accepted", REJECT, "rejected"))
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:[eE]-\d+)?")
_SCORE = re.compile(r"-?[01][.,]\d+")


@lru_cache(maxsize=1024)
def _spelling(text: str) -> str:
    return unicodedata.normalize("NFKC", text.strip()).lower().rstrip(".\ufe0f")


def checked_score(score: float, pair: Pair) -> float:
    """Round to four decimals, and add check digits of the pair, by which a changed word shows in any format."""
    return float(f"{score:.4f}0{_check_digits(pair)}")


def _check_digits(pair: Pair) -> str:
    words = sorted(unicodedata.normalize("NFC", " ".join(word.split())) for word in pair)  # alike in both directions
    check = zlib.crc32("\t".join(words).encode(errors="replace"))
    return f"{check % 100:02}{check // 100 % 9 + 1}"  # A last 0 would be dropped.


class Review:
    """The further columns of a table, sorted out.

    Attributes:
        marks: The verdict of each marked pair, by its index.
        notes: The user's own cells, by the pair's index and the column's name.
        headwords: What the user said of a row's headword as a whole, likewise.
        is_verbatim: Whether this is a lexicon of ours, in which a cell is one word whatever it holds.
        is_word_list: Whether nothing suggests that the pairs are proposals which await a verdict.

    Raises:
        InputError: A mark is unclear or misplaced, or a corrected word lacks one.
    """

    def __init__(self, columns: Columns, path: PathLike) -> None:
        self._columns, self._path = columns, path
        header = columns.header
        named = {column: columns.name(column).lower().replace(" ", "_") for column in columns.further}
        self.headwords = self._headword_cells({at: name for at, name in named.items() if name in HEADWORD_COLUMNS})
        further = {
            at: cells for at, cells in columns.further.items() if named[at] not in ENTRY_COLUMNS + HEADWORD_COLUMNS
        }
        self._columns = columns = columns._replace(further=further)
        figures = [column for column in further if self._holds_figures(column)]
        review = header.review if header.review is not None else self._renamed_review(figures)
        own = [column for column in further if column != review and column not in figures]
        is_lexicon = (
            review is not None or (header.rank or 0) > columns.sides[1] or any(map(self._holds_scores, further))
        )
        self.is_word_list = not is_lexicon and not any(map(self._holds_only_marks, own))
        self.is_verbatim = review is not None and (header.rank is not None or not header.names)
        cells = {} if review is None else further.get(review, {})
        self.marks = {index: self._mark(index, text) for index, text in cells.items()}
        if is_lexicon:
            for column in further.keys() - {review}:
                self._check_for_strays(column, column in own)
        corrected = self._unmarked_corrections() if is_lexicon else []
        if corrected and self.marks:
            source, target = columns.sources[corrected[0]], columns.targets[corrected[0]]
            raise self._error(
                corrected[0],
                f"a word of {source!r} – {target!r} was changed, but the row has no review mark "
                f"({len(corrected):,} such in all). Mark it {ACCEPT} to use it, or delete the row.",
            )
        self.notes: dict[int, dict[str, str]] = defaultdict(dict, {index: {} for index in corrected})
        for column in own:
            name = columns.name(column)
            name = name if name and header.names.index(name) == column else f"{name or 'column'} {column + 1}"
            for index, text in further[column].items():
                self.notes[index][name] = text

    def _headword_cells(self, names: dict[int, str]) -> dict[int, dict[str, str]]:
        found: dict[int, dict[str, str]] = defaultdict(dict)
        for column, name in names.items():
            for index, text in self._columns.further[column].items():
                if name == CLOSED and _spelling(text) not in _CLOSINGS:
                    raise self._error(index, f"{text[:80]!r} under {CLOSED} is not clear. Write yes or no.")
                found[index][name] = _CLOSINGS[_spelling(text)] if name == CLOSED else text
        return found

    def _error(self, index: int, message: str) -> InputError:
        return InputError(f"{self._path}, line {self._columns.lines[index]}: {message}")

    def _mark(self, index: int, text: str) -> str:
        if _spelling(text) not in MARKS:
            raise self._error(
                index, f"the review mark {text[:80]!r} is not clear. Write {ACCEPT} or {REJECT}, or leave it empty."
            )
        return MARKS[_spelling(text)]

    def _holds_figures(self, column: int) -> bool:
        """Whether a column is the machine's, by its name or, in a table without names, by its numbers."""
        if self._columns.header.names:
            return self._columns.name(column).lower().replace(" ", "_") in _MACHINE_COLUMNS
        return column != _REVIEW_PLACE and all(map(_NUMBER.fullmatch, self._columns.further[column].values()))

    def _holds_scores(self, column: int) -> bool:
        cells = self._columns.further[column].values()
        return 2 * sum(map(bool, map(_SCORE.fullmatch, cells))) > len(cells)

    def _holds_only_marks(self, column: int) -> bool:
        found = set(map(_spelling, self._columns.further[column].values()))
        return found <= MARKS.keys() and not found <= {"n", "1"}  # a noun, or a rank or sense

    def _renamed_review(self, figures: list[int]) -> int | None:
        """Find a review column under another name or none: by its words, or by its place in a lexicon."""
        further = self._columns.further
        for column in sorted(further.keys() - set(figures)):
            found = list(map(_spelling, further[column].values()))
            marks = sum(each in MARKS for each in found)
            in_place = column == _REVIEW_PLACE and 3 in further and self._holds_scores(3)
            if (in_place and set(found) & MARKS.keys() - {"n"}) or (
                2 * marks > len(found) and not _VERDICT_WORDS.isdisjoint(found)
            ):
                return column
        return None

    def _check_for_strays(self, column: int, is_own: bool) -> None:
        name, only_marks = self._columns.name(column), is_own and self._holds_only_marks(column)
        for index, text in self._columns.further[column].items():
            if not is_own and text[-1].isdigit():
                continue
            spelling, mark = _spelling(text), self.marks.get(index)
            if spelling in MARKS and (spelling in _VERDICT_WORDS or not name or not is_own):
                is_stray = MARKS[spelling] != mark
            else:
                # Beside a verdict, "yes" in a named column answers another question.
                is_mark = only_marks or (spelling in MARKS and spelling not in ("n", "y", "0", "1"))
                is_stray = mark is None and (is_mark or (is_own and not name and bool(self._columns.header.names)))
            if is_stray:
                raise self._error(
                    index,
                    f"{text[:80]!r} may be a review mark, but stands in column {repr(name) if name else column + 1}. "
                    "Put marks in one column named 'review'. If it is a note, name its column, and reword it or "
                    "mark the row.",
                )

    def _unmarked_corrections(self) -> list[int]:
        columns = self._columns
        scores = next((cells for column, cells in columns.further.items() if self._holds_scores(column)), {})
        intact = {}
        for index, text in scores.items():
            digits = f"{float(text.replace(',', '.')):.10f}"[-6:] if _NUMBER.fullmatch(text) else ""
            if re.fullmatch(r"0\d\d[1-9]00", digits):
                intact[index] = digits[1:4] == _check_digits((columns.sources[index], columns.targets[index]))
        changed = [index for index, same in intact.items() if not same and index not in self.marks]
        # Another program's scores can have this form by chance, but then hardly any fits.
        return changed if 20 * sum(intact.values()) > len(intact) else []
