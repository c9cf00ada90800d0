"""The one reader of tables of numbers, as people save them or as the board prints them."""

import io
import itertools
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import numpy as np

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.logs import cells
from firebayes.trainer.logs.capture import is_capture, read_capture
from firebayes.trainer.logs.delimited import BadLine, CellReader, read_rows
from firebayes.trainer.logs.header import BadHeader, Names, Source, as_counts, how_to_say, option
from firebayes.trainer.logs.layout import HEAD_BYTES, Layout, cut_line_bytes, find_layout
from firebayes.trainer.logs.log import Floats
from firebayes.trainer.logs.quantities import AS_IT_IS, CO, SMOKE, TIME, Quantity
from firebayes.trainer.logs.times import Times

MAX_BYTES = 2 << 30
"""A year of 2 s samples takes a quarter of this."""

Piece = dict[str, Floats]
"""Equally long columns in our units, under our names. NaN is an empty cell."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Quantity):
    """A column of words, with the number for each plain name.

    `hint` tells a user of them. Without one, other words are taken as empty cells.
    """

    meanings: Mapping[str, int]
    hint: str = ""


class LogFile:
    """An open file whose header has been found. `pieces` reads its rows."""

    def __init__(self, path: Path, stream: BinaryIO, names: Names) -> None:
        self.path = path
        self.names = names
        self._stream = stream
        self._captured: Piece | None = None
        head = stream.read(HEAD_BYTES)
        if is_capture(head):
            stream.seek(0)
            self._captured = {k: np.asarray(v) for k, v in read_capture(stream.read()).items()}
            if not self._captured:
                raise BadHeader("this capture of the board's output has no `live` line")
            self._layout = Layout("", list(self._captured), [], 0, 0, [])
        elif b"\0" in head[:64]:
            raise BadHeader("this is not UTF-8 text; save it as CSV UTF-8")
        elif layout := find_layout(head, names.count_in):
            self._layout = layout
        else:
            raise BadHeader("there is no header that names the columns")
        self.header = self._layout.header

    def locate(
        self, required: Sequence[Quantity], optional: Sequence[Quantity], advice: str = ""
    ) -> dict[Quantity, Source]:
        """The columns that are there. One error names all that is missing, or of unknown unit."""
        names, found, missing, problems = self.names, {}, [], []
        for quantity in (*required, *optional):
            said = quantity in names.said and not names.is_left_out(quantity)
            # Taking `co_level` for no CO at all would silence an alarm.
            doubtful = quantity in required or quantity.column in (CO.column, "mq7_ohms")
            if (at := names.find(quantity, self.header, doubtful)) is not None:
                try:
                    found[quantity] = names.source(quantity, at, self.header, self._layout.units)
                except BadHeader as error:
                    problems.append(str(error))
            elif said or quantity in required:
                missing.append(quantity)
        if missing:
            there = ", ".join(repr(name[:30]) for name in self.header[:20] if name)
            options = " ".join(option(quantity, "NAME") for quantity in missing)
            problems.insert(
                0,
                f"there is no column {' or '.join(map(names.missing, missing))} among {there}; "
                f"give {options}{advice}",
            )
        if problems:
            raise BadHeader(". Also, ".join(problems))
        if len({source.at for source in found.values()}) < len(found):
            raise BadHeader("--column gives one column of the file two meanings")
        return found

    def numeric_columns(self) -> list[str]:
        """The named columns in which most of the first cells are numbers."""
        numeric = []
        for at, name in enumerate(self.header):
            first = [row[at] for row in self._layout.first_rows[:50] if at < len(row)]
            filled = [cell for cell in first if not cells.is_missing(cell)]
            if name and 2 * sum(map(cells.is_number, filled)) >= len(filled):
                numeric.append(name)
        return numeric

    def pieces(self, sources: Mapping[Quantity, Source]) -> Iterator[Piece]:
        """The rows, a bounded number at a time. There is at least one."""
        if self._captured is not None:
            yield {q.column: self._captured[source.title] for q, source in sources.items()}
            return
        unseen = set(sources)
        rows = 0
        for by_index in self._rows(sources):
            piece = {}
            for quantity, source in sources.items():
                values = written = by_index[source.at]
                if quantity is not TIME and source.unit:
                    values = source.unit.convert(written)
                if quantity in unseen and not np.isnan(values).all():
                    unseen.remove(quantity)
                    _require_possible(quantity, sources, written, values)
                piece[quantity.column] = values
                rows += len(values)
            yield piece
        if not rows:
            raise BadHeader("there are no rows of numbers below the header")

    def _rows(self, sources: Mapping[Quantity, Source]) -> Iterator[dict[int, Floats]]:
        layout = self._layout
        used = [source.at for source in sources.values()]
        first_cells = (row[at] for row in layout.first_rows for at in used if at < len(row))
        decimal = cells.decimal_mark(first_cells, layout.separator)
        readers: dict[int, CellReader] = {}
        words: dict[int, Mapping[str, int]] = {}
        for quantity, source in sources.items():
            if isinstance(quantity, Choice):
                words[source.at] = quantity.meanings
                readers[source.at] = partial(
                    cells.choices, meanings=quantity.meanings, hint=quantity.hint
                )
            elif quantity is TIME:
                readers[source.at] = Times(source, decimal)
            else:
                readers[source.at] = partial(cells.numbers, decimal=decimal)
        end = self._stream.seek(0, os.SEEK_END)
        self._stream.seek(max(layout.start, end - HEAD_BYTES))
        if cut := cut_line_bytes(self._stream.read(), layout, words.get(len(self.header) - 1, {})):
            print(f"{self.path}: the last line is cut short, and is left out", file=sys.stderr)
        return read_rows(self._stream, end - cut, layout, decimal, readers, list(words))


def _require_possible(
    quantity: Quantity, sources: Mapping[Quantity, Source], written: Floats, values: Floats
) -> None:
    """A wild value is a glitch or a fire. A column that starts and stays wild is something else."""
    written, values = written[~np.isnan(values)], values[~np.isnan(values)]
    low, high = quantity.possible
    impossible = (values < low) | (values > high)
    if not (impossible[0] and impossible.mean() > 0.5):
        return
    source = sources[quantity]
    like_counts = source.unit is AS_IT_IS and written[0] > 0 and (written % 1 == 0).all()
    advice = how_to_say(quantity, source.title)
    if quantity is SMOKE and CO in sources:
        advice += " " + as_counts(CO, sources[CO].title)
    raise BadHeader(
        f"{source.title} starts at {written[0]:g}, which is impossible as {quantity.column}, and "
        f"stays so{' (these look like ADC counts)' if like_counts else ''}: {advice}"
    )


@contextmanager
def open_log(path: str | PathLike[str], names: Names) -> Iterator[LogFile]:
    """Within this block, whatever is wrong with the file is an InputError that names it."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"a log's path is text or a Path, not {type(path).__name__}")
    if "\0" in os.fspath(path):
        raise InputError(f"{os.fspath(path)!r} is no path")
    try:
        with ExitStack() as stack:
            stream: BinaryIO = stack.enter_context(Path(path).open("rb"))
            if not stream.seekable():
                stream = _copied(stream, stack.enter_context(tempfile.TemporaryFile()))
            if stream.seek(0, os.SEEK_END) >= MAX_BYTES:
                raise BadHeader(f"a log must be under {MAX_BYTES >> 30} GiB; split it")
            stream.seek(0)
            yield LogFile(Path(path), stream, names)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except BadHeader as error:
        raise InputError(f"{path}: {error}") from None
    except BadLine as error:
        raise InputError(f"{path}, {error}") from None


