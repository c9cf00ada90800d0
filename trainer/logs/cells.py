"""Turning a column of cells into numbers, times or choices."""

import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from firebayes.trainer.logs.layout import plain_name

Floats = NDArray[np.float64]

NO_VALUE = ("", "-", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None")
LARGEST = 1e30
DAY_S = 86400
_SHORTEST_USUAL_STEP_S = 0.0009
"""A minute, counted in days, is less than this; no fire sensor is read so often."""

_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}([., '\u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?)", re.I)
_CLOCK = re.compile(r"(\d{1,9}):([0-5]\d):([0-5]\d(?:[.,]\d+)?) ?([ap]m)?", re.I)
_ISO_START = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ]")
_TIME_FORMS = "write seconds, H:MM:SS or ISO timestamps (2027-01-31 23:59:58), one form throughout"


class BadCell(Exception):
    """The cell in `row`, counted from the first below the header, cannot be read."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that these cells use. `1,234` proves nothing, except between semicolons."""
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    if any("," in cell and not _ONE_GROUP.fullmatch(cell) for cell in numbers):
        return ","
    text = "".join(numbers)
    return "," if separator == ";" and "," in text and "." not in text else "."


def is_number(cell: str) -> bool:
    """True if `cell` holds a number in any spelling that `numbers` knows."""
    cell = cell.replace("\u2212", "-")
    return bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))


def numbers(cells: "pd.Series[str]", decimal: str) -> Floats:
    """NaN stands for an empty cell. pandas has read most columns already; the rest are odd."""
    values: Floats
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(np.float64)
    else:
        values = _each_distinct(cells, lambda cell: _number(cell, decimal))
    return values.clip(-LARGEST, LARGEST)


def choices(cells: "pd.Series[str]", meanings: Mapping[str, int], hint: str) -> Floats:
    """Each cell's number in `meanings`, whose keys are plain names. NaN for an empty cell."""

    def choose(cell: str) -> float:
        if (word := plain_name(cell)) in meanings:
            return meanings[word]
        if cell in NO_VALUE:
            return np.nan
        raise ValueError(f"is unknown; write {hint}")

    return _each_distinct(cells, choose)


class Times:
    """Reads a time column piece by piece, in the form of its first cell.

    Seconds and H:MM:SS keep their value; timestamps count from the first.
    """

    def __init__(self, decimal: str) -> None:
        self._decimal = decimal
        self._read: Callable[[pd.Series[str]], Floats] | None = None
        self._origin: pd.Timestamp | None = None
        self._last = np.empty(0)
        self._days = 0

    def __call__(self, cells: "pd.Series[str]") -> Floats:
        if self._read is None:
            first = str(cells.iloc[0]).strip()
            self._read = self._seconds
            if _CLOCK.fullmatch(first):
                self._read = self._clock
            elif _ISO_START.match(first):
                self._read = self._timestamps
        seconds = self._read(cells)
        for at in np.flatnonzero(~(np.abs(seconds) < LARGEST))[:1]:
            cell = cells.iloc[at]
            cause = "is empty" if pd.isna(cell) else f"{_quoted(cell)} is no time; {_TIME_FORMS}"
            raise BadCell(cells.index[at], cause)
        for at in np.flatnonzero(self._steps(seconds) < 0)[:1]:
            raise BadCell(
                cells.index[at],
                f"runs backwards, to {_quoted(cells.iloc[at])}; sort the rows, or split the file",
            )
        self._last = seconds[-1:]
        return seconds

    def _steps(self, seconds: Floats) -> Floats:
        return np.diff(seconds, prepend=self._last if len(self._last) else seconds[:1])

    def _seconds(self, cells: "pd.Series[str]") -> Floats:
        try:
            seconds = numbers(cells, self._decimal)
        except BadCell as error:
            if is_number(cell := str(cells[error.row]).strip()):
                raise
            raise BadCell(error.row, f"{_quoted(cell)} is no time; {_TIME_FORMS}") from None
        steps = np.diff(seconds)
        steps = steps[steps > 0]
        if not len(self._last) and len(steps) > 1 and np.median(steps) < _SHORTEST_USUAL_STEP_S:
            raise BadCell(cells.index[0], f"seems to count a spreadsheet's days; {_TIME_FORMS}")
        return seconds

    def _clock(self, cells: "pd.Series[str]") -> Floats:
        seconds: Floats = _each_distinct(cells, _clock_seconds) + DAY_S * self._days
        # A wall clock passes midnight: it falls back by a day, less a step of at most an hour.
        steps = self._steps(seconds)
        midnights = np.cumsum((steps > -DAY_S) & (steps <= 3600 - DAY_S))
        self._days += int(midnights[-1])
        seconds += DAY_S * midnights
        return seconds

    def _timestamps(self, cells: "pd.Series[str]") -> Floats:
        text = cells.astype(str).str.strip().str.replace(",", ".")
        stamps = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
        if self._origin is None:
            self._origin = stamps.iloc[0]
        return np.asarray((stamps - self._origin).dt.total_seconds(), np.float64)


def _each_distinct(cells: "pd.Series[str]", read: Callable[[str], float]) -> Floats:
    """`read` runs once for each distinct cell, and raises ValueError with a cause."""
    codes, distinct = pd.factorize(cells)
    values = np.full(len(distinct) + 1, np.nan)  # an empty cell has the code -1
    for code, cell in enumerate(distinct.tolist()):
        try:
            values[code] = read(str(cell).strip())
        except ValueError as error:
            row = cells.index[int(np.argmax(codes == code))]
            raise BadCell(row, f"{_quoted(cell)} {error}") from None
    return values[codes]


def _number(cell: str, decimal: str) -> float:
    if cell in NO_VALUE:
        return np.nan
    cell = cell.replace("\u2212", "-")
    one_group = _ONE_GROUP.fullmatch(cell)
    if one_group and one_group[1] != decimal:
        raise ValueError("can be read in two ways; save numbers without thousands separators")
    if not _NUMBER.fullmatch(cell):
        if not (grouped := _GROUPED.fullmatch(cell)):
            raise ValueError("is not a number; leave the cell empty for a missing reading")
        cell = cell.replace(grouped[1], "")
    return float(cell.replace(",", "."))


def _clock_seconds(cell: str) -> float:
    if not (found := _CLOCK.fullmatch(cell)):
        return np.nan
    hours = int(found[1])
    if found[4]:
        hours = hours % 12 + 12 * (found[4].lower() == "pm")
    return 3600 * hours + 60 * int(found[2]) + float(found[3].replace(",", "."))


def _quoted(cell: object) -> str:
    return repr(f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()[:40])
