"""One recording in memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.spec.units import INPUTS, MAX_GAP_TICKS, MISSING, TICK_S


@dataclass(frozen=True, eq=False)
class Log:
    """Equally long columns in physical units. NaN is a missing reading.

    `time_s` never runs backwards. `label` indexes CLASSES, or is UNLABELLED.
    """

    name: str
    time_s: NDArray[np.float64]
    temperature_c: NDArray[np.float64]
    smoke_pct_m: NDArray[np.float64]
    co_ppm: NDArray[np.float64]
    label: NDArray[np.int8]
    humidity_pct: NDArray[np.float64] | None = None

    def __len__(self) -> int:
        return len(self.time_s)

    def readings(self) -> NDArray[np.int16]:
        """Temperature, smoke and CO per row, in the detector's saturating integer units."""
        readings = np.empty((len(self), len(INPUTS)), np.int16)
        for index, channel in enumerate(INPUTS):
            values = np.clip(
                getattr(self, channel.column),
                channel.low / channel.scale,
                channel.high / channel.scale,
            )
            readings[:, index] = np.nan_to_num(np.rint(values * channel.scale), nan=MISSING)
        return readings

    def ticks(self) -> NDArray[np.int64]:
        """Detector steps from the row before to each row: 1 at first, 0 within one step."""
        nearest_tick = np.ceil((self.time_s - self.time_s[:1]) / TICK_S - 0.5).astype(np.int64)
        return np.minimum(np.diff(nearest_tick, prepend=-1), MAX_GAP_TICKS)
