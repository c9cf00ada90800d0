"""The whole firmware on the emulated board: sensor reads, detector, LEDs and the serial line."""

from itertools import pairwise

from firebayes.hil.emulated_board import EmulatedBoard
from firebayes.trainer.spec.units import TICK_S

_CYCLES = 300


def count_cycles(board: EmulatedBoard) -> list[int]:
    """Instructions in each 2 s cycle, while a calibrated board goes through a simulated fire."""
    board.wait(5)
    board.play("smolder_to_flame")
    executed = []
    for _ in range(_CYCLES + 1):
        executed.append(int(board.renode("cpu ExecutedInstructions"), 0))
        board.wait(TICK_S)
    return [after - before for before, after in pairwise(executed)]
