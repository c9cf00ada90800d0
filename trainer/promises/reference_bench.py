"""The promises on the reference device, with simulated sensors."""

from collections.abc import Iterator

import numpy as np

from firebayes.trainer.logs.log import Log
from firebayes.trainer.promises.promise import Promise, Start
from firebayes.trainer.promises.trial import AirRows, Fields
from firebayes.trainer.reference.jit import Record
from firebayes.trainer.simulation.air import Air
from firebayes.trainer.simulation.board import SimulatedBoard
from firebayes.trainer.simulation.parts import (
    RATED_SMOKE_PCT_M,
    Unit,
    find_unit,
    with_co_sensitivity,
)
from firebayes.trainer.spec import units
from firebayes.trainer.spec.device import CoScale, Event, Fault, Outcome, State
from firebayes.trainer.spec.model import Model
from firebayes.trainer.spec.rules import Rule
from firebayes.trainer.spec.sensor_settings import SensorSettings
from firebayes.trainer.spec.wire import ABSENT, name_of

_LONG_PRESS_S = 3
_AT_ONCE_S = 0.01
_CODES = ["alarm", "rule", "state", "outcome", "co_scale", "faults"]
_READINGS = {"temp": "temperature", "smoke": "smoke", "co": "co"}


def unit_for(promise: Promise, settings: SensorSettings) -> Unit:
    """The nominal unit is the one that the settings describe, so that it reads the air rightly."""
    unit = find_unit(promise.unit)
    if promise.unit != "nominal":
        return unit
    exponent = unit.mq2.exponent
    rated = RATED_SMOKE_PCT_M / settings.mq2.smoke_at_half_resistance
    mq2 = unit.mq2._replace(sensitivity=(1 + rated * (2**exponent - 1)) ** (1 / exponent))
    return with_co_sensitivity(unit._replace(mq2=mq2), settings.mq7.sensitivity)


def as_log(present: Air, air: AirRows) -> Log:
    """A log to play on sensors that are in the `present` air."""
    temperature, humidity, smoke, co = np.vstack([present, air]).T
    time_s = np.r_[0, _AT_ONCE_S + units.TICK_S * np.arange(len(air))]
    return Log("air", time_s, temperature, smoke, co, humidity_pct=humidity)


class ReferenceBench:
    """It has no button to time, so a press is the event that the firmware would make of it."""

    def __init__(self, promise: Promise, model: Model, settings: SensorSettings) -> None:
        settings = promise.settings_on(settings)
        self._board = SimulatedBoard(
            model,
            settings,
            unit_for(promise, settings),
            new=promise.start is Start.NEW,
            co_known=promise.start is Start.COMMISSIONED,
            air=Air(**promise.room),
        )
        self.sensors = self._board.sensors
        self._outcome = Outcome.NONE
        if promise.start is not Start.NEW:
            self._board.wait(units.HEATER_CYCLE_S)

    def run(self, air: AirRows) -> Iterator[tuple[int, Fields]]:
        self.sensors.play(as_log(self.sensors.air, air))
        cycles = self._board.wait(len(air) * units.TICK_S)
        changes = np.flatnonzero(cycles[_CODES][1:] != cycles[_CODES][:-1]) + 1
        for index in sorted({0, *changes.tolist(), len(cycles) - 1}):
            yield index, self._fields(cycles[index])

    def press(self, seconds: float) -> None:
        if seconds < _LONG_PRESS_S:
            self._board.request(Event.TAP)
        else:
            self._board.wait(seconds)
            self._board.request(Event.LONG_PRESS)

    def send(self, command: str) -> None:
        word, _, ppm = command.partition(" co=")
        self._outcome = Outcome.NONE
        self._board.request(Event.CALIBRATE_CO if ppm else Event[word.upper()], int(ppm or 0))

    def power_cycle(self, holding_button_s: float = 0) -> None:
        self._board.power_cycle()
        if holding_button_s:
            self._board.wait(holding_button_s)
            self._board.request(Event.NEW_SENSORS)

    def _fields(self, cycle: Record) -> Fields:
        self._outcome = Outcome(cycle["outcome"]) or self._outcome
        fields = {
            "alarm": units.ALARMS[cycle["alarm"]],
            "rule": name_of(Rule(cycle["rule"])),
            "state": name_of(State(cycle["state"])),
            "coscale": name_of(CoScale(cycle["co_scale"])),
            "faults": ",".join(map(name_of, Fault(int(cycle["faults"])))) or "none",
            "cal": name_of(self._outcome),
        }
        for (key, name), channel in zip(_READINGS.items(), units.INPUTS, strict=True):
            missing = cycle[name] == units.MISSING
            fields[key] = ABSENT if missing else f"{cycle[name] / channel.scale:g}"
        return fields
