"""Logs on disk. docs/formats.md says what is accepted."""

import io
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from firebayes.trainer.base.files import write_whole
from firebayes.trainer.logs.csv_output import write_csv
from firebayes.trainer.logs.layout import plain_name
from firebayes.trainer.logs.log import AnyLog, Log
from firebayes.trainer.logs.reader import TIME, Choice, read_columns
from firebayes.trainer.spec.sensor_settings import SensorSettings
from firebayes.trainer.spec.units import CLASSES, HUMIDITY, INPUTS, UNLABELLED

_SPELLINGS = {
    "NF": ("no fire", "nofire", "non fire", "none", "normal", "clean", "clean air"),
    "SF": ("smoldering", "smouldering", "smoldering fire", "smouldering fire", "smolder"),
    "OF": ("open flame", "open fire", "open flame fire", "flame", "flaming", "flaming fire"),
}
_LABEL = Choice(
    "label",
    {
        plain_name(spelling): index
        for index, name in enumerate(CLASSES)
        for spelling in (name, *_SPELLINGS[name])
    },
    hint="NF (no fire), SF (smoldering) or OF (open flame), or leave it empty",
)


def read_log(
    path: str | PathLike[str],
    columns: Mapping[str, str] | None = None,
    settings: SensorSettings | None = None,
    raw: bool = False,
) -> AnyLog:
    """Read a CSV log or a capture of the board's serial output.

    `columns` maps our column names to the file's, as in {"co_ppm": "MQ7"}.
    """
    wanted = [TIME, *(channel.column for channel in INPUTS)]
    table = read_columns(Path(path), wanted, columns, [HUMIDITY.column, _LABEL.column], _LABEL)
    assert table.time_s is not None
    label = table.values.pop(_LABEL.column, np.full(len(table.time_s), np.nan))
    label = np.nan_to_num(label, nan=UNLABELLED)
    return Log(table.name, table.time_s, label=label.astype(np.int8), **table.values)


def write_log(log: AnyLog, path: str | PathLike[str]) -> None:
    """Write a clean CSV log, in one step."""
    frame = pd.DataFrame(log.columns())
    if (log.label != UNLABELLED).any():
        frame[_LABEL.column] = pd.Categorical.from_codes(log.label, pd.Index(CLASSES))
    text = io.StringIO()
    write_csv(frame, text)
    write_whole(Path(path), text.getvalue())