def _copied(pipe: BinaryIO, copy: io.BufferedRandom) -> BinaryIO:
    """A pipe's text, up to the limit, in a file whose end can be read first."""
    blocks = iter(partial(pipe.read, HEAD_BYTES), b"")
    copy.writelines(itertools.islice(blocks, MAX_BYTES // HEAD_BYTES + 1))
    return cast(BinaryIO, copy)


def joined(pieces: Sequence[Piece]) -> Piece:
    """The whole of each column."""
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


class Columns(NamedTuple):
    """Equally long columns. NaN is an empty cell. `time_s` never runs backwards."""

    name: str
    time_s: Floats | None
    values: Piece


def read_columns(
    path: Path,
    wanted: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    optional: Sequence[str] = (),
) -> Columns:
    """The `wanted` columns and those of `optional` that are there, as written, and the time if any.

    With no `wanted`, every column of numbers, under its name in the file. Names match in any case
    or padding; `columns` maps ours to the file's.
    """
    required = [Quantity(name) for name in wanted or () if name != TIME.column]
    others = [Quantity(name) for name in optional if name not in (wanted or ())]
    names = Names([*required, *others, TIME], columns)
    with open_log(path, names) as file:
        sources = file.locate(required, [*others, TIME])
        if wanted is None:
            taken = {source.title for source in sources.values()}
            numeric = [Quantity(name) for name in file.numeric_columns() if name not in taken]
            sources |= file.locate(numeric, [])
        values = joined(list(file.pieces(sources)))
    return Columns(Path(path).stem, values.pop(TIME.column, None), values)
