"""One recording as different sensors would report it. Labels stay the same."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec.units import CO, HEATER_CYCLE_S, SMOKE, TEMPERATURE, UNLABELLED, Channel

DHT11_LAG_S = 10
DHT11_RANGE_C = (0, 50)
MQ7_FLOOR_PPM = 20
NOISE = (0.1, 0.1, 0.5)
"""One sigma of simulated temperature, smoke and CO in clean air."""


def to_resolution(log: Log) -> Log:
    """Readings rounded to the last digit that a log file holds."""

    def rounded(channel: Channel) -> NDArray[np.float64]:
        values: NDArray[np.float64] = getattr(log, channel.column)
        return values.round(round(math.log10(channel.scale)))

    return replace(
        log, temperature_c=rounded(TEMPERATURE), smoke_pct_m=rounded(SMOKE), co_ppm=rounded(CO)
    )


def board_view(log: Log, heater_phase_s: float = 0) -> Log:
    """As a DHT11 and an MQ-7 would report `log`.

    Temperature lags, in whole degrees of a limited range. CO is read in the first row, then
    `heater_phase_s` later and once in every heater cycle, and held in between.
    """
    elapsed_s = log.time_s - log.time_s[:1]
    lagged = (
        pd.Series(log.temperature_c)
        .ewm(
            halflife=pd.Timedelta(seconds=DHT11_LAG_S * math.log(2)),  # type: ignore[arg-type]
            times=(elapsed_s * 1e9).astype("datetime64[ns]"),
            adjust=False,
        )
        .mean()
        .where(~np.isnan(log.temperature_c))
    )
    cycle = (elapsed_s - heater_phase_s) // HEATER_CYCLE_S
    co_ppm = np.asarray(pd.Series(log.co_ppm).ffill(), np.float64)
    return replace(
        log,
        temperature_c=lagged.to_numpy().round().clip(*DHT11_RANGE_C),
        co_ppm=co_ppm[np.searchsorted(cycle, cycle)],
    )


def with_mq_gain(log: Log, gain: float) -> Log:
    """Both gas sensors read `gain` times too high."""
    return replace(log, smoke_pct_m=log.smoke_pct_m * gain, co_ppm=log.co_ppm * gain)


def with_co_floor(log: Log) -> Log:
    """CO below the MQ-7's stated range reads as clean air."""
    return replace(log, co_ppm=np.where(log.co_ppm < MQ7_FLOOR_PPM, 0.0, log.co_ppm))


def with_dead_sensor(log: Log, channel: Channel) -> Log:
    """One sensor never gives a reading."""
    dead = {channel.column: np.full(len(log), np.nan)}
    return replace(log, **dead)  # type: ignore[arg-type]


def with_clean_air_first(log: Log, duration_s: float = 3600, seed: int = 0) -> Log:
    """Unlabelled rows of simulated clean air go in front. The other rows keep their times."""
    steps_s = np.diff(np.unique(log.time_s))
    step_s = max(1.0, float(np.median(steps_s))) if len(steps_s) else 1.0
    rows = int(duration_s / step_s)
    temperature, smoke, co = np.random.default_rng(seed).normal(0, NOISE, (rows, len(NOISE))).T
    ambient_c = pd.Series(log.temperature_c).bfill().iloc[0]
    return Log(
        log.name,
        np.r_[log.time_s[0] + step_s * np.arange(-rows, 0), log.time_s],
        np.r_[ambient_c + temperature, log.temperature_c],
        np.r_[smoke, log.smoke_pct_m],
        np.r_[co, log.co_ppm],
        np.r_[np.full(rows, UNLABELLED, np.int8), log.label],
    )
