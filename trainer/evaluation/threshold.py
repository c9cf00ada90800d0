"""The baseline: fixed thresholds, set just outside the simulated nuisances."""

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec.units import ALARMS

RISE_C = 3.1
RISE_WITHIN_S = 120
SMOKE_PCT_M = 1.8
FIRE_HELD_S = 12
CO_PPM = 30
CO_HELD_S = 160


def threshold_alarm(log: Log) -> NDArray[np.int64]:
    """The index in ALARMS for each row."""
    earlier_c = log.temperature_c[np.searchsorted(log.time_s, log.time_s - RISE_WITHIN_S)]
    heat = (log.temperature_c - earlier_c).round(6) >= RISE_C
    fire = _held_s(log, heat | (log.smoke_pct_m >= SMOKE_PCT_M)) >= FIRE_HELD_S
    co_ppm = np.zeros(len(log)) if log.co_ppm is None else log.co_ppm
    co = _held_s(log, co_ppm >= CO_PPM) >= CO_HELD_S
    return np.select([fire, co], [ALARMS.index("fire"), ALARMS.index("co")], ALARMS.index("none"))


def _held_s(log: Log, condition: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The time since the last row in which `condition` was false."""
    return log.time_s - np.maximum.accumulate(np.where(condition, log.time_s[:1], log.time_s))
