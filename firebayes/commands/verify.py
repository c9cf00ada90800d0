"""firebayes verify"""

from pathlib import Path
from typing import Annotated

import typer

from firebayes.commands.options import ColumnOption, ModelOption, column_map


def verify(
    logs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LOG...]", help="Log files or scenarios. Default: all of NIST's."),
    ] = None,
    on: Annotated[
        str, typer.Option("--on", "--port", "-p", metavar="renode|PORT", help="The target.")
    ] = "renode",
    model: ModelOption = None,
    column: ColumnOption = None,
    image: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.bin",
            exists=True,
            dir_okay=False,
            help="Run this flash image in Renode, not a fresh build.",
        ),
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE.xml", help="Also write the results as JUnit XML.")
    ] = None,
) -> None:
    """Check that the target's classes, alarms and scores equal the reference's, row by row."""
    from rich.console import Console
    from rich.progress import track

    from firebayes.codegen.project.project import Project
    from firebayes.hil import parity
    from firebayes.hil.replay import find_log
    from firebayes.hil.target import RENODE, connect
    from firebayes.trainer.base.errors import FirebayesError, InputError

    if image and on != RENODE:
        raise InputError("--image is for Renode; a board on a port runs what was flashed")
    project = Project.find(model=model)
    given = [find_log(log, column_map(column)) for log in logs or []]
    results: list[parity.Result] = []
    try:
        with connect(project, on, image) as target:
            results.append(parity.check_tables(target))
            cases = parity.cases(project, given or parity.standard_logs())
            for case in track(cases, "Verifying", console=Console(stderr=True), transient=True):
                results.append(parity.check(target, case))
    except FirebayesError as error:
        results.append(parity.Result("target", 0, 0, str(error), 0))
        raise
    finally:
        if junit:
            parity.write_junit(results, junit)
    for result in results:
        if result.problem:
            print(f"{result.name}: {result.problem}")
    print(f"Model {project.model.hash} on {on}: {parity.summary(results)}")
    parity.require(results)
