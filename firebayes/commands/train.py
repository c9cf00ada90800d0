"""firebayes train"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from firebayes.commands.options import ColumnOption, column_map


def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to save.")],
    logs: Annotated[
        list[Path] | None, typer.Argument(metavar="[LOG]...", help="Labelled logs. Default: NIST.")
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="tuned|dwcnb|dwnb|nb", help="The last three are the paper's.")
    ] = "tuned",
    with_nist: Annotated[
        bool, typer.Option("--with-nist", help="Learn from NIST's fires as well as the logs.")
    ] = False,
    column: ColumnOption = None,
) -> None:
    """Fit a model to labelled logs, to NIST's fires, or to both."""
    from firebayes.trainer.base.stored import require_replaceable
    from firebayes.trainer.datasets import nist
    from firebayes.trainer.learning import training
    from firebayes.trainer.logs.logfile import read_log
    from firebayes.trainer.spec.model import Model, save_model
    from firebayes.trainer.spec.units import UNLABELLED

    require_replaceable(output, Model)
    examples = [read_log(path, column_map(column)) for path in logs or []]
    for path, log in zip(logs or [], examples, strict=True):
        if (log.label == UNLABELLED).all():
            print(f"{path} has no labelled row, so it teaches nothing.", file=sys.stderr)
    if with_nist or not logs:
        examples += [recording.log for recording in nist.recordings()]
    model = training.train(examples, method.lower())
    save_model(model, output)
    print(f"{output}: model {model.hash} ({model.method}), from {model.trained_on}")
