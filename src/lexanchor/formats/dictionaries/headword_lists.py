"""A user's own list of headwords."""

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.columns import NUMBER
from lexanchor.formats.dictionaries.headers import header_of, parse_header
from lexanchor.formats.dictionaries.words import term_words
from lexanchor.formats.tables.delimited import SPACES
from lexanchor.formats.tables.files import read_table


def read_headwords(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """Read a word or phrase from each line, or from each row's first cell that is no number."""
    table = read_table(path, encoding=encoding)
    rows = [[" ".join(cells)] if table.separator == SPACES else cells for _, cells in table.rows]
    rows = [[cell.strip() for cell in cells] for cells in rows if not cells[0].startswith("# ")]
    # Above a single column, "word" may be the first word, so only a capital makes it a title.
    is_titled = len(rows) > 1 and rows[0][0][:1].isupper() and header_of(rows[0]).roles[0] == "word"
    if rows and (is_titled or parse_header(rows[0])):
        rows = rows[1:]
    firsts = (next((cell for cell in cells if cell and not NUMBER.fullmatch(cell)), "") for cells in rows)
    if not (words := [word for cell in firsts for word in term_words(cell)]):
        raise InputError(f"{path} holds no words. Put a word or a phrase on each line.")
    return words
