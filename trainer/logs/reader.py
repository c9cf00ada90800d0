"""The one reader of tables of numbers, as people save them or as the board prints them."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.logs import cells
from firebayes.trainer.logs.capture import is_capture, read_capture
from firebayes.trainer.logs.cells import Floats
from firebayes.trainer.logs.delimited import BadLine, CellReader, read_rows
from firebayes.trainer.logs.layout import (
    HEAD_BYTES,
    Layout,
    cut_line_bytes,
    find_layout,
    plain_name,
)

MAX_BYTES = 2 << 30
"""A year of 2 s samples takes a quarter of this."""

TIME = "time_s"
_TIME_NAMES = (TIME, "time", "timestamp", "datetime", "date_time", "seconds")


class Columns(NamedTuple):
    """Equally long columns. NaN is an empty cell. `time_s` never runs backwards."""

    name: str
    time_s: Floats | None
    values: dict[str, Floats]


class Choice(NamedTuple):
    """A column of words: the number for each plain name, and how to tell a user of them."""

    column: str
    meanings: Mapping[str, int]
    hint: str


def read_columns(
    path: Path,
    wanted: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    optional: Sequence[str] = (),
    choice: Choice | None = None,
) -> Columns:
    """The `wanted` columns and those of `optional` that are there, under the names given.

    With no `wanted`, every column of numbers, under its name in the file. Names match in any case
    or padding; `columns` maps ours to the file's. The time is optional unless it is wanted.
    """
    data = _read_bytes(path)
    if is_capture(data[:HEAD_BYTES]):
        captured = {name: np.asarray(column) for name, column in read_capture(data).items()}
        if not captured:
            raise InputError(f"{path}: this capture of the board's output has no `live` line")
        sources = _Names(path, wanted, optional, {}).locate(list(captured), list(captured))
        values = {name: list(captured.values())[index] for name, index in sources.items()}
    else:
        values = _read_delimited(data, _Names(path, wanted, optional, columns or {}), choice)
    if not any(map(len, values.values())):
        raise InputError(f"{path}: there are no rows of numbers below the header")
    return Columns(Path(path).stem, values.pop(TIME, None), values)


def _read_bytes(path: Path) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            # A pipe has no size, so its limit shows only while reading.
            data = (
                b"" if (size := Path(path).stat().st_size) > MAX_BYTES else stream.read(MAX_BYTES)
            )
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if max(size, len(data)) >= MAX_BYTES:
        raise InputError(f"{path}: a log must be under {MAX_BYTES >> 30} GiB; split it")
    return data


class _Names:
    """Which of a file's columns stands for each of ours."""

    def __init__(
        self,
        path: Path,
        wanted: Sequence[str] | None,
        optional: Sequence[str],
        columns: Mapping[str, str],
    ) -> None:
        self.path = path
        self._wanted = wanted
        self._spellings: dict[str, Sequence[str]] = {
            name: [name] for name in (*(wanted or ()), *optional)
        } | {TIME: _TIME_NAMES}
        known = {plain_name(name): name for name in self._spellings}
        self._required = set(wanted or ())
        for ours, theirs in columns.items():
            if plain_name(ours) not in known and plain_name(theirs) in known:
                ours, theirs = theirs, ours
            if wanted is not None and plain_name(ours) not in known:
                raise InputError(f"--column {ours}: choose one of {', '.join(self._spellings)}")
            ours = known.get(plain_name(ours), ours)
            self._spellings[ours] = [theirs]
            self._required.add(ours)

    @property
    def expected(self) -> set[str]:
        return {plain_name(name) for names in self._spellings.values() for name in names}

    def locate(self, header: list[str], numeric: list[str]) -> dict[str, int]:
        """Our names with their indices in `header`; without `wanted`, all `numeric` ones too."""
        found = {}
        for ours, spellings in self._spellings.items():
            matches = (self._index(header, spelling) for spelling in spellings)
            if (index := next((at for at in matches if at is not None), None)) is not None:
                found[ours] = index
            elif ours in self._required:
                there = ", ".join(repr(name[:30]) for name in header[:20] if name)
                raise InputError(
                    f"{self.path}: there is no column {spellings[0]} among {there}; "
                    f"name it with --column {ours}=NAME"
                )
        if self._wanted is None:
            for name in numeric:
                if (index := self._index(header, name)) not in (None, *found.values()):
                    found[name] = header.index(name)
        return found

    def _index(self, header: list[str], name: str) -> int | None:
        matches = [at for at, cell in enumerate(header) if cell == name]
        matches = matches or [
            at for at, c in enumerate(header) if plain_name(c) == plain_name(name)
        ]
        if len(matches) > 1:
            raise InputError(f"{self.path}: {len(matches)} columns are named {name}; rename one")
        return matches[0] if matches else None


def _read_delimited(data: bytes, names: _Names, choice: Choice | None) -> dict[str, Floats]:
    path = names.path
    if b"\0" in data[:64]:
        raise InputError(f"{path}: this is not UTF-8 text; save it as CSV UTF-8")
    layout = find_layout(data, names.expected)
    if layout is None:
        raise InputError(f"{path}: there is no header that names the columns")
    sources = names.locate(layout.header, _numeric_columns(layout))
    if len(set(sources.values())) < len(sources):
        raise InputError(f"{path}: --column gives one column of the file two meanings")

    first_cells = (row[at] for row in layout.first_rows for at in sources.values() if at < len(row))
    decimal = cells.decimal_mark(first_cells, layout.separator)
    readers: dict[int, CellReader] = {
        index: cells.Times(decimal) if name == TIME else partial(cells.numbers, decimal=decimal)
        for name, index in sources.items()
    }
    text_columns = []
    if choice and choice.column in sources:
        text_columns = [sources[choice.column]]
        readers[text_columns[0]] = partial(
            cells.choices, meanings=choice.meanings, hint=choice.hint
        )
    last_words = choice.meanings if choice and len(layout.header) - 1 in text_columns else {}
    if cut := cut_line_bytes(data, layout, last_words):
        print(f"{path}: the last line is cut short, and is left out", file=sys.stderr)
        data = data[:-cut]
    try:
        values = read_rows(data, layout, decimal, readers, text_columns)
    except BadLine as error:
        raise InputError(f"{path}, {error}") from None
    return {name: values[index] for name, index in sources.items()}


def _numeric_columns(layout: Layout) -> list[str]:
    """The named columns in which most of the first cells are numbers."""
    numeric = []
    for index, name in enumerate(layout.header):
        first = [row[index] for row in layout.first_rows[:50] if index < len(row)]
        filled = [cell for cell in first if cell not in cells.NO_VALUE]
        if name and 2 * sum(map(cells.is_number, filled)) >= len(filled):
            numeric.append(name)
    return numeric
