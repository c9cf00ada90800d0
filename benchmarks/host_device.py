"""`python -m benchmarks.host_device DAYS`: the whole device's cycles a second, on one core."""

import sys
import time

from benchmarks.host_inputs import SEED
from firebayes.trainer.simulation.air import clean_air_before
from firebayes.trainer.simulation.board import SimulatedBoard
from firebayes.trainer.simulation.parts import AGEING_DAYS
from firebayes.trainer.simulation.physics import DAY_S
from firebayes.trainer.simulation.population import room
from firebayes.trainer.spec.model import load_model
from firebayes.trainer.spec.sensor_settings import SensorSettings


def main(days: int) -> None:
    """A new unit and room for each month. The time includes simulating their sensors."""
    model, cycles, spent_s = load_model(), 0, 0.0
    for seed in range(SEED, SEED + days // AGEING_DAYS):
        home = room(seed, AGEING_DAYS)
        board = SimulatedBoard(model, SensorSettings(), seed, air=clean_air_before(home))
        board.sensors.play(home)
        board.wait(60)  # Loads the compiled code.
        started = time.process_time()
        cycles += sum(map(len, board.run(AGEING_DAYS * DAY_S)))
        spent_s += time.process_time() - started
    print(f"{cycles / spent_s / 1e6:.2f} million cycles a second")


if __name__ == "__main__":
    main(int(sys.argv[1]))
