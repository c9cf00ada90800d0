"""The users' keywords, and those that only these suites need."""

from dataclasses import replace

from elftools.elf.elffile import ELFFile

from firebayes import robot
from firebayes.codegen.project.project import Project
from firebayes.codegen.project.settings import Settings
from firebayes.trainer.spec.model import load_model
from firebayes.trainer.spec.units import TICK_S


class SuiteKeywords(robot.BoardKeywords):
    """Its boards have the default settings and the shipped model, wherever the suites are."""

    _material = None

    def just_calibrated_board(self, unit: str = "nominal", **settings) -> None:
        """Spares the 150 s until the first CO reading."""
        self.new_board(unit, **settings)
        self.board.start_calibrated()

    def use_a_simulated_material_model(self) -> None:
        """Trained on simulated odours, for the channels s1 to s3 in millivolts."""
        from firebayes.trainer.material.training import train

        self._material = train(_odours(seed=0)).model

    def put_odour_on_the_pins(self, material: str) -> None:
        """The start of a simulated recording that the model has not seen, a row per cycle."""
        odours = _odours(seed=1)
        pins = self.board.project.settings.material.pins
        recording = next(item for item in odours.items if item.material == material)
        for row in recording.values[:40]:
            for channel, millivolts in zip(odours.channels, row, strict=True):
                self.board.set_pin_volts(pins[channel], millivolts / 1000)
            self.board.wait(TICK_S)

    def address_of(self, symbol: str) -> str:
        with self.image.elf.open("rb") as file:
            (found,) = ELFFile(file).get_section_by_name(".symtab").get_symbol_by_name(symbol)
        return hex(found["st_value"] & ~1)

    def _project(self) -> Project:
        return Project(Settings(), load_model(None), self._material)


def _odours(seed: int):
    from firebayes.trainer.material.simulation import simulate_recordings

    volts = simulate_recordings(seed, channels=3, classes=3)
    return volts.holding(replace(item, values=1000 * item.values) for item in volts.items)
