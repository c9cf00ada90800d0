"""From settings to the firmware's constants, curves and linker script."""

import struct
import zlib
from collections.abc import Iterable
from enum import Enum
from importlib.metadata import version
from typing import TYPE_CHECKING
from urllib.parse import quote

from firebayes.codegen.emit.render import render
from firebayes.codegen.project.chips import (
    ADC_CHANNELS,
    CLOCK_HZ,
    PWM_CHANNELS,
    SERIAL_BY_TX,
    SERIAL_FUNCTION,
    pin_index,
)
from firebayes.codegen.project.settings import OWN_SENSORS, Settings
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.reference import device, sensors
from firebayes.trainer.spec import curves, wire
from firebayes.trainer.spec.units import ALARMS, CLASSES, HUMIDITY, MAX_CHANNELS, TEMPERATURE

if TYPE_CHECKING:
    from firebayes.trainer.material.model import MaterialModel

ROWS_PER_LINE = 8
CHANNEL_SCALE = 100
"""Material channels are reported in hundredths of their unit."""
_HEATER_LOW_VOLTS, _HEATER_HIGH_VOLTS = 1.4, 5.0
_SEND_BYTES = 512
"""Room for the longest reply, the longest live line and a calibration's result."""
_CHARS_PER_VALUE = len("-2147483648,")


def line_bytes(with_material: bool) -> int:
    """The size of the board's receive buffer. A command, with its line end, is shorter."""
    return 256 if with_material else 128


def settings_hash(settings: Settings) -> str:
    """Eight hexadecimal digits over the settings that decide readings and alarms."""
    text = settings.model_dump_json(include={"dht11", "mq2", "mq7"})
    return f"{zlib.crc32(text.encode()):08X}"


def board_sources(settings: Settings, material: "MaterialModel | None" = None) -> dict[str, str]:
    """File name to text: the board's constants, its sensor curves and its linker script."""
    channels = _channel_sources(settings, material)
    pins = [source.upper() for source in channels.values() if source not in OWN_SENSORS]
    channel_names = ",".join(quote(name, safe="") for name in channels)
    longest_class = max(len(quote(name, safe="")) for name in material.classes) if material else 0
    both = [curves.make_curve(settings.mq2), curves.make_curve(settings.mq7)]
    for_channels = len(channel_names) + _CHARS_PER_VALUE * len(channels) + 2 * longest_class
    numbers = {
        "SEND_BYTES": _SEND_BYTES + (for_channels + 64 if channels else 0),
        "LINE_BYTES": line_bytes(material is not None),
        "CHANNELS": len(channels),
        "CHANNEL_PINS": len(pins),
        "CURVES_CRC": wire.checksum(b"".join(map(_packed, both))),
        "LOG_MANTISSA_CRC": wire.checksum(_half_words(curves.LOG_MANTISSA)),
    }
    values = {
        "settings": settings,
        "chip": settings.chip,
        "version": version("firebayes"),
        "settings_hash": settings_hash(settings),
        "groups": {
            "The board": _board_constants(settings),
            "Buffers and checksums": numbers,
            "Sensors": _sensor_constants(),
            "The cycle": _cycle_constants(),
        },
        "enums": {
            "FAULT": sensors.Fault,
            "LINE": sensors.Line,
            "WIRING": sensors.Wiring,
            "EVENT": device.Event,
            "STATE": device.State,
            "OUTCOME": device.Outcome,
        },
        "names": {
            "class": CLASSES,
            "alarm": ALARMS,
            "fault": _wire_names(sensors.Fault),
            "state": _wire_names(device.State),
            "outcome": _wire_names(device.Outcome),
        },
        "own_sensors": OWN_SENSORS,
        "channel_names": channel_names,
        "channel_sources": [
            [*OWN_SENSORS, *map(str.lower, pins)].index(s) for s in channels.values()
        ],
        "channel_pins": [pin_index(pin) for pin in pins],
        "channel_adc": [ADC_CHANNELS[pin] for pin in pins],
        "curves": both,
        "log_mantissa": curves.LOG_MANTISSA,
    }
    names = ("fb_board.h", "fb_names.h", "fb_curves.c", "firmware.ld")
    return {name: render(name, **values) for name in names}


def _channel_sources(settings: Settings, material: "MaterialModel | None") -> dict[str, str]:
    """The source of each channel, in the model's order if there is a model."""
    if material is None:
        return settings.material.channels
    known = {name: name for name in OWN_SENSORS}
    known |= {name.casefold(): source for name, source in settings.material.channels.items()}
    if missing := [name for name in material.channels if name.casefold() not in known]:
        raise InputError(
            f"the material model reads {', '.join(missing)}: give each an ADC pin, or one of "
            f"{', '.join(OWN_SENSORS)}, under [material.channels] in firebayes.toml"
        )
    return {name: known[name.casefold()] for name in material.channels}


def _board_constants(settings: Settings) -> dict[str, int]:
    wiring = settings.wiring
    constants = {f"PIN_{job.upper()}": pin_index(pin) for job, pin in wiring.items()} | {
        "CLOCK_HZ": CLOCK_HZ,
        "BAUD": wire.BAUD,
        "USART": SERIAL_BY_TX[wiring["serial_tx"]].usart,
        "SERIAL_FUNCTION": SERIAL_FUNCTION,
        "MQ2_CHANNEL": ADC_CHANNELS[wiring["mq2"]],
        "MQ7_CHANNEL": ADC_CHANNELS[wiring["mq7"]],
        "CEILING": settings.dht11.ceiling_c * TEMPERATURE.scale,
        "HAS_CO": int("mq7_heater" in wiring),
    }
    if heater := PWM_CHANNELS.get(wiring.get("mq7_heater", "")):
        constants |= {f"HEATER_{name.upper()}": value for name, value in heater._asdict().items()}
        # A heater follows power, which goes with the square of the voltage.
        duty = (_HEATER_LOW_VOLTS / _HEATER_HIGH_VOLTS) ** 2
        constants["HEATER_LOW_PER_MILLE"] = round(1000 * duty)
    return constants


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
        "USUAL_TEMPERATURE": device.USUAL_WEATHER.temperature,
        "USUAL_HUMIDITY": device.USUAL_WEATHER.humidity,
        "MAX_CHANNELS": MAX_CHANNELS,
        "CHANNEL_SCALE": CHANNEL_SCALE,
    }


def _cycle_constants() -> dict[str, int]:
    named = {name: v for name, v in vars(device).items() if name.endswith(("_TICKS", "_SHIFT"))}
    return named | {"FAULT_KINDS": len(sensors.Fault), "ROWS_PER_LINE": ROWS_PER_LINE}


def _wire_names(members: Iterable[Enum]) -> list[str]:
    return [wire.name_of(member) for member in members]


def _half_words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<h", value) for value in values)


def _packed(curve: curves.Curve) -> bytes:
    """The bytes of an fb_curve. Packing also proves that each value fits its field."""
    scalars = [value for value in curve if isinstance(value, int)]
    tables = curve.by_temperature + curve.by_humidity + curve.gas
    return struct.pack("<2i", *scalars[:2]) + _half_words([*scalars[2:], *tables, 0])
