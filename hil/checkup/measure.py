"""What a checkup asks of the board: one heater cycle of `live` lines, with probes in between."""

from collections.abc import Callable
from typing import NamedTuple

from firebayes.codegen.project.settings import Settings
from firebayes.hil.board import Board
from firebayes.hil.link import is_reset
from firebayes.hil.target import fresh_command
from firebayes.trainer.simulation.sensors import SimulatedSensors
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.curves import CAL_MILLIVOLTS, OVERSAMPLING
from firebayes.trainer.spec.device import WARMUP_TICKS, Event, Raw
from firebayes.trainer.spec.live import Status, status_in
from firebayes.trainer.spec.units import HEATER_CYCLE_S, TICK_S

_PROBES = 8
_PROBE_EVERY_S = HEATER_CYCLE_S // (_PROBES - 1) + 1


class Probe(NamedTuple):
    """The fields of a `probe` line, and the host's clock when it was asked for."""

    host_s: float
    fields: dict[str, str]


class Measurements(NamedTuple):
    """`active` is that of `_self_test`."""

    settings: Settings
    identity: dict[str, str]
    cycles: list[Status]
    probes: list[Probe]
    active: dict[str, int] | None
    resets: list[str]
    lines_missed: int

    @property
    def raws(self) -> list[Raw]:
        return [wire.parse_raw(cycle.fields["raw"]) for cycle in self.cycles]

    @property
    def faults(self) -> frozenset[str]:
        """Every fault that the board itself named meanwhile."""
        return frozenset().union(*(cycle.faults for cycle in self.cycles))

    def analog_volts(self, raw: Raw) -> float:
        """VDDA in that cycle, which is the ADC's full scale."""
        return CAL_MILLIVOLTS / 1000 * int(self.identity["vrefcal"]) * OVERSAMPLING / raw.vref

    def ranges(self, key: str) -> list[tuple[int, int]]:
        """The least and the most of `key`, from each probe that has them."""
        pairs = (probe.fields[key].split(",") for probe in self.probes)
        return [(int(pair[0]), int(pair[1])) for pair in pairs if wire.ABSENT not in pair]


def measure(board: Board, host_clock: Callable[[], float]) -> Measurements:
    """Takes a heater cycle, after what is left of the warm-up. It ends with a short drill."""
    identity = board.identify()
    first_message = len(board.messages)
    board.wait(TICK_S)
    if board.status.state == "warmup":
        board.wait(max(0, WARMUP_TICKS * TICK_S - board.status.seconds))
    warm_message = len(board.messages)
    probes = []
    for number in range(_PROBES):
        board.wait(_PROBE_EVERY_S if number else TICK_S)
        probes.append(Probe(host_clock(), board.request("probe", "probe").fields))
    cycles = list(filter(None, map(status_in, board.messages[warm_message:])))
    return Measurements(
        board.project.settings,
        identity,
        cycles,
        probes,
        _self_test(board),
        [line.fields["reset"] for line in board.messages[first_message:] if is_reset(line)],
        board.link.lost + board.link.damaged,
    )


def _self_test(board: Board) -> dict[str, int] | None:
    """For each output, the ticks in which its pin read back as active while a drill drove them all.

    Its sensors are simulated, since a self-test fails on faulty ones. None during a real alarm.
    """
    sensors = SimulatedSensors(board.project.settings)
    tap = sensors.read(heater_high=True)._replace(events=Event.TAP)
    counts = board.pin_counts()
    board.request(fresh_command(sensors.calibrated_boot()), "fresh")
    if "result" in board.request(f"drill {wire.spell_raws([tap])}", "drill").fields:
        return None
    board.wait(2 * TICK_S)
    board.request("drill end", "drill")
    return board.pin_counts(since=counts)
