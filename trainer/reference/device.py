"""The whole alarm from raw counts, one 2 s cycle at a time, as firmware/core/fb_device.c does."""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from firebayes.trainer.reference.sensors import (
    VREF_LEVELS,
    Gas,
    Sample,
    Weather,
    decode_dht11,
    scale_level,
)
from firebayes.trainer.spec.curves import Curve
from firebayes.trainer.spec.device import (
    CALIBRATION_TICKS,
    FAULT_TICKS,
    HEATER_CYCLE_TICKS,
    HEATER_HIGH_TICKS,
    STEADY_SHIFT,
    TEST_TICKS,
    WARMUP_TICKS,
    Event,
    Fault,
    Outcome,
    Raw,
    State,
)
from firebayes.trainer.spec.rules import CO_OFF, DEVICE_FAULT, SMOKE_OFF
from firebayes.trainer.spec.units import ALARMS, MISSING

if TYPE_CHECKING:
    from firebayes.trainer.reference.detector import Detector

USUAL_WEATHER = Weather(200, 600)


class Boot(NamedTuple):
    """What the board knows at reset. `clean` is the stored calibration, 0 where there is none."""

    vrefint_cal: int
    clean: tuple[int, int] = (0, 0)
    warm: bool = False
    tables_intact: bool = True


@dataclass
class _Streak:
    """A fault counts once the same sensor has failed FAULT_TICKS times in a row."""

    ticks: int = 0

    def confirm(self, fault: int) -> int:
        self.ticks = min(self.ticks + 1, FAULT_TICKS) if fault else 0
        return fault if self.ticks == FAULT_TICKS else 0


@dataclass
class _Calibration:
    """The log resistances of both sensors in each cycle of a calibration under way."""

    ticks_left: int = 0
    seen: list[tuple[int, int]] = field(default_factory=list)


def _smoothed(average: int, value: int) -> int:
    return average + ((value - average) >> STEADY_SHIFT)


