"""Robot keywords for the emulated board. They drive the Renode that its test runner started."""

import itertools
import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile
from robot.libraries.BuiltIn import BuiltIn

from codegen.build import Image, build
from codegen.project import Project
from codegen.settings import Settings
from hil.emulated_board import EmulatedBoard, emulated_board
from hil.replay import Air
from trainer.errors import CheckFailed
from trainer.model import load_model

_TIMING_TOLERANCE_S = 0.002
_images: dict[str, Image] = {}


class BoardKeywords:
    """A case starts with a new or a calibrated board, which is then also `${board}`."""

    ROBOT_LIBRARY_SCOPE = "TEST"
    board: EmulatedBoard
    image: Image

    def __init__(self) -> None:
        self._stack = ExitStack()

    def new_board(self, material: Path | None = None, **settings: str) -> None:
        """A cold, uncalibrated board. Settings are given as in `mq7.heater=fixed`."""
        sections: dict[str, Any] = {}
        for key, value in settings.items():
            *path, name = key.split(".")
            section = sections
            for part in path:
                section = section.setdefault(part, {})
            section[name] = value
        material_model = None
        if material:
            from trainer.material.model import load_material_model

            material_model = load_material_model(material)
        project = Project(Settings.model_validate(sections), load_model(None), material_model)
        key = repr((material, settings))
        self.image = _images[key] = _images.get(key) or build(project)
        self.board = self._stack.enter_context(emulated_board(project, _execute, self.image.bin))
        BuiltIn().set_test_variable("${board}", self.board)

    def calibrated_board(self, material: Path | None = None, **settings: str) -> None:
        self.new_board(material, **settings)
        self.board.commission(Air())

    def check_and_remove_board(self) -> None:
        """Every case also holds its whole run against the reference and the models' rules."""
        with self._stack:
            assert self.board.check() > 0

    def remove_board(self) -> None:
        self._stack.close()

    def wait(self, seconds: float) -> None:
        self.board.wait(seconds)

    def set_air(self, **values: float) -> None:
        self.board.set_air(**values)

    def ramp_air(self, name: str, start: float, end: float, seconds: int) -> None:
        for second in range(2, seconds + 1, 2):
            self.board.set_air(**{name: start + (end - start) * second / seconds})
            self.board.wait(2)

    def play(self, source: str) -> float:
        return self.board.play(source)

    def press_button(self, seconds: float = 0.3) -> None:
        self.board.press_button(seconds)

    def inject_fault(self, fault: str) -> None:
        self.board.inject_fault(fault)

    def clear_faults(self) -> None:
        self.board.clear_faults()

    def press_reset(self) -> None:
        self.board.reset()

    def cycle_power(self) -> None:
        self.board.power_cycle()

    def calibrate(self) -> None:
        self.board.calibrate()

    def calibration_should_be_refused(self, why: str) -> None:
        before = self.board.identify()["clean"]
        try:
            self.board.calibrate()
        except CheckFailed:
            verdict = next(line for line in reversed(self.board.messages) if line.kind == "cal")
            assert verdict.fields.get("reason") == why, verdict
        else:
            raise AssertionError("the calibration was accepted")
        assert self.board.identify()["clean"] == before

    def wait_for(self, key: str, value: str, within: float) -> None:
        """Wait until a field of the live line has this value."""
        for _ in range(math.ceil(within / 2)):
            self.board.wait(2)
            if self._live()[-1][key] == value:
                return
        raise AssertionError(f"no {key}={value} within {within} s: {self._live()[-1]}")

    def should_stay(self, key: str, value: str, seconds: float) -> None:
        """Let that time pass; in each of its cycles the field must have this value."""
        before = len(self._live())
        self.board.wait(seconds)
        cycles = self._live()[before:]
        assert len(cycles) >= seconds // 2 - 1, f"only {len(cycles)} cycles in {seconds} s"
        for fields in cycles:
            assert fields[key] == value, fields

    def should_stay_quiet_and_green(self, seconds: float) -> None:
        self.board.wait(0.2)
        since = self.board.now
        self.should_stay("alarm", "none", seconds)
        self.should_not_have_been_on("buzzer", since)
        green = self.board.pulses("green", since)
        assert [pulse.end for pulse in green] == [None], green

    def should_not_have_been_on(self, output: str, since: float = 0) -> None:
        pulses = self.board.pulses(output, since)
        assert not pulses, f"{output} was on: {pulses[:3]}"

    def leds_should_be(self, *leds: str) -> None:
        lit = self.board.leds()
        assert lit == set(leds), lit

    def should_pulse(self, output: str, *seconds: float) -> None:
        """For three rounds the pin must be on, off, on, off ... for these times."""
        self.board.wait(0.2)
        since = self.board.now
        self.board.wait(4 * sum(seconds))
        pulses = [pulse for pulse in self.board.pulses(output, since) if pulse.start > since]
        edges = [edge for pulse in pulses for edge in pulse if edge is not None]
        spans = [later - earlier for earlier, later in itertools.pairwise(edges)]
        for first in range(0, len(seconds), 2):
            found = spans[first : first + 3 * len(seconds) - 1]
            pairs = zip(found, itertools.cycle(seconds))
            if len(found) >= 2 * len(seconds) and all(
                abs(span - wanted) < _TIMING_TOLERANCE_S for span, wanted in pairs
            ):
                return
        raise AssertionError(f"{output} did {[round(span, 3) for span in spans]}")

    def address_of(self, symbol: str) -> str:
        with self.image.elf.open("rb") as file:
            (found,) = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name(symbol)
        return hex(found["st_value"] & ~1)

    def _live(self) -> list[dict[str, str]]:
        return [message.fields for message in self.board.messages if message.kind == "live"]


def _execute(command: str) -> str:
    return str(BuiltIn().run_keyword("Execute Command", command.replace("=", "\\=")))
