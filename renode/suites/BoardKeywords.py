"""Robot keywords for the emulated board. They drive the Renode that its test runner started."""

import itertools
import math
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
from elftools.elf.elffile import ELFFile
from robot.libraries.BuiltIn import BuiltIn

from firebayes.codegen.project.project import Project
from firebayes.codegen.project.settings import Settings
from firebayes.codegen.toolchain.build import Image, build
from firebayes.hil.emulated_board import EmulatedBoard, emulated_board
from firebayes.hil.replay import Air
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.logs.log import Log
from firebayes.trainer.material.model import MaterialModel
from firebayes.trainer.material.recordings import Recordings
from firebayes.trainer.material.simulation import simulate_recordings
from firebayes.trainer.material.training import train
from firebayes.trainer.spec.model import load_model
from firebayes.trainer.spec.units import TICK_S

_TIMING_TOLERANCE_S = 0.002
_LONG_STEP_S = 10
_images: dict[str, Image] = {}


class BoardKeywords:
    """A case starts with a new or a calibrated board, which is then also `${board}`."""

    ROBOT_LIBRARY_SCOPE = "TEST"
    board: EmulatedBoard
    image: Image

    def __init__(self) -> None:
        self._stack = ExitStack()

    def new_board(self, material: MaterialModel | None = None, **settings: str) -> None:
        """A cold, uncalibrated board. Settings are given as in `mq7.heater=fixed`."""
        sections: dict[str, Any] = {}
        for key, value in settings.items():
            *path, name = key.split(".")
            section = sections
            for part in path:
                section = section.setdefault(part, {})
            section[name] = value
        project = Project(Settings.model_validate(sections), load_model(None), material)
        key = repr((material and material.hash, settings))
        self.image = _images[key] = _images.get(key) or build(project)
        self.board = self._stack.enter_context(emulated_board(project, _execute, self.image.bin))
        BuiltIn().set_test_variable("${board}", self.board)

    def calibrated_board(self, material: MaterialModel | None = None, **settings: str) -> None:
        self.new_board(material, **settings)
        self.board.commission(Air())

    def simulated_material_model(self) -> MaterialModel:
        """Trained on simulated odours, for the channels s1 to s3 in millivolts."""
        return train(_odours(seed=0)).model

    def put_odour_on_the_pins(self, material: str) -> None:
        """The start of a simulated recording that the model has not seen, a row per cycle."""
        odours = _odours(seed=1)
        pins = self.board.project.settings.material.pins
        recording = next(item for item in odours.items if item.material == material)
        for row in recording.values[:40]:
            for channel, millivolts in zip(odours.channels, row, strict=True):
                self.board.set_pin_volts(pins[channel], millivolts / 1000)
            self.board.wait(TICK_S)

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
        time_s = np.arange(seconds + 1.0)
        air = {key: np.full(len(time_s), value) for key, value in self.board.air._asdict().items()}
        air[name] = np.linspace(start, end, len(time_s))
        self.board.play(Log("ramp", time_s, label=np.zeros(len(time_s), np.int8), **air))
        self.board.wait(seconds)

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
        step_s = _LONG_STEP_S if within > 10 * _LONG_STEP_S else TICK_S
        for waited_s in range(0, math.ceil(within), step_s):
            before = len(self._live())
            self.board.wait(min(step_s, within - waited_s))
            if any(fields[key] == value for fields in self._live()[before:]):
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


def _odours(seed: int) -> Recordings:
    volts = simulate_recordings(seed, channels=3, classes=3)
    return volts.holding(replace(item, values=1000 * item.values) for item in volts.items)


def _execute(command: str) -> str:
    return str(BuiltIn().run_keyword("Execute Command", command.replace("=", "\\=")))
