"""From a DHT11 frame and ADC levels to readings, as firmware/core/fb_sensors.c does it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from firebayes.trainer.spec.curves import (
    FULL_SCALE,
    GAS_GRID,
    HUMIDITY_GRID,
    LOG_MANTISSA,
    MANTISSA_BITS,
    MANTISSA_GRID,
    OCTAVE,
    OVERSAMPLING,
    TEMPERATURE_GRID,
    Curve,
    Grid,
)
from firebayes.trainer.spec.device import Fault, Line
from firebayes.trainer.spec.units import HUMIDITY, MISSING, TEMPERATURE

CLIPPED_LEVEL = FULL_SCALE - 8 * OVERSAMPLING
VREF_LEVELS = (1300 * OVERSAMPLING, 2100 * OVERSAMPLING)
"""VREFINT as read with any supply from 2.4 to 3.8 V. Outside that, the ADC is not working."""
VREFINT_CALS = (1600, 1750)
NOMINAL_VREFINT_CAL = 1671


class Wiring(IntEnum):
    """The state of an MQ's output. Times MQ2_OPEN or MQ7_OPEN, it is that sensor's fault."""

    SOUND = 0
    OPEN = 1
    SHORT = 2


class Weather(NamedTuple):
    temperature: int
    humidity: int


class Sample(NamedTuple):
    """One reading of an MQ. `value` is MISSING unless the wiring is sound."""

    log_ohms: int = 0
    value: int = MISSING
    wiring: Wiring = Wiring.SOUND


def decode_dht11(line: Line, frame: bytes) -> Weather | Fault:
    """The weather in a frame, or what is wrong with it."""
    if line != Line.FRAME:
        return Fault.DHT11_STUCK if line == Line.STUCK_LOW else Fault.DHT11_ABSENT
    if sum(frame[:4]) & 0xFF != frame[4]:
        return Fault.DHT11_CHECKSUM
    if not any(frame):
        return Fault.DHT11_ZEROS
    size = frame[2] * 10 + min(frame[3] & 0x7F, 9)
    return Weather(
        max(-size, TEMPERATURE.low) if frame[3] & 0x80 else min(size, TEMPERATURE.high),
        min(frame[0] * 10 + min(frame[1], 9), HUMIDITY.high),
    )


def scale_level(level: int, vref_level: int, vrefint_cal: int) -> int:
    """`level` as the ADC would give it at the supply of ST's calibration."""
    if not VREFINT_CALS[0] <= vrefint_cal <= VREFINT_CALS[1]:
        vrefint_cal = NOMINAL_VREFINT_CAL
    return level * vrefint_cal * OVERSAMPLING // vref_level


def _interpolate(table: Sequence[int], grid: Grid, at: int) -> int:
    offset = min(max(at - grid.first, 0), grid.step * (grid.knots - 1))
    index = min(offset // grid.step, grid.knots - 2)
    change = (table[index + 1] - table[index]) * (offset - index * grid.step)
    return table[index] + int(change / grid.step)  # C divides towards zero


def _log(value: int) -> int:
    octaves = value.bit_length() - 1
    mantissa = (value << MANTISSA_BITS) >> octaves
    return octaves * OCTAVE + _interpolate(LOG_MANTISSA, MANTISSA_GRID, mantissa)


@dataclass
class Gas:
    """One MQ. `clean` is its log resistance in clean air, or 0 while that is unknown."""

    curve: Curve
    clean: int = 0
    risen: bool = False
    shorted: bool = False

    def read(
        self, level: int, scaled: int, weather: Weather, calibrated: bool, sounding: bool
    ) -> Sample:
        """Convert one ADC level, given also as `scaled`."""
        curve = self.curve
        at_rail = level >= CLIPPED_LEVEL or scaled >= curve.rail_level
        scaled = curve.rail_level if at_rail else max(scaled, 1)
        log_ohms = (
            curve.log_load
            + _log(curve.supply_level - scaled)
            - _log(scaled)
            - _interpolate(curve.by_temperature, TEMPERATURE_GRID, weather.temperature)
            - _interpolate(curve.by_humidity, HUMIDITY_GRID, weather.humidity)
        )
        value = _interpolate(curve.gas, GAS_GRID, self.clean - log_ohms) if self.clean else 0
        self.shorted = at_rail and (self.shorted or not (self.risen or sounding))
        self.risen = not self.shorted and (at_rail or value >= curve.risen)
        if self.shorted:
            return Sample(wiring=Wiring.SHORT)
        if log_ohms > (self.clean - GAS_GRID.first if calibrated else curve.most_clean):
            return Sample(wiring=Wiring.OPEN)
        return Sample(log_ohms, value)

    def settle(self, sample: Sample) -> None:
        """Move a provisional baseline, only ever towards cleaner air."""
        if sample.value == MISSING:
            return
        if not self.clean:
            self.clean = sample.log_ohms
        elif sample.log_ohms > self.clean:
            self.clean += min(sample.log_ohms - self.clean, self.curve.settle)
