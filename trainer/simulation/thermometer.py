"""A simulated DHT: its lag, its resolution, and the ways in which it fails."""

import math

import numpy as np
from numpy.random import Generator

from firebayes.trainer.reference import circuit
from firebayes.trainer.reference.jit import compiled
from firebayes.trainer.reference.runner import Records
from firebayes.trainer.simulation.physics import Floats
from firebayes.trainer.spec.device import Line
from firebayes.trainer.spec.dht import DHT_PARTS, Encoding
from firebayes.trainer.spec.sensor_settings import Dht11
from firebayes.trainer.spec.units import DEFAULT_CEILING_C, TICK_S

LAG_S = 10
_NOISE = (0.03, 0.3)
_SHARE = 1 - math.exp(-TICK_S / LAG_S)


@compiled
def _lag(state: Floats, weather: Floats) -> None:
    """In place. A read returns the measurement of the read before."""
    for row in range(len(weather)):
        for column in range(2):
            before = state[column]
            state[column] += (weather[row, column] - before) * _SHARE
            weather[row, column] = before


class Thermometer:
    """An old DHT11 gives whole degrees up to 50 C; a higher ceiling takes a new one."""

    def __init__(self, settings: Dht11, rng: Generator) -> None:
        self._encoding = DHT_PARTS[settings.part].encoding
        self._tenths = settings.ceiling_c > DEFAULT_CEILING_C
        self._rng = rng
        self.misreading_c: float | None = None
        self._lagged: Floats | None = None
        self._last_frame = np.zeros(0, np.uint8)

    def read(self, weather: Floats, faults: set[str], raws: Records) -> None:
        """Fill in `frame` and `line` for rows of C and %RH."""
        felt = np.array(weather, np.float64, order="C")
        self._lagged = felt[0].copy() if self._lagged is None else self._lagged
        _lag(self._lagged, felt)
        celsius, humidity = (felt + self._rng.standard_normal(felt.shape, np.float32) * _NOISE).T
        if self.misreading_c is not None:
            celsius = np.full(len(raws), self.misreading_c)
        encoding = Encoding(1 - self._encoding) if "dht11-part" in faults else self._encoding
        if "dht11-impossible" in faults:
            celsius = humidity = np.ones(len(raws))
        elif encoding == Encoding.WORDS:
            celsius, humidity = celsius.clip(-40, 80), humidity.clip(2, 100)
        else:
            celsius = celsius.clip(-20, 60) if self._tenths else celsius.round().clip(0, 50)
            humidity = humidity.round().clip(5, 95)
        frames = circuit.frames(encoding, celsius, humidity)
        if "dht11-frozen" in faults:
            frames[:] = self._last_frame if len(self._last_frame) else frames[0]
        self._last_frame = frames[-1].copy()
        if "dht11-checksum" in faults:
            frames[:, -1] ^= 0x10
        if not faults.isdisjoint(("dht11-zeros", "dht11-absent", "dht11-stuck")):
            frames[:] = 0
        raws["frame"] = frames
        raws["line"] = Line.SILENT if "dht11-absent" in faults else Line.FRAME
        if "dht11-stuck" in faults:
            raws["line"] = Line.STUCK_LOW
