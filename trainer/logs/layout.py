"""Where a delimited file's header is, what separates its cells, and where its rows end."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection
from typing import NamedTuple

HEAD_BYTES = 1 << 16
_HEADER_WITHIN_LINES = 100
_SEPARATORS = ",;\t|"
_UNIT_LIKE = re.compile(
    r"[(\[]?(?:[mµμu]?s|sec|min|h|(?:\W|deg ?)?[CFK]|%\S*|pp[mb]|m?V|k?(?:ohms?|[ΩΩ])|counts)[)\]]?"
)
_NUMERIC_UNIT = re.compile(r"1/\w+|\d+ ?(?:-|\.\.) ?\d+")
_NO_UNIT = ("-", "--", "n/a", "none", "unit", "units")
_NUMBER_START = re.compile(r"[-+\u2212]?[.,]?\d")


class Layout(NamedTuple):
    """The rows begin at offset `start`, below `lines_above`; `first_rows` are within HEAD_BYTES.

    `units` is the row of units, or empty.
    """

    separator: str
    header: list[str]
    units: list[str]
    lines_above: int
    start: int
    first_rows: list[list[str]]


def plain_name(text: str) -> str:
    """A name without its case, padding or punctuation: `Smoke (%/m)` is `smoke_pct_m`."""
    text = unicodedata.normalize("NFKC", text).replace("%", " pct ").casefold()
    return "_".join(re.findall(r"[^\W_]+", text))


def looks_numeric(cell: str) -> bool:
    """True if `cell` starts as a number or a time does."""
    return bool(_NUMBER_START.match(cell))


def split_cells(line: bytes, separator: str) -> list[str]:
    """The cells of one line, without quotes or padding."""
    text = line[:HEAD_BYTES].decode("utf-8-sig", "replace").rstrip("\r\n")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def find_layout(head: bytes, count_ours: Callable[[Collection[str]], int]) -> Layout | None:
    """The header is the first line that names most of our columns, then has the most words."""
    lines = head.splitlines(keepends=True)

    def merit(candidate: tuple[int, str]) -> tuple[int, int]:
        index, separator = candidate
        cells = split_cells(lines[index], separator)
        words = [cell for cell in cells if cell and not looks_numeric(cell)]
        return count_ours(words), len(words)

    count = min(len(lines), _HEADER_WITHIN_LINES)
    candidates = [(index, separator) for index in range(count) for separator in _SEPARATORS]
    if not candidates or merit(best := max(candidates, key=merit)) == (0, 0):
        return None
    index, separator = best
    rows = [split_cells(line, separator) for line in lines]
    header, units, above = _uncommented(rows[index]), [], index + 1
    if index and _may_hold_units(rows[index - 1], header):
        units = _uncommented(rows[index - 1])
    for at, row in enumerate(rows[above:-1], above):
        is_comment = bool(row) and row[0].startswith("#")
        if _may_hold_units(row, header) if is_comment else _holds_units(row):
            units, above = _uncommented(row), at + 1
            break
        if any(row) and not is_comment:
            break
    units = ["" if cell.casefold() in _NO_UNIT else cell for cell in units]
    return Layout(separator, header, units, above, sum(map(len, lines[:above])), rows[above:])


def _uncommented(row: list[str]) -> list[str]:
    return [row[0].lstrip("# ") or row[0], *row[1:]]


def _holds_units(row: list[str]) -> bool:
    """A row of data has a number or a time. `1/m` and `0-1023` are units all the same."""
    numbers = [cell for cell in row if looks_numeric(cell) and not _NUMERIC_UNIT.fullmatch(cell)]
    return any(row) and not numbers


def _may_hold_units(row: list[str], header: list[str]) -> bool:
    """A title or a comment holds units only if it has a cell for each column, and reads so."""
    return (
        len(row) == len(header)
        and _holds_units(row)
        and sum(bool(_UNIT_LIKE.fullmatch(cell)) for cell in _uncommented(row)) > 1
    )


def cut_line_bytes(tail: bytes, layout: Layout, last_words: Collection[str]) -> int:
    """The length of a last line that was cut short, or 0.

    Such a line has no line end, and has fewer cells than the one before, or ends within a quote
    or one of `last_words`, which are what the last column may hold.
    """
    *before, last = tail.splitlines(True) or [b"\n"]
    if last.endswith((b"\n", b"\r")) or not last.strip():
        return 0
    cells = split_cells(last, layout.separator)
    width = len(layout.header)
    if before and before[-1].strip():
        width = min(width, len(split_cells(before[-1], layout.separator)))
    word = plain_name(cells[-1])
    within_word = word not in last_words and any(each.startswith(word) for each in last_words)
    is_cut = len(cells) < width or last.count(b'"') % 2 or (word and within_word)
    return len(last) if is_cut or b"\0" in last else 0
