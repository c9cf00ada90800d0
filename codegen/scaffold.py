"""The files of a user's own project."""

import json
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from firebayes.codegen.emit.render import render
from firebayes.codegen.project.chips import BOARDS
from firebayes.codegen.project.project import SETTINGS_FILE
from firebayes.codegen.project.settings import OWN_SENSORS, Settings
from firebayes.codegen.toolchain.pio_setup import platformio_files
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.base.files import write_whole
from firebayes.trainer.spec.model import load_model, save_model

MODEL_FILE = "model.json"


def settings_text(settings: Settings) -> str:
    """A firebayes.toml for the board in `settings`, with every other setting as a comment."""
    return render(
        f"project/{SETTINGS_FILE}", settings=settings, boards=BOARDS, own_sensors=OWN_SENSORS
    )


def write_project(folder: Path, board: str) -> dict[str, bool]:
    """Write each file that is missing. Returns all their names, with True for those written."""
    if board.lower() not in BOARDS:
        raise InputError(f"--board {board} is unknown; choose {' or '.join(BOARDS)}")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder")
    files = {
        SETTINGS_FILE: settings_text(Settings(board=board, model=Path(MODEL_FILE))),
        **platformio_files(),
        "tests/test_alarm.py": render("project/test_alarm.py"),
        ".github/workflows/alarm.yml": render("project/workflow.yml", source=_public_source()),
        ".gitignore": render("project/gitignore"),
    }
    missing = {name: not (folder / name).exists() for name in (*files, MODEL_FILE)}
    for name, text in files.items():
        if missing[name]:
            write_whole(folder / name, text)
    if missing[MODEL_FILE]:
        save_model(load_model(None), folder / MODEL_FILE)
    return missing


def _public_source() -> str:
    """The address and commit that this firebayes was installed from, if CI could reach it too."""
    origin = json.loads(distribution("firebayes").read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or address.scheme != "https":
        return ""
    host = address.netloc.rpartition("@")[2]
    return f"git+https://{host}{address.path}@{origin['vcs_info']['commit_id']}"
