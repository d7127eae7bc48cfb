"""A table of results as Markdown, LaTeX and CSV."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from lexanchor.core.types import PathLike
from lexanchor.formats.tables.files import write_table

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "→": r"$\rightarrow$",
    # After a line break, these would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
}


@dataclass(frozen=True)
class Cell:
    """A figure and its marks, or the `gap` that says why there is none."""

    value: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    bold: bool = False
    diverged: bool = False
    dagger: bool = False
    failed: bool = False
    gap: str | None = None


@dataclass(frozen=True)
class ResultTable:
    """Each system's cells, under `columns`."""

    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]
    notes: Sequence[str] = ()
    decimals: int = 1
    signed: bool = False

    def markdown(self) -> str:
        """Return the title, the table and the notes."""
        header, *body = self._text(_markdown, "**{}**", "\\*", "-")
        rule = "|---|" + "---:|" * len(self.columns)
        lines = [f"| {' | '.join(header)} |", rule, *(f"| {' | '.join(row)} |" for row in body)]
        return "\n\n".join([f"**{_markdown(self.title)}**", "\n".join(lines), _markdown(" ".join(self.notes))]) + "\n"

    def latex(self) -> str:
        """Return a table environment that needs no package."""
        header, *body = (" & ".join(row) + r" \\" for row in self._text(_latex, r"\textbf{{{}}}", "*", "$-$"))
        caption = _latex(" ".join([f"{self.title.rstrip('.')}.", *self.notes]))
        tabular = [rf"\begin{{tabular}}{{l{'r' * len(self.columns)}}}", r"\hline", header, r"\hline", *body, r"\hline"]
        end = [r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}", ""]
        return "\n".join([r"\begin{table}", r"\centering", *tabular, *end])

    def write_csv(self, path: PathLike) -> None:
        """Write figures as numbers. Intervals and p-values get columns, and the last two name the marked cells."""
        cells = [cell for row in self.rows.values() for cell in row]
        parts = [""] + [" low", " high"] * any(cell.interval for cell in cells)
        parts += [" p"] * any(cell.p_value is not None for cell in cells)

        def numbers(cell: Cell) -> list[object]:
            figures = (
                None if each is None else round(each, 2) for each in (cell.value, *(cell.interval or [None] * 2))
            )
            value, low, high = figures
            return [cell.gap or value, low, high, cell.p_value][: len(parts)]

        def marked(row: Sequence[Cell]) -> list[str]:
            named = list(zip(self.columns, row, strict=True))
            return ["; ".join(name for name, cell in named if getattr(cell, mark)) for mark in ("diverged", "failed")]

        header = ["system", *(name + part for name in self.columns for part in parts), "diverged", "failed_to_align"]
        rows = (
            [name, *(each for cell in row for each in numbers(cell)), *marked(row)] for name, row in self.rows.items()
        )
        write_table(path, header, rows, overwrite=True)

    def _text(self, escape: Callable[[str], str], bold: str, star: str, minus: str) -> list[list[str]]:
        def number(value: float) -> str:
            return f"{value:{'+' if self.signed else ''}z,.{self.decimals}f}".replace("-", minus)

        def shown(cell: Cell) -> str:
            if cell.value is None:
                return cell.gap or ""
            marks = star * cell.diverged + escape("†" * cell.dagger + "‡" * cell.failed)
            text = (bold if cell.bold else "{}").format(number(cell.value)) + marks
            return text if cell.interval is None else f"{text} [{', '.join(map(number, cell.interval))}]"

        body = ([escape(name), *map(shown, row)] for name, row in self.rows.items())
        return [["System", *map(escape, self.columns)], *body]


def _markdown(text: str) -> str:
    # An underscore inside a word marks nothing.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in " ".join(text.split()))
    # Ligatures would make a dash of --, and quotation marks or ¿ of the others.
    return re.sub(r"-(?=-)|[`!?](?=`)|'(?=')|,(?=,)", r"{\g<0>\\kern0pt}", escaped)
