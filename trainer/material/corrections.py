"""The paper's five baseline corrections (Andrew et al., Sensors 2016, equations 1 to 5)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.learning.estimator import (
    checked_rows,
    rows_to_answer,
)
from firebayes.trainer.material.fixed import BASELINE_ROWS, CORRECTIONS, POLE_MARGIN

Floats = NDArray[np.float64]


def floors_of(readings: Floats) -> Floats:
    """Per channel, half the lowest positive reading, or 1 if there is none."""
    lowest = np.where(readings > 0, readings, np.inf).min(axis=0)
    return np.where(np.isfinite(lowest), lowest / 2, 1.0)


def with_baselines(recording: ArrayLike) -> Floats:
    """Each row of one recording, followed by its first row and by the mean of its first rows.

    The mean covers only rows up to the present one, as it must on a device.
    """
    values = checked_rows(BaseEstimator(), recording, ensure_all_finite=False)
    seen = np.minimum(np.arange(len(values)), BASELINE_ROWS - 1)
    mean = values[:BASELINE_ROWS].cumsum(axis=0)[seen] / (seen[:, None] + 1)
    return np.hstack([values, np.broadcast_to(values[:1], values.shape), mean])


class BaselineCorrection(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """One of the corrections of a row of readings v, with sums over its channels.

        RLSSV  log(v) / log(sum(v^2))      RV   v / first
        RLV    log(v) / v                  FVC  (mean - v) / mean
        RSSV   v / sqrt(sum(v^2))

    With `own_baselines`, rows come from `with_baselines`. Without, both baselines are the mean
    of the training rows. A reading counts as at least half of its channel's lowest positive
    training reading, so zero and negative readings have a result, and so has RLSSV's pole.
    """

    def __init__(self, kind: str = "RSSV", own_baselines: bool = False) -> None:
        self.kind = kind
        self.own_baselines = own_baselines

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.kind not in CORRECTIONS:
            raise InputError(f"kind must be one of {', '.join(CORRECTIONS)}, not {self.kind!r}")
        rows = checked_rows(self, X)
        if self.own_baselines and rows.shape[1] % 3:
            raise InputError("with own_baselines, the rows must come from with_baselines")
        readings = np.hsplit(rows, 3)[0] if self.own_baselines else rows
        self.floors_ = floors_of(readings)
        self.mean_ = readings.mean(axis=0)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        rows = rows_to_answer(self, X)
        parts = np.hsplit(rows, 3) if self.own_baselines else [rows, self.mean_, self.mean_]
        values, first, mean = (np.maximum(part, self.floors_) for part in parts)
        squares = (values**2).sum(axis=1, keepdims=True)
        match self.kind:
            case "RLSSV":
                total = np.log2(squares)
                result = np.log2(values) / np.where(abs(total) < POLE_MARGIN, POLE_MARGIN, total)
            case "RLV":
                result = np.log10(values) / values
            case "RSSV":
                result = values / np.sqrt(squares)
            case "RV":
                result = values / first
            case _:
                result = (mean - values) / mean
        return np.asarray(result)
