"""One simulated unit in its air, as the inputs of the device's cycles."""

import math

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.logs.log import AnyLog, RawLog
from firebayes.trainer.reference import circuit
from firebayes.trainer.reference.runner import Records, empty_raws, raw_list
from firebayes.trainer.simulation import physics
from firebayes.trainer.simulation.air import Air, air_from
from firebayes.trainer.simulation.parts import RATED_CO_PPM, Unit, find_unit
from firebayes.trainer.simulation.physics import Floats
from firebayes.trainer.simulation.thermometer import Thermometer
from firebayes.trainer.spec import curves, mq
from firebayes.trainer.spec.device import (
    HEATER_CYCLE_TICKS,
    HEATER_HIGH_TICKS,
    Boot,
    Memory,
    Raw,
    first_phase,
)
from firebayes.trainer.spec.sensor_settings import SensorSettings
from firebayes.trainer.spec.units import TICK_S

FAILURES = (
    *(f"dht11-{kind}" for kind in ("absent", "stuck", "zeros", "checksum")),
    *(f"dht11-{kind}" for kind in ("impossible", "frozen", "part")),
    *(f"mq2-{kind}" for kind in ("open", "short", "range")),
    *(f"mq7-{kind}" for kind in ("open", "short", "heater")),
    *("adc", "sensor-supply", "sensor-sag"),
)
"""All but the last have the name of the fault that the board should report."""

_METER_PPM = 30
_STEADY_TICKS = 32
"""In unchanged air, age and wander are computed only so often."""


def heater_schedule(done: int, count: int, warm: bool) -> NDArray[np.bool_]:
    """Whether the heater is high up to each of `count` cycles, `done` cycles after a start."""
    phase = first_phase(warm) + done + np.arange(count)
    return (phase < 0) | (phase % HEATER_CYCLE_TICKS < HEATER_HIGH_TICKS)


