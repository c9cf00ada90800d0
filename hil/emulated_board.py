"""The board in Renode, with a hand on its air, its wiring, its button and its power."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from firebayes.codegen.project.chips import pin_index
from firebayes.codegen.project.project import Project
from firebayes.codegen.toolchain.build import build
from firebayes.hil.board import Board
from firebayes.hil.emulator import Execute, machine, renode
from firebayes.hil.link import REPLY_TIMEOUT_S
from firebayes.hil.lockstep import compare_with_reference
from firebayes.hil.replay import Air, air_rows, find_log
from firebayes.hil.target import Target
from firebayes.trainer.base.errors import CheckFailed, InputError
from firebayes.trainer.logs.log import Log

LEDS = ("green", "yellow", "red")
FAULTS = {
    f"{sensor}-{fault}": f'{sensor} Fault "{fault.capitalize()}"'
    for sensor, faults in {
        "dht11": ("absent", "stuck", "zeros", "checksum"),
        "mq2": ("open", "short"),
        "mq7": ("open", "short"),
    }.items()
    for fault in faults
} | {"adc": "adc Stalled true"}
"""The monitor command for each fault, under the name that the board reports it by."""

_AIR_PROPERTIES = ("Temperature", "Humidity", "Smoke", "Co")
_LONGEST_PATTERN_S = 6


class Pulse(NamedTuple):
    """A span in which an LED or the buzzer was on. `end` is None while it still is."""

    start: float
    end: float | None


def fault_command(fault: str) -> str:
    if fault not in FAULTS:
        raise InputError(f"{fault!r} is no fault; there are {', '.join(FAULTS)}")
    return FAULTS[fault]


class EmulatedBoard(Board):
    """Virtual time passes only in its methods."""

    def __init__(self, project: Project, execute: Execute, folder: Path) -> None:
        super().__init__(project, str(folder / "serial"))
        self._execute = execute
        self._folder = folder
        self._pulses: dict[str, list[Pulse]] = {output: [] for output in (*LEDS, "buzzer")}

    def renode(self, command: str) -> str:
        """Run a command of Renode's monitor, which reaches every model."""
        return self._execute(command)

    @property
    def now(self) -> float:
        """Virtual seconds since the emulation began."""
        return self._number("supply Seconds")

    @property
    def air(self) -> Air:
        """What the sensors are in just now."""
        return Air(*(self._number(f"air {name}") for name in _AIR_PROPERTIES))

    def wait(self, seconds: float) -> None:
        with self._draining():
            self.renode(f'emulation RunFor "{seconds:.6f}"')

    def commission(self, air: Air | None = None) -> None:
        """What a new board needs: power in clean air, the warm-up, and a calibration."""
        self.set_air(**(air or Air())._asdict())
        self.wait(0.1)
        self.calibrate()

    def set_air(self, **values: float) -> None:
        """Hold temperature_c, humidity_pct, smoke_pct_m or co_ppm. This ends a `play`."""
        properties = dict(zip(Air._fields, _AIR_PROPERTIES, strict=True))
        for name, value in values.items():
            if name not in properties:
                raise InputError(f"the air has no {name}; it has {', '.join(properties)}")
            self.renode(f"air {properties[name]} {float(value):f}")

    def play(self, source: Log | Path | str) -> float:
        """Put a log or a scenario on the sensors from now on, and return its length in seconds.

        Its temperature and humidity are shifted to start where the air is now.
        """
        log = find_log(source)
        rows, seconds = air_rows(log), log.time_s - log.time_s[0]
        rows[:, :2] += self.air[:2] - rows[0, :2]
        rows[:, 1] = rows[:, 1].clip(0, 100)
        script = self._folder / "air.csv"
        np.savetxt(script, np.column_stack([seconds, rows]), fmt="%.3f", delimiter=",")
        self.renode(f'air Play "{script}"')
        return float(seconds[-1])

    def set_pin_volts(self, pin: str, volts: float) -> None:
        """Hold an ADC pin, such as a material channel's, at a voltage."""
        self.renode(f"adc SetVolts {pin_index(pin.upper())} {volts:f}")

    def inject_fault(self, fault: str) -> None:
        """Break a sensor. The names are those that the board reports, such as "mq2-open"."""
        self.renode(fault_command(fault))

    def clear_faults(self) -> None:
        for sensor in ("dht11", "mq2", "mq7"):
            self.renode(f'{sensor} Fault "None"')
        self.renode("adc Stalled false")

    def press_button(self, seconds: float = 0.3) -> None:
        self.renode("panel Pressed true")
        self.wait(seconds)
        self.renode("panel Pressed false")

    def reset(self) -> None:
        """Press the reset button; the sensors keep their power."""
        self.renode("supply PressReset")
        self.wait(0.2)

    def power_cycle(self) -> None:
        """RAM is lost and the sensors go cold; the EEPROM stays."""
        self.renode("supply CutPower")
        self.wait(0.2)

    def pulses(self, output: str, since: float = 0) -> list[Pulse]:
        """When the pin of "green", "yellow", "red" or "buzzer" was high, from `since` on."""
        for change in self.renode("panel TakeChanges").split():
            name, seconds, level = change.split(":")
            pulses = self._pulses[name]
            if level == "1":
                pulses.append(Pulse(float(seconds), None))
            else:
                pulses[-1] = pulses[-1]._replace(end=float(seconds))
        return [pulse for pulse in self._pulses[output] if pulse.end is None or pulse.end > since]

    def leds(self) -> set[str]:
        """The LEDs whose pins go high in the next few seconds, which this lets pass."""
        since = self._watch()
        return {led for led in LEDS if self.pulses(led, since)}

    def is_sounding(self) -> bool:
        """Whether the buzzer's pin pulses more than a chirp in the next few seconds."""
        return len(self.pulses("buzzer", self._watch())) > 1

    def check(self) -> int:
        """Hold the whole run against the reference and the models' rules; returns its cycles."""
        if complaints := self.renode("rcc Complaints").strip():
            raise CheckFailed(f"silicon would not put up with this: {complaints}")
        return compare_with_reference(self.project, self.messages)

    @contextmanager
    def target(self) -> Iterator[Target]:
        self.renode("start")
        try:
            yield Target(self.link, self.project)
        finally:
            with self._draining():
                self.renode("pause")

    def _number(self, command: str) -> float:
        return float(self.renode(command).replace(",", "."))

    def _type(self, content: bytes) -> None:
        # Virtual time would outrun bytes on their way through the pty.
        self.renode(f'usart SendHex "{content.hex()}"')

    def _watch(self) -> float:
        self.wait(0.2)  # The panel follows a cycle at its next tick.
        since = self.now
        self.wait(_LONGEST_PATTERN_S)
        return since

    @contextmanager
    def _draining(self) -> Iterator[None]:
        """Read the pty meanwhile, since Renode stops at a full one, and then catch up with it."""
        done = threading.Event()

        def drain() -> None:
            while not done.is_set():
                self.link.read(0)

        reader = threading.Thread(target=drain, daemon=True)
        reader.start()
        try:
            yield
        finally:
            done.set()
            self.link.wake()
            reader.join()
        sent = int(self.renode("usart LinesSent"), 0)
        while self.link.lines < sent and self.link.read(REPLY_TIMEOUT_S):
            pass


@contextmanager
def emulated_board(
    project: Project, execute: Execute | None = None, image: Path | None = None
) -> Iterator[EmulatedBoard]:
    """A new board, not yet powered, in the Renode behind `execute` or in one of its own."""
    with ExitStack() as stack:
        shared = execute is not None
        execute = execute or stack.enter_context(renode())
        image = image or build(project).bin
        folder = stack.enter_context(machine(execute, project.settings, image))
        if shared:
            stack.callback(execute, "Clear")
        yield stack.enter_context(closing(EmulatedBoard(project, execute, folder)))
