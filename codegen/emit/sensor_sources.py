"""From the sensors' settings to the constants and curves of the device. No pin comes into them."""

import struct
from collections.abc import Iterable

from firebayes.codegen.emit.render import render
from firebayes.trainer.reference import device as twin
from firebayes.trainer.reference import sensors
from firebayes.trainer.spec import curves, device, wire
from firebayes.trainer.spec.sensor_settings import SensorSettings
from firebayes.trainer.spec.units import HUMIDITY, MAX_CHANNELS, TEMPERATURE

_ENUMS = {
    "LINE": device.Line,
    "WIRING": sensors.Wiring,
    "EVENT": device.Event,
    "STATE": device.State,
    "OUTCOME": device.Outcome,
    "CO_SCALE": device.CoScale,
}


def sensor_sources(settings: SensorSettings) -> dict[str, str]:
    """File name to text, for what fb_device needs beside the model."""
    both = [curves.make_curve(settings.mq2), curves.make_curve(settings.mq7)]
    constants = {name: v for name, v in vars(device).items() if name.endswith(("_TICKS", "_SHIFT"))}
    constants |= _sensor_constants() | {
        "CEILING": settings.dht11.ceiling_c * TEMPERATURE.scale,
        "HAS_CO": int(settings.mq7.heater == "cycled"),
        "FAULT_KINDS": len(device.Fault),
        "LEAST_CO_METER": device.CO_METER_PPM[0],
        "MOST_CO_METER": device.CO_METER_PPM[1],
        "CURVES_CRC": wire.checksum(b"".join(map(_packed, both))),
        "LOG_MANTISSA_CRC": wire.checksum(_half_words(curves.LOG_MANTISSA)),
    }
    return {
        "fb_device_constants.h": render(
            "fb_device_constants.h", constants=constants, enums=_ENUMS, faults=device.Fault
        ),
        "fb_curves.c": render("fb_curves.c", curves=both, log_mantissa=curves.LOG_MANTISSA),
    }


def _sensor_constants() -> dict[str, int]:
    grids = {
        "GAS": curves.GAS_GRID,
        "TEMPERATURE": curves.TEMPERATURE_GRID,
        "HUMIDITY": curves.HUMIDITY_GRID,
        "MANTISSA": curves.MANTISSA_GRID,
    }
    return {
        f"{name}_{field.upper()}": value
        for name, grid in grids.items()
        for field, value in grid._asdict().items()
    } | {
        "OCTAVE": curves.OCTAVE,
        "MANTISSA_BITS": curves.MANTISSA_BITS,
        "OVERSAMPLING": curves.OVERSAMPLING,
        "FULL_SCALE": curves.FULL_SCALE,
        "CAL_MILLIVOLTS": curves.CAL_MILLIVOLTS,
        "CLIPPED_LEVEL": sensors.CLIPPED_LEVEL,
        "LEAST_VREF_LEVEL": sensors.VREF_LEVELS[0],
        "MOST_VREF_LEVEL": sensors.VREF_LEVELS[1],
        "LEAST_VREFINT_CAL": sensors.VREFINT_CALS[0],
        "MOST_VREFINT_CAL": sensors.VREFINT_CALS[1],
        "NOMINAL_VREFINT_CAL": sensors.NOMINAL_VREFINT_CAL,
        "COLDEST": TEMPERATURE.low,
        "HOTTEST": TEMPERATURE.high,
        "WETTEST": HUMIDITY.high,
        "USUAL_TEMPERATURE": twin.USUAL_WEATHER.temperature,
        "USUAL_HUMIDITY": twin.USUAL_WEATHER.humidity,
        "MAX_CHANNELS": MAX_CHANNELS,
    }


def _half_words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<h", value) for value in values)


def _packed(curve: curves.Curve) -> bytes:
    """The bytes of an fb_curve. Packing also proves that each value fits its field."""
    scalars = [value for value in curve if isinstance(value, int)]
    tables = curve.by_temperature + curve.by_humidity + curve.gas
    return struct.pack("<2i", *scalars[:2]) + _half_words([*scalars[2:], *tables, 0])
