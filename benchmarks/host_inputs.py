"""`python -m benchmarks.host_inputs DIR WORD...`: writes the inputs that the words name.

All are simulated, from seeds that nothing was tuned on.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from firebayes.trainer.datasets import scenarios
from firebayes.trainer.datasets.views import to_resolution
from firebayes.trainer.logs.log import Log, RawLog
from firebayes.trainer.logs.logfile import write_log
from firebayes.trainer.material.simulation import simulate_recordings, write_recordings
from firebayes.trainer.simulation.air import air_rows
from firebayes.trainer.simulation.parts import draw_unit
from firebayes.trainer.simulation.physics import resistances
from firebayes.trainer.simulation.population import room
from firebayes.trainer.spec.units import INPUTS, TICK_S, UNLABELLED

SEED = 2 * scenarios.EVALUATION_SEED
_HOUR_S = scenarios.HOUR
_MONTH_S = 30 * scenarios.DAY
_RECORDED = (*scenarios.FIRES, "cooking", "cigarette", "lighter")


def _readings(seconds: int, path: Path) -> None:
    drift = scenarios.simulate("drift", SEED)
    time_s = np.arange(0, seconds, TICK_S, dtype=np.float64)
    heat, smoke, co = (np.resize(getattr(drift, each.column), len(time_s)) for each in INPUTS)
    write_log(Log(path.stem, time_s, heat, smoke, co, np.resize(drift.label, len(time_s))), path)


def _raw(seconds: int, path: Path) -> None:
    """A drawn unit in a room, with its noise. It does not age, or ten months would wear it out."""
    home, unit = room(SEED, seconds / scenarios.DAY), draw_unit(SEED)
    unit = unit._replace(mq2=unit.mq2._replace(ageing=1), mq7=unit.mq7._replace(ageing=1))
    time_s = np.arange(0, seconds, TICK_S, dtype=np.float64)
    air = np.column_stack([np.interp(time_s, home.time_s, column) for column in air_rows(home).T])
    noise = np.random.default_rng(SEED).normal(1, unit.mq2.noise, (len(time_s), 2))
    mq2, mq7 = (resistances(unit, time_s, air)[:, :2] * noise).round().T
    write_log(RawLog(path.stem, time_s, air[:, 0].round(1), mq2, mq7, air[:, 1].round()), path)


def _labelled_logs(times: int, folder: Path) -> None:
    for name in _RECORDED:
        for seed in range(SEED, SEED + 2 * times):
            log = scenarios.simulate(name, seed)
            write_log(log, folder / f"{log.name}.csv")


def _dinner(index: int) -> Log:
    """Cooking with enough smoke to sound, and no labels."""
    log = scenarios.simulate("cooking", SEED + index)
    smoke = log.smoke_pct_m * 2.8 / log.smoke_pct_m.max()
    return to_resolution(replace(log, smoke_pct_m=smoke, label=np.full_like(log.label, UNLABELLED)))


def _dinners(count: int, folder: Path) -> None:
    for index in range(count):
        write_log(_dinner(index), folder / f"{index}.csv")


def _night(alarms: int, path: Path) -> None:
    """One dinner an hour."""
    rows = _HOUR_S // TICK_S
    smoke = np.concatenate([np.resize(_dinner(n).smoke_pct_m, rows) for n in range(alarms)])
    time_s = np.arange(len(smoke), dtype=np.float64) * TICK_S
    write_log(Log(path.stem, time_s, np.full(len(smoke), 22.0), smoke, np.zeros(len(smoke))), path)


def _odours(times: int, folder: Path) -> None:
    write_recordings(simulate_recordings(SEED, per_class=3 * times), folder)


def _one_odour(seconds: int, path: Path) -> None:
    odours, rows = simulate_recordings(SEED, per_class=1), seconds // TICK_S
    values = np.resize(odours.items[-1].values, (rows, len(odours.channels)))
    long = replace(odours.items[-1], name=path.name, values=values, exposed=np.ones(rows, bool))
    write_recordings(odours.holding([long]), path.parent)


_WRITERS: dict[str, Callable[[Path], None]] = {
    "hour.csv": partial(_readings, _HOUR_S),
    "day.csv": partial(_readings, scenarios.DAY),
    "month.csv": partial(_readings, _MONTH_S),
    "ten_months.csv": partial(_readings, 10 * _MONTH_S),
    "raw_hour.csv": partial(_raw, _HOUR_S),
    "raw_month.csv": partial(_raw, _MONTH_S),
    "raw_ten_months.csv": partial(_raw, 10 * _MONTH_S),
    "odour_hour.csv": partial(_one_odour, _HOUR_S),
    "odour_month.csv": partial(_one_odour, _MONTH_S),
    **{f"night_{times}.csv": partial(_night, times) for times in (1, 10)},
    **{f"logs_{times}": partial(_labelled_logs, times) for times in (1, 10)},
    **{f"dinners_{times}": partial(_dinners, times) for times in (1, 10)},
    **{f"odours_{times}": partial(_odours, times) for times in (1, 10)},
}

if __name__ == "__main__":
    for word in sorted(_WRITERS.keys() & sys.argv[2:]):
        _WRITERS[word](Path(sys.argv[1], word))
