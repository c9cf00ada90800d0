"""The one form in which logs and answers are written as CSV."""

from typing import TextIO

import pandas as pd

from firebayes.trainer.logs.quantities import TIME

_DIGITS = 15


def write_csv(frame: pd.DataFrame, to: TextIO) -> None:
    """A header, then a line per row. NaN becomes an empty cell."""
    # Whole seconds are the usual case, and pandas prints integers twice as fast.
    time = TIME.column
    if time in frame and ((frame[time] % 1 == 0) & (frame[time].abs() < 10**_DIGITS)).all():
        frame = frame.astype({time: int})
    frame.to_csv(to, index=False, float_format=f"%.{_DIGITS}g", lineterminator="\n")
