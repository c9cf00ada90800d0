"""firebayes classify"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from firebayes.commands.options import ColumnOption, ModelOption, column_map


def classify(
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="A CSV log, or a capture of the board's output.")
    ],
    model: ModelOption = None,
    on: Annotated[
        str,
        typer.Option("--on", metavar="host|renode|PORT", help="What computes the answers."),
    ] = "host",
    column: ColumnOption = None,
) -> None:
    """Print the class and the alarm for each row of a log, as CSV."""
    import pandas as pd

    from firebayes.codegen.project.project import Project
    from firebayes.trainer.logs.csv_output import write_csv
    from firebayes.trainer.logs.logfile import read_log
    from firebayes.trainer.spec.units import ALARMS, CLASSES

    project = Project.find(model=model)
    rows = read_log(log, column_map(column))
    if on == "host":
        from firebayes.trainer.reference import detector

        answers = detector.classify(project.model, rows, project.settings.dht11.ceiling_c)
    else:
        from firebayes.hil.target import connect

        with connect(project, on) as target:
            answers = target.classify(rows)
    table = {
        "time_s": rows.time_s,
        "class": pd.Categorical.from_codes(answers.fire_class, pd.Index(CLASSES)),
        "alarm": pd.Categorical.from_codes(answers.alarm, pd.Index(ALARMS)),
        "score_sf": answers.scores[:, 0],
        "score_of": answers.scores[:, 1],
    }
    write_csv(pd.DataFrame(table), sys.stdout)
