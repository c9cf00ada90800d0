"""Logs as the air around the emulated sensors."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets import scenarios
from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec.units import CO, HUMIDITY, SMOKE, TEMPERATURE


class Air(NamedTuple):
    """In the order of the columns that renode/models/Air.cs plays."""

    temperature_c: float = 22.0
    humidity_pct: float = 45.0
    smoke_pct_m: float = 0.0
    co_ppm: float = 0.0


def find_log(source: Log | Path | str, columns: Mapping[str, str] | None = None) -> Log:
    """A log file, a simulated scenario such as "flaming", or a NIST log such as "SDC41_B"."""
    if isinstance(source, Log):
        return source
    name = str(source)
    if not Path(source).exists():
        if name in scenarios.SCENARIOS:
            return scenarios.simulate(name, seed=scenarios.EVALUATION_SEED)
        if re.fullmatch(r"SDC\d\d_[A-E]", name):
            from firebayes.trainer.datasets import nist

            return nist.recording(name).log
        if re.fullmatch(r"[\w-]+", name):
            known = ", ".join(scenarios.SCENARIOS)
            raise InputError(f"{name} is neither a file nor one of the scenarios {known}")
    from firebayes.trainer.logs.logfile import read_log

    return read_log(Path(source), columns)


def air_rows(log: Log) -> NDArray[np.float64]:
    """A row of Air per row of the log. Gaps hold the last value; impossible values are clamped."""
    rows = np.tile(Air(), (len(log), 1))
    for index, channel in enumerate((TEMPERATURE, HUMIDITY, SMOKE, CO)):
        values = getattr(log, channel.column)
        known = np.flatnonzero(~np.isnan(values if values is not None else np.nan))
        if len(known):
            latest = np.searchsorted(known, np.arange(len(log)), side="right").clip(1) - 1
            low = channel.low if channel is TEMPERATURE else 0
            limits = low / channel.scale, channel.high / channel.scale
            rows[:, index] = values[known][latest].clip(*limits)
    return rows


def clean_air_before(log: Log) -> Air:
    """No smoke or CO, in the weather that the log starts with."""
    return Air(*air_rows(log)[0, :2])
