"""firebayes init"""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or an existing folder.")],
    board: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="stm32l151c8 (the default) or nucleo_l152re."),
    ] = None,
) -> None:
    """Start a PlatformIO project of your own. No file is ever replaced."""
    from firebayes.codegen.project.settings import Settings
    from firebayes.codegen.scaffold import write_project
    from firebayes.codegen.toolchain.pio_setup import choose_platform

    for name, written in write_project(folder, board or Settings().board).items():
        print(f"{'wrote' if written else 'kept '} {folder / name}")
    choose_platform(folder / ".pio")
    print(
        f"\nNext: cd {shlex.quote(str(folder))}, and match firebayes.toml to your wiring.\n"
        "Then `firebayes flash`, or without a board `firebayes emulate` or `pytest`.",
        file=sys.stderr,
    )
