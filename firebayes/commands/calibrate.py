"""firebayes calibrate"""

import sys
from typing import Annotated

import typer

from firebayes.commands.options import PortOption


def calibrate(
    port: PortOption = None,
    new_sensors: Annotated[
        bool,
        typer.Option(
            "--new-sensors",
            help="Forget the old calibration first. Only in air that you know to be clean.",
        ),
    ] = False,
) -> None:
    """Teach the board the present air as clean, and store that in its EEPROM."""
    from firebayes.hil import calibration
    from firebayes.hil.link import Link
    from firebayes.hil.ports import find_port

    with Link(port or find_port()) as link:
        if new_sensors:
            print("Forgetting the old calibration.", file=sys.stderr)
            calibration.forget(link)
        print("Calibrating: 152 s, once the sensors are warm. Keep the air still.", file=sys.stderr)
        calibration.calibrate(link)
    print("Calibrated and stored.")
