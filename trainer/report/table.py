"""A table of results, and how a terminal shows it."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

_NOTE_WIDTH = 100
_UNBOUNDED = 1000


@dataclass(frozen=True)
class Table:
    """Cells are plain text. The first `text_columns` align left, and the others right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1


def number(value: float | None, digits: int = 0) -> str:
    """A cell for a figure that may not exist."""
    return "-" if value is None else f"{value:z.{digits}f}"


def print_lines(lines: Iterable[str]) -> None:
    """Print wrapped lines to standard output, as one paragraph."""
    print(*map(_wrapped, lines), sep="\n", end="\n\n")


def print_paragraphs(paragraphs: Iterable[str]) -> None:
    """Print wrapped text to standard output."""
    for paragraph in paragraphs:
        print(_wrapped(paragraph), end="\n\n")


def print_tables(tables: Iterable[Table]) -> None:
    """Print to standard output. No cell is ever cut short, even in a narrow terminal."""
    console = Console(width=_UNBOUNDED, markup=False, emoji=False, highlight=False)
    for table in tables:
        grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for index, name in enumerate(table.header):
            grid.add_column(name, justify="left" if index < table.text_columns else "right")
        for row in table.rows:
            grid.add_row(*row)
        console.print(table.title, style="bold")
        console.print(grid)
        if table.note:
            console.print(_wrapped(table.note), style="dim")
        console.print()


def _wrapped(text: str) -> str:
    return textwrap.fill(text, min(shutil.get_terminal_size().columns, _NOTE_WIDTH))