class Device:
    """The results of the last `step` stand in its public attributes and in `detector`."""

    def __init__(
        self, detector: "Detector", mq2: Curve, mq7: Curve, has_co: bool, boot: Boot
    ) -> None:
        self.detector = detector
        self.calibrated = bool(boot.clean[0] and (boot.clean[1] or not has_co))
        clean = boot.clean if self.calibrated else (0, 0)
        self.gases = (Gas(mq2, clean[0]), Gas(mq7, clean[1]))
        self.temperature = self.humidity = self.smoke = self.co = MISSING
        self.faults = Fault(0)
        self.outcome = Outcome.NONE
        self._boot = boot
        self._has_co = has_co
        self._warmup_left = 0 if boot.warm else WARMUP_TICKS
        # The first high phase is longer, so that the first CO reading ends the warm-up.
        self._phase = 0 if boot.warm else HEATER_CYCLE_TICKS - WARMUP_TICKS
        self._weather = USUAL_WEATHER
        self._samples = [Sample(), Sample()]
        self._co_ready = False
        self._test_left = 0
        self._calibration = _Calibration()
        self._dht11_streak, self._adc_streak, self._mq2_streak = _Streak(), _Streak(), _Streak()

    @property
    def heater_high(self) -> bool:
        return self._phase < HEATER_HIGH_TICKS

    @property
    def state(self) -> State:
        if self._sounding:
            return State.HUSHED if self.detector.hushed else State.READY
        if self._test_left:
            return State.TEST
        if self._warmup_left:
            return State.WARMUP
        return State.CALIBRATING if self._calibration.ticks_left else State.READY

    @property
    def _sounding(self) -> bool:
        return ALARMS[self.detector.alarm] in ("fire", "co")

    def step(self, raw: Raw) -> None:
        self.outcome = Outcome.NONE
        self._test_left = max(self._test_left - 1, 0)
        self._obey(raw.events)
        faults = self._read_weather(raw) | raw.board_faults
        self._warmup_left = max(self._warmup_left - 1, 0)
        faults |= self._read_gases(raw)
        if not self.calibrated and not self._warmup_left:
            faults |= Fault.UNCALIBRATED
        if not self._boot.tables_intact:
            faults |= Fault.TABLES
        self.faults = Fault(faults)
        flags = (
            SMOKE_OFF * bool(self._warmup_left)
            | CO_OFF * (not self._co_ready)
            | DEVICE_FAULT * bool(faults)
        )
        self.detector.step(self.temperature, self.smoke, self.co, flags)
        ready = not self._warmup_left and (self._co_ready or not self._has_co)
        if self._calibration.ticks_left and ready:
            self.outcome = self._calibrate()
            if self.outcome != Outcome.NONE:
                self._calibration = _Calibration()

    def _obey(self, events: Event) -> None:
        if events & Event.FORGET:
            self._adopt((0, 0))
            self._calibration = _Calibration()
            self.outcome = Outcome.FORGOTTEN
            return
        if self._sounding and events & (Event.TAP | Event.LONG_PRESS):
            self.detector.hush()
            events &= Event.CALIBRATE
        if events & Event.TAP:
            self._test_left = TEST_TICKS
        if events & (Event.LONG_PRESS | Event.CALIBRATE) and not self._calibration.ticks_left:
            self._calibration = _Calibration(CALIBRATION_TICKS)

    def _read_weather(self, raw: Raw) -> int:
        weather = decode_dht11(raw.line, raw.frame)
        self.temperature = self.humidity = MISSING
        if isinstance(weather, Fault):
            return self._dht11_streak.confirm(weather)
        # A frame holds the previous measurement, and the first one after power-on has none.
        if self._warmup_left != WARMUP_TICKS:
            self.temperature, self.humidity = self._weather = weather
        return self._dht11_streak.confirm(0)

    def _read_gases(self, raw: Raw) -> int:
        adc_works = VREF_LEVELS[0] <= raw.vref <= VREF_LEVELS[1]
        heater_was_low = not self.heater_high
        self._phase += 1
        co_due = self._phase == HEATER_CYCLE_TICKS
        if co_due:
            self._phase = 0
        self._samples[0] = self._read_gas(0, raw.mq2, raw.vref) if adc_works else Sample()
        if self._has_co and heater_was_low:
            # Earlier samples of the low phase only show whether the output rose to the rail.
            sample = self._read_gas(1, raw.mq7, raw.vref) if adc_works else self._samples[1]
            if co_due:
                self._samples[1] = sample
                self._co_ready = True
        faults = self._adc_streak.confirm(0 if adc_works else Fault.ADC)
        if faults:
            self._samples[1] = Sample()
        if self._warmup_left:
            return faults
        if not self.calibrated:
            self.gases[0].settle(self._samples[0])
            if co_due:
                self.gases[1].settle(self._samples[1])
        self.smoke, self.co = (sample.value for sample in self._samples)
        faults |= self._mq2_streak.confirm(self._samples[0].wiring * Fault.MQ2_OPEN)
        return faults | self._samples[1].wiring * Fault.MQ7_OPEN

    def _read_gas(self, index: int, level: int, vref: int) -> Sample:
        scaled = scale_level(level, vref, self._boot.vrefint_cal)
        return self.gases[index].read(level, scaled, self._weather, self.calibrated, self._sounding)

    def _calibrate(self) -> Outcome:
        run = self._calibration
        gases = self.gases[: 1 + self._has_co]
        values = [sample.value for sample in self._samples[: len(gases)]]
        if self._sounding:
            return Outcome.ALARM
        if self.faults & ~Fault.UNCALIBRATED:
            return Outcome.FAULT
        dirty = any(value >= gas.curve.dirty for gas, value in zip(gases, values, strict=True))
        if dirty or self.detector.suspect:
            return Outcome.DIRTY
        if MISSING in values:
            return Outcome.NONE
        run.seen.append((self._samples[0].log_ohms, self._samples[1].log_ohms))
        run.ticks_left -= 1
        if run.ticks_left:
            return Outcome.NONE
        clean = [0, 0]
        for index, gas in enumerate(gases):
            logs = [both[index] for both in run.seen]
            clean[index] = sum(logs) // CALIBRATION_TICKS
            # Noise is no unsteady air. The MQ-7 has too few readings to smooth.
            smooth = logs if index else list(accumulate(logs, _smoothed))
            if max(smooth) - min(smooth) > gas.curve.steady:
                return Outcome.UNSTEADY
            if not gas.curve.least_clean <= clean[index] <= gas.curve.most_clean:
                return Outcome.IMPLAUSIBLE
        self._adopt((clean[0], clean[1]))
        return Outcome.OK

    def _adopt(self, clean: tuple[int, int]) -> None:
        self.calibrated = bool(clean[0])
        for gas, log_ohms in zip(self.gases, clean, strict=True):
            gas.clean = log_ohms
        if self._samples[1].value != MISSING:
            self._samples[1] = self._samples[1]._replace(value=0)
        self.detector.rebase()
