"""Reading the rows of a delimited file with pandas, a piece at a time to bound the memory."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from firebayes.trainer.logs.cells import NO_VALUE, BadCell, Floats
from firebayes.trainer.logs.layout import Layout

CellReader = Callable[["pd.Series[str]"], Floats]

_ROWS_AT_ONCE = 100_000
_TOO_WIDE = "has more cells than the header; with decimal commas, separate the cells by semicolons"


class BadLine(Exception):
    """The message starts with the number of the line, and says what is wrong in it."""


def read_rows(
    data: bytes,
    layout: Layout,
    decimal: str,
    readers: Mapping[int, CellReader],
    text_columns: list[int],
) -> dict[int, Floats]:
    """Each column in `readers`, by its index, without blank rows and comments."""
    pieces: dict[int, list[Floats]] = {index: [np.empty(0)] for index in readers}
    for rows in _pieces(data, layout, decimal, text_columns):
        for index, read in readers.items():
            try:
                pieces[index].append(read(rows[index]))
            except BadCell as error:
                line = _line_of(data, layout, error.row)
                raise BadLine(f"line {line}: {layout.header[index]} {error}") from None
    return {index: np.concatenate(pieces.pop(index)) for index in readers}


def _pieces(
    data: bytes, layout: Layout, decimal: str, text_columns: list[int]
) -> Iterator[pd.DataFrame]:
    width = len(layout.header)
    # pandas drops surplus cells in some rows without a word, so spare columns catch them.
    columns = range(max([width, *map(len, layout.first_rows)]) + 1)
    no_value: dict[Any, list[str]] = {
        at: [""] if at in text_columns else list(NO_VALUE) for at in columns
    }
    try:
        for rows in pd.read_csv(
            _body(data, layout),
            sep=layout.separator,
            decimal=decimal,
            names=columns,
            index_col=False,
            dtype=dict.fromkeys(text_columns, str),
            na_values=no_value,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            encoding_errors="replace",
            low_memory=False,
            chunksize=_ROWS_AT_ONCE,
        ):
            rows = rows[~_is_filler(rows, layout)]
            for row in rows.index[rows.iloc[:, width:].notna().any(axis=1)][:1]:
                raise BadLine(f"line {_line_of(data, layout, row)} {_TOO_WIDE}")
            if len(rows):
                yield rows
    except pd.errors.ParserError as error:
        if found := re.search(r"fields in line (\d+)", str(error)):
            cause, row = _TOO_WIDE, int(found[1]) - 1
        elif found := re.search(r"string starting at row (\d+)", str(error)):
            cause, row = "opens a quote that is never closed", int(found[1])
        else:
            cause, row = f"or one after it is not CSV: {error}", 0
        raise BadLine(f"line {_line_of(data, layout, row)} {cause}") from None


def _is_filler(rows: pd.DataFrame, layout: Layout) -> "pd.Series[bool]":
    """Blank rows, `#` comments, and the header again where files were joined."""
    filler = rows.isna().all(axis=1)
    if rows[0].dtype.kind not in "iuf":
        first = rows[0].astype(str).str.strip("\ufeff\x1a \t")
        filler |= first.str.startswith("#") | (first == layout.header[0]) & bool(layout.header[0])
        filler |= (first == "") & rows.iloc[:, 1:].isna().all(axis=1)
    return filler


def _body(data: bytes, layout: Layout) -> io.BytesIO:
    stream = io.BytesIO(data)
    stream.seek(layout.start)
    return stream


def _line_of(data: bytes, layout: Layout, row: int) -> int:
    """A quoted cell can span lines, so rows are counted again, only for a message."""
    text = io.TextIOWrapper(_body(data, layout), "utf-8", "replace", newline="")
    reader = csv.reader(text, delimiter=layout.separator, skipinitialspace=True)
    try:
        for _ in itertools.islice(reader, row):
            pass
    except csv.Error:
        return layout.lines_above + row + 1
    return layout.lines_above + reader.line_num + 1
