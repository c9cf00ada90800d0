"""firebayes emulate"""

import math
import sys
from typing import Annotated

import typer

from firebayes.commands.options import ColumnOption, ModelOption, SecondsOption, column_map
from firebayes.trainer.base.errors import InputError


def emulate(
    log: Annotated[
        str | None,
        typer.Argument(
            metavar="[LOG]",
            help="A log file, a simulated scenario such as flaming, or a NIST log such as "
            "SDC41_B. Default: clean air.",
        ),
    ] = None,
    model: ModelOption = None,
    column: ColumnOption = None,
    speed: Annotated[
        float, typer.Option(min=0, metavar="N", help="Times real time; 0 is as fast as it goes.")
    ] = 1,
    seconds: SecondsOption = None,
    new: Annotated[
        bool, typer.Option("--new", help="Start as a new board does: cold and uncalibrated.")
    ] = False,
    fault: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Break a sensor, as in mq2-open. Can be repeated."),
    ] = None,
) -> None:
    """Run the board in Renode with a log on its sensors, and print its serial port."""
    from firebayes.codegen.project.project import Project
    from firebayes.hil.emulated_board import emulated_board, fault_command
    from firebayes.hil.ports import announced
    from firebayes.hil.relay import public_port
    from firebayes.hil.replay import Air, clean_air_before, find_log
    from firebayes.trainer.spec.units import TICK_S

    if not (speed == 0 or 0.01 <= speed < math.inf):
        raise InputError(f"--speed {speed}: give 0, or a number from 0.01 up")
    project = Project.find(model=model)
    recording = find_log(log, column_map(column)) if log else None
    breakages = [fault_command(name) for name in fault or []]
    air = clean_air_before(recording) if recording else Air()
    print("Starting the board in Renode.", file=sys.stderr)
    with emulated_board(project) as board:
        if new:
            board.set_air(**air._asdict())
        else:
            board.commission(air)
        for command in breakages:
            board.renode(command)
        if recording:
            length_s = board.play(recording)
            print(
                f"Playing {recording.name}, {length_s:.0f} s; its last row stays.", file=sys.stderr
            )
        board.close()
        with public_port(board.link.port) as (port, pump), announced(port):
            board.renode(f"supply Speed {speed:f}")
            board.renode("start")
            print(port, flush=True)
            print("Try `firebayes monitor` in another terminal. Ctrl-C ends this.", file=sys.stderr)
            kind, tail, cycles = b" live ", b"", 0
            while seconds is None or cycles * TICK_S < seconds:
                sent = tail + pump()
                cycles += sent.count(kind)
                tail = sent[1 - len(kind) :]
