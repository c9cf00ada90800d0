"""Writing a project's generated C: for the firmware, or the detector alone as a library."""

import json
import re
from pathlib import Path

from firebayes.codegen.emit.board_sources import board_sources
from firebayes.codegen.emit.model_sources import model_sources
from firebayes.codegen.project.project import FIRMWARE, Project
from firebayes.trainer.base.files import write_files
from firebayes.trainer.spec.model import Model

_INCLUDE = re.compile(r'^#\s*include "(.+)"', re.M)


def firmware_folders(project: Project) -> list[Path]:
    """The folders of hand-written C that go into the project's image."""
    names = ["core", "drivers", "board", *(["material"] if project.material_model else [])]
    return [FIRMWARE, *(FIRMWARE / name for name in names)]


def generate_firmware(project: Project, folder: Path) -> list[Path]:
    """Write the tables, constants and linker script, and build.json, which says what to compile."""
    folder = folder.resolve()
    files = model_sources(project.model) | board_sources(project.settings, project.material_model)
    if project.material_model:
        from firebayes.codegen.emit.material_sources import material_sources

        files |= material_sources(project.material_model)
    folders = firmware_folders(project)
    sources = [source for each in folders for source in sorted(each.glob("*.c"))]
    sources += [folder / name for name in files if name.endswith(".c")]
    chip = project.settings.chip
    plan = {
        "board": {
            "id": chip.pio_board,
            "flash_bytes": chip.flash_bytes,
            "ram_bytes": chip.ram_bytes,
        },
        "sources": sources,
        "include": [*folders, folder],
        "defines": ["FB_WITH_MATERIAL"] if project.material_model else [],
        "linker_script": folder / "firmware.ld",
    }
    files["build.json"] = json.dumps(plan, indent=2, default=str) + "\n"
    return write_files(folder, files)


def generate_library(model: Model, folder: Path) -> list[Path]:
    """Write the detector with the model's tables, as C99 that needs nothing else."""
    copies = {
        source.name: f"/* Copied by firebayes. Do not edit. */\n{source.read_text('utf-8')}"
        for source in sorted((FIRMWARE / "core").glob("*.[ch]"))
    }
    tables = model_sources(model)
    return write_files(folder, _needed_by("fb_detector.h", copies | tables) | tables)


def _needed_by(header: str, files: dict[str, str]) -> dict[str, str]:
    """`header` with all that it includes, and for each header the C file of the same name."""
    needed: dict[str, str] = {}
    waiting = [header]
    while waiting:
        name = waiting.pop()
        if name in files and name not in needed:
            needed[name] = files[name]
            waiting += [name.removesuffix(".h") + ".c", *_INCLUDE.findall(files[name])]
    return needed
