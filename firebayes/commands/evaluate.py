"""`firebayes evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from firebayes.commands.options import ColumnOption, column_map
from firebayes.trainer.base.errors import InputError


def evaluate(
    logs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[LOG]...", help="Labelled logs, one recording each. Default: NIST."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Also write one self-contained HTML page."),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Fewer folds, nuisance draws and runs.")
    ] = False,
    with_nist: Annotated[
        bool, typer.Option("--with-nist", help="Train every fold on NIST's fires too.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="MODEL", help="Score this model file, or 'shipped'; train nothing."
        ),
    ] = None,
    column: ColumnOption = None,
) -> None:
    """Measure accuracy, time to alarm and nuisance alarms, with each fire held out in turn."""
    if report and (report.suffix.lower() not in (".html", ".htm") or report.is_dir()):
        raise InputError(f"--report {report}: name a file that ends in .html")
    if model and with_nist:
        raise InputError("--model trains nothing, so it cannot go with --with-nist")

    from firebayes.trainer.evaluation import dataset, study, tables
    from firebayes.trainer.report.table import print_paragraphs, print_tables
    from firebayes.trainer.spec.model import load_model

    data = (
        dataset.own_dataset(logs, column_map(column), with_nist) if logs else dataset.nist_dataset()
    )
    effort = study.QUICK if quick else study.FULL
    if model:
        result = study.evaluate_model(
            data, load_model(None if model == "shipped" else model), effort
        )
    else:
        result = study.evaluate(data, effort)

    if as_json:
        print(json.dumps(result.figures, indent=2, allow_nan=False))
    else:
        print_paragraphs(tables.introduction(result.figures))
        print_tables(table for part in tables.sections(result.figures).values() for table in part)
    if report:
        from firebayes.trainer.evaluation.report import write_report

        typer.echo(f"Writing {report}", err=True)
        write_report(result, report)
