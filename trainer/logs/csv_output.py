"""The one form in which logs and answers are written as CSV."""

from typing import TextIO

import numpy as np
import pandas as pd

from firebayes.trainer.logs.log import Floats

_DIGITS = 15
_FORMAT = f"%.{_DIGITS}g"


def _are_whole(time_s: Floats) -> bool:
    """Whole seconds are the usual case, and integers are printed twice as fast."""
    return bool(((time_s % 1 == 0) & (np.abs(time_s) < 10**_DIGITS)).all())


def time_cells(time_s: Floats) -> list[str]:
    """Times as `write_csv` spells them."""
    if _are_whole(time_s):
        return list(map(str, time_s.astype(np.int64).tolist()))
    return [_FORMAT % time for time in time_s.tolist()]


def write_csv(frame: pd.DataFrame, to: TextIO) -> None:
    """A header, then a line per row. NaN becomes an empty cell."""
    if "time_s" in frame and _are_whole(frame["time_s"].to_numpy(np.float64)):
        frame = frame.astype({"time_s": int})
    frame.to_csv(to, index=False, float_format=_FORMAT, lineterminator="\n")
