"""firebayes flash"""

import sys
from typing import Annotated

import typer

from firebayes.commands.build import describe
from firebayes.commands.options import ModelOption, PortOption
from firebayes.trainer.base.errors import CheckFailed, InputError


def flash(
    port: PortOption = None,
    model: ModelOption = None,
    verify: Annotated[
        bool, typer.Option(help="First check this very image against the reference, in Renode.")
    ] = True,
    check: Annotated[
        bool, typer.Option(help="Afterwards read the model's hash back over the serial port.")
    ] = True,
) -> None:
    """Build the firmware, verify it, and upload it through PlatformIO."""
    from firebayes.codegen.project.project import Project
    from firebayes.codegen.toolchain.build import build, upload
    from firebayes.hil.link import Link
    from firebayes.hil.parity import check_tables, require, require_parity
    from firebayes.hil.ports import find_port
    from firebayes.hil.target import Target

    project = Project.find(model=model)
    try:
        port = (port or find_port(emulated=False)) if check else None
    except InputError as error:
        raise InputError(f"{error}; or flash without the serial check: --no-check") from error
    image = build(project)
    print(describe(project, image), flush=True)
    if verify:
        print("Verifying the image in Renode.", file=sys.stderr)
        print(require_parity(project, image=image.bin), flush=True)
    upload(project, image)
    if port is None:
        print("Flashed.")
        return
    try:
        with Link(port) as link:
            require([check_tables(Target(link, project))])
    except CheckFailed as error:
        raise CheckFailed(
            f"the upload ended well, but the check after it failed: {error}"
        ) from error
    print(f"Flashed. The board on {port} runs model {project.model.hash}.")
