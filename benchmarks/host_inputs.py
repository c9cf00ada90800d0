"""`python -m benchmarks.host_inputs DIR`: simulated files, from seeds that nothing was tuned on."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from firebayes.trainer.datasets import scenarios
from firebayes.trainer.logs.log import Log
from firebayes.trainer.logs.logfile import write_log
from firebayes.trainer.material.simulation import simulate_recordings, write_recordings
from firebayes.trainer.spec.units import INPUTS, TICK_S

_SEED = 2 * scenarios.EVALUATION_SEED
_MONTH_S = 30 * scenarios.DAY
_LONG_LOGS_S = {"hour": scenarios.HOUR, "month": _MONTH_S, "ten_months": 10 * _MONTH_S}
_RECORDED = (*scenarios.FIRES, "cooking", "cigarette", "lighter")


def write_inputs(folder: Path) -> None:
    drift = scenarios.simulate("drift", _SEED)
    for name, seconds in _LONG_LOGS_S.items():
        write_log(_repeated(drift, seconds // TICK_S), folder / f"{name}.csv")
    for times in (1, 10):
        for name in _RECORDED:
            for seed in range(_SEED, _SEED + 2 * times):
                log = scenarios.simulate(name, seed)
                write_log(log, folder / f"logs_{times}" / f"{log.name}.csv")
        odours = simulate_recordings(_SEED, per_class=3 * times)
        write_recordings(odours, folder / f"odours_{times}")
    first = odours.items[-1]
    for name, rows in (("hour", scenarios.HOUR // TICK_S), ("month", _MONTH_S // TICK_S)):
        values = np.resize(first.values, (rows, len(odours.channels)))
        long = replace(first, name=f"odour_{name}.csv", values=values, exposed=np.ones(rows, bool))
        write_recordings(odours.holding([long]), folder)


def _repeated(log: Log, rows: int) -> Log:
    time_s = np.arange(0, rows * TICK_S, TICK_S, dtype=np.float64)
    heat, smoke, co = (np.resize(getattr(log, channel.column), rows) for channel in INPUTS)
    return Log(log.name, time_s, heat, smoke, co, np.resize(log.label, rows))


if __name__ == "__main__":
    write_inputs(Path(sys.argv[1]))
