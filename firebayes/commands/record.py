"""firebayes record"""

from pathlib import Path
from typing import Annotated

import typer

from firebayes.commands.options import PortOption, SecondsOption
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.spec.units import CLASSES


def record(
    output: Annotated[
        Path,
        typer.Argument(metavar="LOG", help="The log to write; with --material, the DIR to add to."),
    ],
    port: PortOption = None,
    label: Annotated[
        str, typer.Option(metavar="NF|SF|OF", help="The label to start with. Default: none.")
    ] = "",
    material: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Record the material channels into DIR/NAME/."),
    ] = None,
    seconds: SecondsOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace LOG if it exists.")] = False,
) -> None:
    """Write a running board's readings to a log.

    The keys n, s and o label what follows as no fire, smoldering or open flame; u leaves it
    unlabelled, and q ends.
    """
    from firebayes.hil.monitor.recorder import Recorder, next_recording
    from firebayes.hil.monitor.session import record_session
    from firebayes.hil.monitor.watch import Watch

    if label and label.upper() not in CLASSES:
        raise InputError(f"--label {label} is unknown; choose {', '.join(CLASSES)}")
    if material is None:
        recorder = Recorder(output, overwrite=force)
    else:
        recorder = Recorder(next_recording(output, material), overwrite=False, material=True)
    with Watch(port) as watch:
        record_session(watch, recorder, label.upper(), seconds)
    print(f"{recorder.rows} rows in {recorder.path}" if recorder.rows else "nothing was recorded")
