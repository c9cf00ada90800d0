"""Simulated clean air, nuisances and fires.

The sizes are a judgement, not measurements: they keep an alarm from buying speed with
sensitivity, and are no evidence about real kitchens.
"""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets.labels import NF, labelled
from firebayes.trainer.datasets.views import NOISE, to_resolution
from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec.units import HEATER_CYCLE_S, TICK_S

EVALUATION_SEED = 1_000_000
"""Training draws its seeds below this one, and evaluation from it upwards."""

AMBIENT_C = (15, 30)
GLITCH = (20, 30, 300)
"""What one wrong sample adds to temperature, smoke or CO."""

MINUTE, HOUR, DAY = 60, 3600, 86400

Signal = NDArray[np.float64]
Shape = Callable[[Signal], Signal]


@dataclass(frozen=True)
class _Event:
    """What a source adds to clean air, as functions of the seconds since its onset."""

    duration_s: float
    heat: Shape = np.zeros_like
    smoke: Shape = np.zeros_like
    co: Shape = np.zeros_like
    flame_s: float = math.inf
    peak_s: float = math.inf


def _pulse(peak: float, up_s: float, held_s: float = math.inf, decay_s: float = 1) -> Shape:
    """A straight rise, a plateau and an exponential decay."""
    return lambda t: (
        peak * np.clip(t / up_s, 0, 1) * np.exp(-np.maximum(t - up_s - held_s, 0) / decay_s)
    )


def _growth(peak: float, start_s: float, peak_s: float, power: float = 2) -> Shape:
    """Growth with a power of time, as design fires have it, then a plateau."""
    return lambda t: peak * np.clip((t - start_s) / (peak_s - start_s), 0, 1) ** power


def _sum(first: Shape, second: Shape) -> Shape:
    return lambda t: first(t) + second(t)


def _clean(_: Generator) -> _Event:
    return _Event(10 * MINUTE)


def _lighter(rng: Generator) -> _Event:
    return _Event(
        3 * MINUTE,
        heat=_pulse(rng.uniform(1, 3), 4, rng.uniform(0, 6), 10),
        smoke=_pulse(rng.uniform(2, 5), 2, rng.uniform(0, 4), 2),
    )


def _dust(rng: Generator) -> _Event:
    return _Event(3 * MINUTE, smoke=_pulse(rng.uniform(3, 8), 2, 0, rng.uniform(2, 5)))


def _cigarette(rng: Generator) -> _Event:
    timing = (rng.uniform(2, 5) * MINUTE, 5 * MINUTE, 400)
    return _Event(
        30 * MINUTE,
        smoke=_pulse(rng.uniform(0.6, 1.5), *timing),
        co=_pulse(rng.uniform(3, 10), *timing),
    )


def _cooking(rng: Generator) -> _Event:
    timing = (rng.uniform(10, 15) * MINUTE, 400, 400)
    return _Event(
        45 * MINUTE,
        heat=_pulse(rng.uniform(1, 4), *timing),
        smoke=_pulse(rng.uniform(0.5, 1.2), *timing),
        co=_pulse(rng.uniform(4, 12), *timing),
    )


def _heating(rng: Generator) -> _Event:
    rise_c = rng.uniform(5, 12)
    up_s = rise_c / rng.uniform(0.2, 0.5) * MINUTE
    return _Event(up_s + 30 * MINUTE, heat=_pulse(rise_c, up_s))


def _co_background(rng: Generator) -> _Event:
    return _Event(4 * HOUR, co=_pulse(rng.uniform(15, 25), rng.uniform(20, 60) * MINUTE))


def _glitch(rng: Generator) -> _Event:
    channel = rng.integers(len(GLITCH))

    def shape(index: int) -> Shape:
        size = float(GLITCH[index] if index == channel else 0)
        return lambda t: size * (np.arange(len(t)) == np.searchsorted(t, 0))

    # Long enough for a board to hold a wrong CO reading, and to take two more.
    return _Event(3 * HEATER_CYCLE_S, shape(0), shape(1), shape(2))


