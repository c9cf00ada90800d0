"""The integer tables and limits that turn an MQ's ADC counts into smoke or CO.

All of it works on the logarithm of the sensor's resistance, in 1/OCTAVE of a doubling, so
that compensation and calibration are sums.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from firebayes.trainer.spec.mq import Mq2, Mq7
from firebayes.trainer.spec.units import CO, HUMIDITY, SMOKE, TEMPERATURE, Channel

OCTAVE = 1024
OVERSAMPLING = 16
"""ADC levels are means in sixteenths of a count."""
FULL_SCALE = 4095 * OVERSAMPLING
CAL_MILLIVOLTS = 3000
"""The supply at which ST measured VREFINT_CAL; levels are scaled to it."""

MANTISSA_BITS = 10
MANTISSA_STEP = 64
RAIL_SHARE = 0.93
"""An output this near the sensor's supply, which may be 5 % low, is saturated or shorted."""
CLEAN_OHMS = (4e3, 2e6)


class Grid(NamedTuple):
    """Evenly spaced knots of a table."""

    first: int
    step: int
    knots: int

    def points(self) -> range:
        return range(self.first, self.first + self.step * self.knots, self.step)


GAS_GRID = Grid(-2 * OCTAVE, OCTAVE // 8, 81)
TEMPERATURE_GRID = Grid(-100, 150, 5)
HUMIDITY_GRID = Grid(300, 50, 12)
MANTISSA_GRID = Grid(1 << MANTISSA_BITS, MANTISSA_STEP, (1 << MANTISSA_BITS) // MANTISSA_STEP + 1)


def log_of(value: float) -> int:
    return round(OCTAVE * math.log2(value))


LOG_MANTISSA = tuple(log_of(point / MANTISSA_GRID.first) for point in MANTISSA_GRID.points())


class Curve(NamedTuple):
    """One sensor's constants, in the order of the firmware's fb_curve."""

    supply_level: int
    rail_level: int
    log_load: int
    least_clean: int
    most_clean: int
    risen: int
    dirty: int
    steady: int
    settle: int
    by_temperature: tuple[int, ...]
    by_humidity: tuple[int, ...]
    gas: tuple[int, ...]


class _Judgement(NamedTuple):
    risen: float  # gas above which the top rail is saturation, not a short
    dirty: float  # gas above which a calibration is refused
    steady: float  # the largest ratio of resistances within a calibration
    settle: float  # the ratio by which a provisional baseline may move per reading
    headroom: float  # the least clean resistance over the load, so that a fire fits below the rail


_SMOKE = _Judgement(risen=1.0, dirty=0.5, steady=1.15, settle=1.01, headroom=0.5)
_CO = _Judgement(risen=15, dirty=5, steady=1.4, settle=1.4, headroom=4)


def _factors(known: dict[int, float], points: Iterable[int], channel: Channel) -> tuple[int, ...]:
    knots = [knot * channel.scale for knot in known]
    logs = [log_of(factor) for factor in known.values()]
    return tuple(round(float(np.interp(point, knots, logs))) for point in points)


def make_curve(sensor: Mq2 | Mq7) -> Curve:
    """The tables for `sensor` in its circuit."""
    channel, judgement = (SMOKE, _SMOKE) if isinstance(sensor, Mq2) else (CO, _CO)
    response = sensor.response
    supply_level = sensor.supply_volts * sensor.divider * 1000 / CAL_MILLIVOLTS * FULL_SCALE
    gas = (
        response.gain * (2 ** (response.exponent * fall / OCTAVE) - 1) for fall in GAS_GRID.points()
    )
    return Curve(
        supply_level=round(supply_level),
        rail_level=round(RAIL_SHARE * supply_level),
        log_load=log_of(sensor.effective_load_ohms),
        least_clean=log_of(max(CLEAN_OHMS[0], judgement.headroom * sensor.effective_load_ohms)),
        most_clean=log_of(CLEAN_OHMS[1]),
        risen=round(judgement.risen * channel.scale),
        dirty=round(judgement.dirty * channel.scale),
        steady=log_of(judgement.steady),
        settle=log_of(judgement.settle),
        by_temperature=_factors(response.by_temperature, TEMPERATURE_GRID.points(), TEMPERATURE),
        by_humidity=_factors(response.by_humidity, HUMIDITY_GRID.points(), HUMIDITY),
        gas=tuple(min(round(value * channel.scale), channel.high) for value in gas),
    )
