"""Where a delimited file's header is, what separates its cells, and where its rows end."""

import csv
import re
from collections.abc import Collection
from typing import NamedTuple

HEAD_BYTES = 1 << 16
_HEADER_WITHIN_LINES = 100
_SEPARATORS = ",;\t|"
_NUMBER_START = re.compile(r"[-+\u2212]?[.,]?\d")


class Layout(NamedTuple):
    """The rows begin at offset `start`, below `lines_above`; `first_rows` are within HEAD_BYTES."""

    separator: str
    header: list[str]
    lines_above: int
    start: int
    first_rows: list[list[str]]


def plain_name(text: str) -> str:
    """A name without its case, padding or punctuation: `Smoke (%/m)` is `smoke_pct_m`."""
    return "_".join(re.findall(r"[^\W_]+", text.replace("%", " pct ").casefold()))


def looks_numeric(cell: str) -> bool:
    """True if `cell` starts as a number or a time does."""
    return bool(_NUMBER_START.match(cell))


def split_cells(line: bytes, separator: str) -> list[str]:
    """The cells of one line, without quotes or padding."""
    text = line[:HEAD_BYTES].decode("utf-8-sig", "replace").rstrip("\r\n")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def find_layout(data: bytes, expected: Collection[str]) -> Layout | None:
    """The header is the first line with the most `expected` plain names, then the most words."""
    lines = data[:HEAD_BYTES].splitlines(keepends=True)

    def merit(candidate: tuple[int, str]) -> tuple[int, int]:
        index, separator = candidate
        cells = [cell for cell in split_cells(lines[index], separator) if cell]
        names = {plain_name(cell) for cell in cells}
        return len(names.intersection(expected)), sum(not looks_numeric(cell) for cell in cells)

    count = min(len(lines), _HEADER_WITHIN_LINES)
    candidates = [(index, separator) for index in range(count) for separator in _SEPARATORS]
    if not candidates or merit(best := max(candidates, key=merit)) == (0, 0):
        return None
    index, separator = best
    header, *rows = (split_cells(line, separator) for line in lines[index:])
    has_units_row = len(rows) > 1 and _holds_units(rows[0])
    above = index + 1 + has_units_row
    return Layout(separator, header, above, sum(map(len, lines[:above])), rows[has_units_row:])


def _holds_units(row: list[str]) -> bool:
    return not any(map(looks_numeric, row)) and len(set(row) - {""}) > 1


def cut_line_bytes(data: bytes, layout: Layout, last_words: Collection[str]) -> int:
    """The length of a last line that was cut short, or 0.

    Such a line has no line end, and has fewer cells than the one before, or ends within a quote
    or one of `last_words`, which are what the last column may hold.
    """
    *before, last = data[max(layout.start, len(data) - HEAD_BYTES) :].splitlines(True) or [b"\n"]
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
