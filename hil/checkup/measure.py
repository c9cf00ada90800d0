"""What a checkup asks of the board: one heater cycle of `live` lines, with probes in between."""

from collections.abc import Callable
from typing import NamedTuple

from firebayes.codegen.project.settings import Settings
from firebayes.hil.board import Board
from firebayes.hil.link import is_reset
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.device import WARMUP_TICKS, Raw
from firebayes.trainer.spec.live import Status, status_in
from firebayes.trainer.spec.units import HEATER_CYCLE_S, TICK_S

_PROBES = 8
_PROBE_EVERY_S = HEATER_CYCLE_S // (_PROBES - 1) - TICK_S
"""Each probe takes a cycle of its own."""


class Probe(NamedTuple):
    """The fields of a `probe` line, and the host's clock when it was asked for."""

    host_s: float
    fields: dict[str, str]


class Measurements(NamedTuple):
    """`active` counts, for each output, the ticks in which its pin read back as active."""

    settings: Settings
    identity: dict[str, str]
    cycles: list[Status]
    probes: list[Probe]
    active: dict[str, int]
    resets: list[str]
    lines_missed: int

    @property
    def raws(self) -> list[Raw]:
        return [wire.parse_raw(cycle.fields["raw"]) for cycle in self.cycles]

    @property
    def faults(self) -> frozenset[str]:
        """Every fault that the board itself named meanwhile."""
        return frozenset().union(*(cycle.faults for cycle in self.cycles))

    def ranges(self, key: str) -> list[tuple[int, int]]:
        """The least and the most of `key`, from each probe that has them."""
        pairs = (probe.fields[key].split(",") for probe in self.probes)
        return [(int(pair[0]), int(pair[1])) for pair in pairs if wire.ABSENT not in pair]


def measure(board: Board, host_clock: Callable[[], float]) -> Measurements:
    """Takes a heater cycle, after what is left of the warm-up. It changes nothing on the board."""
    identity = board.identify()
    first_message = len(board.messages)
    board.wait(TICK_S)
    if board.status.state == "warmup":
        board.wait(max(0, WARMUP_TICKS * TICK_S - board.status.seconds))
    counts, warm_message = board.pin_counts(), len(board.messages)
    probes = []
    for number in range(_PROBES):
        board.wait(_PROBE_EVERY_S if number else TICK_S)
        probes.append(Probe(host_clock(), board.request("probe", "probe").fields))
    active = board.pin_counts(since=counts)
    return Measurements(
        board.project.settings,
        identity,
        list(filter(None, map(status_in, board.messages[warm_message:]))),
        probes,
        active,
        [line.fields["reset"] for line in board.messages[first_message:] if is_reset(line)],
        board.link.lost + board.link.damaged,
    )