def _drift(rng: Generator) -> _Event:
    def sine(low: float, high: float) -> Shape:
        size, phase = rng.uniform(low, high), rng.uniform(0, math.tau)
        return lambda t: size * np.sin(math.tau * t / DAY + phase)

    return _Event(2 * DAY, sine(3, 6), sine(0.4, 1), sine(2, 5))


def _smoldering(rng: Generator) -> _Event:
    peak_s = rng.uniform(20, 50) * MINUTE
    return _Event(
        peak_s + 5 * MINUTE,
        heat=_growth(rng.uniform(0.5, 3), 0, peak_s, 1),
        smoke=_growth(rng.uniform(8, 25), 0, peak_s, rng.uniform(1.5, 3)),
        co=_growth(rng.uniform(40, 200), 0, peak_s, rng.uniform(1, 2)),
    )


def _flaming(rng: Generator) -> _Event:
    peak_s = rng.uniform(120, 240)
    return _Event(
        peak_s + MINUTE,
        heat=_growth(rng.uniform(25, 90), 0, peak_s),
        smoke=_growth(rng.uniform(6, 25), 0, peak_s),
        co=_growth(rng.uniform(30, 200), 0, peak_s),
        flame_s=0,
        peak_s=peak_s,
    )


def _smolder_to_flame(rng: Generator) -> _Event:
    flame_s = rng.uniform(4.5, 5.5) * MINUTE
    peak_s = flame_s + rng.uniform(80, 100)

    def smolder_then_flame(smolder: float, flame: float) -> Shape:
        return _sum(_growth(smolder, 0, flame_s, 1.5), _growth(flame, flame_s, peak_s, 1.5))

    return _Event(
        peak_s + 20,
        heat=smolder_then_flame(rng.uniform(0.3, 0.8), rng.uniform(40, 60)),
        smoke=smolder_then_flame(rng.uniform(7, 9), rng.uniform(10, 20)),
        co=smolder_then_flame(rng.uniform(20, 28), rng.uniform(60, 150)),
        flame_s=flame_s,
        peak_s=peak_s,
    )


_NUISANCES = {
    "lighter": _lighter,
    "dust": _dust,
    "cigarette": _cigarette,
    "cooking": _cooking,
    "heating": _heating,
    "co_background": _co_background,
    "glitch": _glitch,
    "drift": _drift,
}
_FIRES = {"smoldering": _smoldering, "flaming": _flaming, "smolder_to_flame": _smolder_to_flame}
_SOURCES: dict[str, Callable[[Generator], _Event]] = {"clean": _clean, **_NUISANCES, **_FIRES}

NUISANCES = tuple(_NUISANCES)
FIRES = tuple(_FIRES)
SCENARIOS = tuple(_SOURCES)


def simulate(name: str, seed: int = 0, step_s: float = TICK_S) -> Log:
    """One labelled draw of a scenario. A seed gives the same event at every step.

    Clean air comes first, for a time that puts the onset at any sampling and heater phase.
    """
    if name not in SCENARIOS:
        raise InputError(f"there is no scenario {name!r}; there are {', '.join(SCENARIOS)}")
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"a scenario's seed is a whole number from 0 up, not {seed!r}")
    if not (isinstance(step_s, int | float | np.number) and 0.1 <= step_s <= HOUR):
        raise InputError(f"a scenario's step is from 0.1 to {HOUR} s, not {step_s!r}")
    rng = np.random.default_rng([zlib.crc32(name.encode()), seed])
    ambient_c = rng.uniform(*AMBIENT_C)
    onset_s = MINUTE + rng.uniform(0, HEATER_CYCLE_S)
    event = _SOURCES[name](rng)
    time_s = np.arange(0, onset_s + event.duration_s, step_s, dtype=np.float64)
    heat, smoke, co = (
        shape(time_s - onset_s) + rng.normal(0, sigma, len(time_s))
        for shape, sigma in zip((event.heat, event.smoke, event.co), NOISE, strict=True)
    )
    label = np.full(len(time_s), NF, np.int8)
    log = to_resolution(Log(f"{name}-{seed}", time_s, ambient_c + heat, smoke, co, label))
    if name not in FIRES:
        return log
    return labelled(
        log,
        smolders=event.flame_s > 0,
        flame_s=onset_s + event.flame_s,
        peak_s=onset_s + event.peak_s,
    )
