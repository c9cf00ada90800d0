"""Writing a board's readings to a file, so that no finished row can be lost."""

import csv
import io
import itertools
import os
from collections.abc import Iterable
from pathlib import Path

from firebayes.hil.monitor.status import Status, plain_number
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.logs.capture import COLUMNS


class Recorder:
    """A labelled log, or with `material` the channels of a material model.

    The file is not touched before there is a row for it.
    """

    def __init__(self, path: Path, overwrite: bool, material: bool = False) -> None:
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists; choose another name, or replace it with --force")
        self.path = path
        self.rows = 0
        self._first_mode = "wb" if overwrite else "xb"
        self.material = material
        self._columns: list[str] = []

    def write(self, status: Status, label: str) -> None:
        """Append one row, and see it onto the disk."""
        header = []
        if not self.rows:
            if self.material and status.word("ch") and len(status.row) == len(COLUMNS):
                return  # The board has yet to tell the channels' names.
            self._columns = self._choose_columns(status)
            header = [self._columns]
        cells: dict[str, float | str | None] = {
            name: plain_number(value) for name, value in status.row.items()
        }
        # While they warm up the gas sensors say nothing, so those rows must teach nothing.
        cells.setdefault("label", "" if status.word("state") == "warmup" else label)
        self._append([*header, [cells.get(name) for name in self._columns]])
        self.rows += 1

    def _choose_columns(self, status: Status) -> list[str]:
        if not self.material:
            return [*COLUMNS, "label"]
        if channels := [name for name in status.row if name not in COLUMNS]:
            return [COLUMNS[0], *channels]
        raise InputError(
            "the board reports no material channels; "
            "name them under [material.channels] in firebayes.toml, and flash it again"
        )

    def _append(self, rows: Iterable[Iterable[object]]) -> None:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab" if self.rows else self._first_mode) as file:
                file.write(text.getvalue().encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from error


def next_recording(folder: Path, material: str) -> Path:
    """The first free name in the material's own folder, as `material train` reads them."""
    if not material.strip() or material.startswith(".") or Path(material).name != material:
        raise InputError(f"--material {material!r} cannot be the name of a folder")
    names = (folder / material / f"{number:03}.csv" for number in itertools.count(1))
    return next(name for name in names if not name.exists())
