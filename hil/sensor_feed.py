"""What Renode's sensors are told: the weather, and the resistances that the simulation gives."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from firebayes.hil.replay import Air, Floats, air_from, clean_air_before, without_gaps
from firebayes.trainer.logs.log import AnyLog, RawLog
from firebayes.trainer.simulation.parts import NOMINAL, Unit
from firebayes.trainer.simulation.physics import DAY_S, resistances

_AFTERWARDS_S = np.arange(600, 30 * DAY_S, 600)
"""A unit ages and wanders also in air that is held, so the last row is repeated at these times."""
_FIRST_ROWS_S = 30
_OHMS_RANGE = (1, 1e12)


class SensorFeed:
    """The air around one unit's sensors, from now on. All times are virtual seconds."""

    def __init__(self, execute: Callable[[str], str], folder: Path, unit: Unit) -> None:
        self._execute = execute
        self._file = folder / "air.bin"
        self._unit = unit
        self._time_s, self._air = np.zeros(1), np.array([Air()])

    def air_at(self, now: float) -> Air:
        row = max(0, int(np.searchsorted(self._time_s, now, side="right")) - 1)
        return Air(*self._air[row].tolist())

    def hold(self, now: float, air: Air) -> None:
        self._start(np.array([now], float), np.array([air], float))

    def play(self, now: float, log: AnyLog) -> None:
        """A raw log's resistances are scaled to start at the unit's own in clean air."""
        seconds, air = air_from(self.air_at(now), log)
        self._start(now + seconds, air, log if isinstance(log, RawLog) else None)

    def _start(self, time_s: Floats, air: Floats, raw: RawLog | None = None) -> None:
        self._time_s, self._air = time_s, air
        rows = np.minimum(np.arange(len(time_s) + len(_AFTERWARDS_S)), len(time_s) - 1)
        time_s, air = np.r_[time_s, time_s[-1] + _AFTERWARDS_S], air[rows]
        ohms = resistances(self._unit, time_s, air)
        for column, (recorded, first) in _recorded_ohms(raw).items():
            ohms[:, column] = recorded[rows] * (ohms[0, column] / first)
        np.column_stack([time_s, air[:, :2], ohms]).tofile(self._file)
        self._execute(f'air Play "{self._file}"')


def unit_of(log: RawLog) -> Unit:
    """Sensors whose clean air is what the log starts with, so that it is played unscaled."""
    nominal = resistances(NOMINAL, np.zeros(1), np.array([clean_air_before(log)]))[0]
    parts = [NOMINAL.mq2._replace(noise=0), NOMINAL.mq7._replace(noise=0)]
    for column, (_, first) in _recorded_ohms(log).items():
        clean_ohms = parts[column].clean_ohms * first / float(nominal[column])
        parts[column] = parts[column]._replace(clean_ohms=clean_ohms)
    return Unit(log.name, parts[0], parts[1])


def _recorded_ohms(log: RawLog | None) -> dict[int, tuple[Floats, float]]:
    """For the MQ-2 (0) and the MQ-7 (1), if the log has them: all ohms, and those at its start."""
    found = {}
    for column, values in enumerate((log.mq2_ohms, log.mq7_ohms) if log else ()):
        if log and (ohms := without_gaps(values)) is not None:
            ohms = ohms.clip(*_OHMS_RANGE)
            found[column] = (
                ohms,
                float(np.median(ohms[log.time_s <= log.time_s[0] + _FIRST_ROWS_S])),
            )
    return found