class SimulatedSensors:
    """Time passes only in `read` and `read_many`. Unless `warm`, power has only just come."""

    def __init__(
        self,
        settings: SensorSettings,
        unit: Unit | str | int = "nominal",
        warm: bool = True,
        air: Air | None = None,
    ) -> None:
        self.settings, self.unit = settings, find_unit(unit)
        self.seconds = 0.0
        self.faults: set[str] = set()
        self._rng = np.random.default_rng([2, self.unit.seed])
        self._thermometer = Thermometer(settings.dht11, self._rng)
        self._powered_at = -math.inf if warm else 0.0
        self._heater_high, self._heater_since = True, 0.0
        self._follow(np.zeros(1), np.array([air or Air()], np.float64))

    @property
    def air(self) -> Air:
        return Air(*self._air[self._row_at(np.array([self.seconds]))[0]].tolist())

    def set_air(self, **values: float) -> None:
        """Hold temperature_c, humidity_pct, smoke_pct_m or co_ppm. This ends a `play`."""
        self._follow(np.zeros(1), np.array([self.air.changed(**values)], np.float64))

    def play(self, log: AnyLog) -> float:
        """Put a log on the sensors from now on, and return its length in seconds.

        Its weather is shifted, and a raw log's resistances are scaled, to start where they are now.
        """
        seconds, air = air_from(self.air, log)
        ohms = None
        if isinstance(log, RawLog):
            ohms = physics.resistances_of(log, self.unit, self.seconds, air)
        self._follow(seconds, air, ohms)
        return float(seconds[-1])

    def inject_fault(self, fault: str) -> None:
        if fault not in FAILURES:
            raise InputError(f"{fault!r} is no fault; there are {', '.join(FAILURES)}")
        self.faults.add(fault)

    def misread(self, celsius: float | None) -> None:
        """Have the DHT's frames say that temperature, whatever the air's is. None ends it."""
        self._thermometer.misreading_c = celsius

    def clear_faults(self) -> None:
        if "sensor-supply" in self.faults:
            self.power_cycle()
        self.faults.clear()

    def power_cycle(self) -> None:
        """The gas sensors go cold."""
        self._powered_at = self._heater_since = self.seconds
        self._heater_high = True

    def calibrated_boot(self, co_known: bool = True) -> Boot:
        """A warm start, as after a calibration in this weather and one beside a CO meter."""
        air = np.array([self.air._replace(smoke_pct_m=0, co_ppm=0)])
        ohms = physics.resistances(self.unit, np.array([self.seconds]), air)
        mq2 = circuit.clean_air(mq.MQ2_WEATHER, ohms[:, 0], air[:, 0], air[:, 1])
        if not self.settings.has_co:
            return Boot(circuit.VREFINT_CAL, Memory(mq2), warm=True)
        mq7 = circuit.clean_air(mq.MQ7_WEATHER, ohms[:, 1], air[:, 0], air[:, 1])
        gain = 0
        if co_known and self.settings.mq7.sensitivity is None:
            ratio = physics.ratio(self.unit.mq7, np.array(_METER_PPM / RATED_CO_PPM))
            gain = curves.co_gain(float(ratio), _METER_PPM)
        return Boot(circuit.VREFINT_CAL, Memory(mq2, mq7, co_gain=gain), warm=True)

    def read(self, heater_high: bool) -> Raw:
        """The next cycle's input, if the heater is so until then."""
        return raw_list(self.read_many(np.array([heater_high])))[0]

    def read_many(self, heater_high: NDArray[np.bool_]) -> Records:
        """The same for many cycles, as an array of `runner.RAW`."""
        time_s = self.seconds + TICK_S * np.arange(1.0, len(heater_high) + 1)
        row = self._row_at(time_s)
        raws = empty_raws(len(time_s))
        self._thermometer.read(self._air[:, :2].take(row, axis=0), self.faults, raws)
        mq2, low, hot = self._steady_ohms(time_s, row).T
        mq7 = physics.mq7_ohms(low, hot, heater_high, self._phase_seconds(time_s, heater_high))
        if "mq7-heater" in self.faults or not self.settings.has_co:
            mq7 = hot
        if "mq2-range" in self.faults:
            mq2 = mq2 * physics.SHIFTED_OHMS_FACTOR
        raws["mq2"], raws["mq7"] = (
            self._levels("mq2", mq2, time_s),
            self._levels("mq7", mq7, time_s),
        )
        raws["vref"] = 0 if "adc" in self.faults else circuit.VREF_LEVEL
        self.seconds = float(time_s[-1])
        return raws

    def _follow(self, seconds: Floats, air: Floats, ohms: Floats | None = None) -> None:
        self._times, self._air, self._ohms = self.seconds + seconds, air, ohms

    def _row_at(self, time_s: Floats) -> NDArray[np.intp]:
        return np.searchsorted(self._times, time_s, side="right") - 1

    def _steady_ohms(self, time_s: Floats, row: NDArray[np.intp]) -> Floats:
        if self._ohms is not None:
            return self._ohms[row]
        is_new = np.diff(row, prepend=-1) != 0
        is_new[::_STEADY_TICKS] = True
        ohms = physics.resistances(self.unit, time_s[is_new], self._air[row[is_new]])
        return np.asarray(ohms.take(np.cumsum(is_new) - 1, axis=0))

    def _phase_seconds(self, time_s: Floats, high: NDArray[np.bool_]) -> Floats:
        switched = high != np.r_[self._heater_high, high[:-1]]
        since = np.maximum.accumulate(np.where(switched, time_s - TICK_S, self._heater_since))
        self._heater_high, self._heater_since = bool(high[-1]), float(since[-1])
        return np.asarray(time_s - since)

    def _levels(self, sensor: str, ohms: Floats, time_s: Floats) -> NDArray[np.int32]:
        noise = self._rng.standard_normal(len(ohms), np.float32) * getattr(self.unit, sensor).noise
        ohms, supply_share = ohms * (1 + noise), 1.0
        if time_s[0] - self._powered_at < physics.DAY_S:
            ohms /= physics.cold_conductance(time_s - self._powered_at)
        if "sensor-sag" in self.faults:
            ohms, supply_share = ohms * physics.SAGGED_OHMS_FACTOR, physics.SAGGED_SUPPLY_SHARE
        if f"{sensor}-short" in self.faults:
            ohms[:] = 0
        if f"{sensor}-open" in self.faults or "sensor-supply" in self.faults:
            supply_share = 0
        return circuit.levels(getattr(self.settings, sensor), ohms, supply_share)
