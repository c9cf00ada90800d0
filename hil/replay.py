"""Logs as the air around simulated sensors."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets.sources import find_log as find_log
from firebayes.trainer.logs.log import AnyLog
from firebayes.trainer.spec.units import CO, HUMIDITY, SMOKE, TEMPERATURE

Floats = NDArray[np.float64]


class Air(NamedTuple):
    """In the order of the columns that the simulation takes."""

    temperature_c: float = 22.0
    humidity_pct: float = 45.0
    smoke_pct_m: float = 0.0
    co_ppm: float = 0.0

    def changed(self, **values: float) -> Self:
        """As `_replace`, with errors for a user."""
        for name, value in values.items():
            if name not in self._fields:
                raise InputError(f"the air has no {name}; it has {', '.join(self._fields)}")
            if not math.isfinite(value):
                raise InputError(f"the air cannot have {name}={value}")
        return self._replace(**values)


def without_gaps(values: Floats | None) -> Floats | None:
    """A gap holds the value before it, or else the first one. None if there is no value at all."""
    if values is None or not len(known := np.flatnonzero(~np.isnan(values))):
        return None
    return values[known][np.searchsorted(known, np.arange(len(values)), side="right").clip(1) - 1]


def air_rows(log: AnyLog) -> Floats:
    """A row of Air per row of the log, with impossible values clamped. A raw log has no gases."""
    rows = np.tile(Air(), (len(log), 1))
    columns = log.columns()
    for index, channel in enumerate((TEMPERATURE, HUMIDITY, SMOKE, CO)):
        if (values := without_gaps(columns.get(channel.column))) is not None:
            low = channel.low if channel is TEMPERATURE else 0
            rows[:, index] = values.clip(low / channel.scale, channel.high / channel.scale)
    return rows


def air_from(present: Air, log: AnyLog) -> tuple[Floats, Floats]:
    """The log's seconds from 0, and its rows of Air with the weather shifted to start at `present`.

    Without the shift, the step to the log's first temperature could pass for a fire.
    """
    rows = air_rows(log)
    rows[:, :2] += present[:2] - rows[0, :2]
    rows[:, 1] = rows[:, 1].clip(0, 100)
    return log.time_s - log.time_s[0], rows


def clean_air_before(log: AnyLog) -> Air:
    """No smoke or CO, in the weather that the log starts with."""
    return Air(*air_rows(log)[0, :2].tolist())
