"""Anyone's translations of words, best first: from a file, a dict, a DataFrame, or the entries of a look-up."""

import ast
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from lexanchor.core.conversions import checked_words, is_frame
from lexanchor.core.entries import Entry
from lexanchor.core.errors import InputError
from lexanchor.core.records import entry_records
from lexanchor.core.types import PathLike
from lexanchor.evaluation.predictions import LIST_SEPARATOR
from lexanchor.formats.streams import as_text, open_bytes, peek_text
from lexanchor.formats.tables.cells import MAX_TABLE_SIZE
from lexanchor.formats.tables.files import table_from
from lexanchor.formats.vectors.table import FORMATS

RankedLists: TypeAlias = dict[str, list[str]]

# A column's names, the most telling first: beside a prediction, the target is the gold one.
_WORD = ("word", "source", "src", "query", "source_word")
_LISTS = ("candidates", "predictions")
_PREDICTED = (*_LISTS, "prediction", "predicted", "pred", "hypothesis", "hyp", "output", "candidate")
_CANDIDATE = (*_PREDICTED, "translation", "translations", "target", "tgt", "trg", "target_word")
_NUMBERED = re.compile(rf"(?:top|nn|cand|{'|'.join(_CANDIDATE)})[ _-]?([0-9]{{1,4}})")
# A dict with more keys than this, beside numbered candidates, maps words and is no record.
_MOST_COLUMNS = 30
_MOST_TITLE_ROWS = 10
_JOINED = re.compile(r"\w\s*[,;|]\s*\w|\w:\s*-?[0-9]*\.[0-9]+$")
_SCORE = ("score", "confidence", "similarity", "probability")
_TWO_FILES = "For aligned vectors, give the source's file and the target's."
_LAYOUTS = "Give a word and one candidate on each line, or a word and then each candidate in a column of its own."


class _Listed(NamedTuple):
    """A candidate, and a number by which higher ones come first, if one is given."""

    candidate: str
    merit: float | None = None


def holds_lists(value: object) -> bool:
    """Say whether a value is meant as ranked lists, rather than as a model."""
    if isinstance(value, str | os.PathLike):
        return os.path.exists(value) and not os.path.isdir(value)  # noqa: PTH110, PTH112 (these never raise)
    if isinstance(value, list) and value:
        return all(isinstance(each, Entry) or (isinstance(each, Mapping) and _is_record(each)) for each in value)
    return isinstance(value, Mapping) or is_frame(value)


def as_ranked_lists(value: Any, encoding: str = "utf-8") -> RankedLists:
    """Return each word's candidates, best first."""
    if isinstance(value, str | os.PathLike):
        return _read(value, encoding)
    if isinstance(value, Mapping):
        return {word: _candidates(each) for word, each in zip(checked_words(value), value.values(), strict=True)}
    if is_frame(value):
        return _from_records([dict(zip(value.columns, row, strict=True)) for row in value.to_numpy()])
    return _from_records(
        record for each in value for record in (entry_records(each) if isinstance(each, Entry) else [each])
    )


def _candidates(listed: Any) -> list[str]:
    """Take words, (word, score) pairs as gensim gives them, or a dict of word to score."""
    if isinstance(listed, set | frozenset):
        raise InputError("A set of candidates has no order. Give a list, best first.")
    if isinstance(listed, Mapping):
        return _in_order(map(_Listed, checked_words(listed), map(_merit, listed.values())))
    if isinstance(listed, list | tuple):
        listed = [each[0] if isinstance(each, list | tuple) and each else each for each in listed]
    return [] if listed is None else checked_words(listed, "Candidates")


def _read(path: PathLike, encoding: str) -> RankedLists:
    if {suffix.lower() for suffix in Path(path).suffixes[-2:]} & {each.suffixes[0] for each in FORMATS.values()}:
        raise InputError(f"{path} is one language's vectors. {_TWO_FILES}")
    with open_bytes(path) as stream:
        if not "".join(peek_text(stream, 4096).split()).startswith(('{"', '[{"')):
            rows = [[cell.strip() for cell in row.cells] for row in table_from(stream, path, encoding).rows]
            return _checked_apart(_from_rows(rows, path), path)
        with as_text(stream, path, encoding) as file:
            text = file.read(MAX_TABLE_SIZE + 1)
    if len(text) > MAX_TABLE_SIZE:
        raise InputError(f"{path} is past the limit of {MAX_TABLE_SIZE:,} characters. Keep fewer candidates.")
    try:
        lines = [line for line in text.split("\n") if line.strip()]
        by_line = all(line.lstrip().startswith("{") and line.rstrip().endswith("}") for line in lines)
        value = json.loads(f"[{','.join(lines)}]" if by_line else text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if by_line and not any(map(_holds_one_word, value)):
        value = {word: listed for line in value for word, listed in line.items()}
    return as_ranked_lists(value)


def _holds_one_word(line: Mapping[str, Any]) -> bool:
    """Tell a record from a dict of lists, which may have the English words "source" and "target" among its keys."""
    cells = {name.lower(): cell for name, cell in line.items()}
    plain = [name for name in cells if not _NUMBERED.fullmatch(name)]
    return _is_record(cells) and isinstance(cells[_named(cells, _WORD) or ""], str) and len(plain) <= _MOST_COLUMNS


def _checked_apart(lists: RankedLists, path: PathLike) -> RankedLists:
    """Refuse a table whose cells hold several candidates, or a candidate and its score. All would count as misses."""
    filled = [listed for listed in lists.values() if listed]
    joined = (bool(_JOINED.search(first)) or (not others and first.count(" ") > 1) for first, *others in filled)
    if 2 * sum(joined) > len(filled):
        raise InputError(f"{path} seems to have several candidates in one cell, or scores with them. {_LAYOUTS}")
    return lists


def _from_rows(rows: list[list[str]], path: PathLike) -> RankedLists:
    if not rows:
        raise InputError(f"{path} is empty. {_LAYOUTS}")
    for at, names in enumerate(rows[:_MOST_TITLE_ROWS]):
        if _is_record(names):
            return _from_records(dict(zip(names, cells, strict=False)) for cells in rows[at + 1 :])
        # Only a title or a comment may stand above a header.
        if sum(map(bool, names)) > 1 and not names[0].startswith("#"):
            break
    body = [cells for cells in rows[1:] or rows if any(cells[1:])]
    if _numbers_in(body, 1):
        raise InputError(
            f"{path} has numbers where candidates should be. {_TWO_FILES} For ranked lists, add a first line that "
            "names the columns word, rank, translation and score."
        )
    scored = _numbers_in(body, 2)
    lists: dict[str, list[_Listed]] = {}
    for word, *cells in rows:
        listed = lists.setdefault(word, [])
        if not scored:
            listed += map(_Listed, cells)
        elif not cells[2:] or not cells[2].startswith("guess by "):
            # Candidates and scores may alternate. A note or a header has no number after it.
            listed += (
                _Listed(each, _merit(n)) for each, n in zip(cells[::2], cells[1::2], strict=False) if _is_number(n)
            )
    if scored and _only_rise(lists.values()):
        if not all(each.merit in (at, at + 1) for listed in lists.values() for at, each in enumerate(listed)):
            raise InputError(
                f"{path}: the third column rises down each list. If the best candidate is first, delete that column. "
                "If it is last, add a first line that names the columns word, translation and score."
            )
        return {word: [each.candidate for each in listed] for word, listed in lists.items()}
    return {word: _in_order(listed) for word, listed in lists.items()}


def _from_records(records: Iterable[Any]) -> RankedLists:
    lists: dict[str, list[_Listed]] = {}
    for given in records:
        record = {str(name).lower(): cell for name, cell in given.items()} if isinstance(given, Mapping) else {}
        if not (word_key := _named(record, _WORD)):
            raise InputError("Ranked lists need the columns word and translation, and may have rank or score.")
        listed = lists.setdefault(checked_words([record[word_key]])[0], [])
        key = _named(record, _CANDIDATE)
        if key not in _PREDICTED and (columns := _numbered(record)):
            listed += map(_Listed, _candidates([record[name] for name in columns if not _is_blank(record[name])]))
            continue
        if key is None or _is_blank(cell := record[key]) or not _is_blank(record.get("fallback")):
            continue  # As in the evaluation of a model, a guess at an unknown word does not count.
        if not isinstance(cell := _unprinted(cell), str):
            listed += map(_Listed, _candidates(cell))
        elif key in _LISTS:
            listed += map(_Listed, cell.split(LIST_SEPARATOR))
        elif rising := _named(record, ("rank", "distance")):
            listed.append(_Listed(cell, None if (place := _merit(record[rising])) is None else -place))
        else:
            listed.append(_Listed(cell, _merit(record.get(_named(record, _SCORE) or ""))))
    return {word: _in_order(listed) for word, listed in lists.items()}


def _unprinted(cell: Any) -> Any:
    """Return the list that a cell spells out, as pandas writes a column of lists; or else the cell."""
    if not (isinstance(cell, str) and re.match(r"""\[(?:\]$|[(\[]?["'])""", cell)):
        return cell
    try:
        # NumPy prints no commas, without which Python would join the strings.
        return ast.literal_eval(re.sub(r"""(?<=["'])\s+(?=["'])""", ",", cell))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise InputError(f"{cell!r:.60} is not a whole list of candidates. {_LAYOUTS}") from None


def _numbered(names: Iterable[str]) -> list[str]:
    """Return the columns that each hold one place of a list, such as top1 and top2, in order."""
    places = {name: int(found[1]) for name in names if (found := _NUMBERED.fullmatch(name))}
    return sorted(places, key=places.__getitem__) if min(places.values(), default=2) < 2 else []


def _in_order(listed: Iterable[_Listed]) -> list[str]:
    ranked = sorted(listed, key=lambda each: math.inf if each.merit is None else -each.merit)
    return [each.candidate for each in ranked if each.candidate]


def _only_rise(lists: Iterable[Sequence[_Listed]]) -> bool:
    steps = [(later.merit or 0) - (earlier.merit or 0) for listed in lists for earlier, later in pairwise(listed)]
    return any(steps) and min(steps) >= 0


def _is_record(names: Iterable[object]) -> bool:
    lowered = [str(name).lower() for name in names]
    return bool(_named(lowered, _WORD) and (_named(lowered, _CANDIDATE) or _numbered(lowered)))


def _named(names: Iterable[str], choices: Sequence[str]) -> str | None:
    return next((choice for choice in choices if choice in names), None)


def _numbers_in(rows: Sequence[Sequence[str]], column: int) -> bool:
    return bool(rows) and all(len(cells) > column and _is_number(cells[column]) for cells in rows)


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell)) or (isinstance(cell, str) and not cell)


def _is_number(cell: object) -> bool:
    try:
        return not math.isnan(float(str(cell).replace(",", ".")))
    except ValueError:
        return False


def _merit(cell: object) -> float | None:
    if _is_blank(cell):
        return None
    if not _is_number(cell):
        raise InputError(f"A rank or score is a number, not {cell!r:.40}.")
    return float(str(cell).replace(",", "."))
