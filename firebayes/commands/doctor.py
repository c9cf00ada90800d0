"""firebayes doctor"""

import typer

_COLOURS = {"ok": "green", "missing": "yellow", "stale": "yellow", "broken": "red"}


def doctor() -> None:
    """Report the tools, data and serial ports, with the fix for each thing missing."""
    from firebayes.hil.doctor import examine

    findings = examine()
    for name, (state, text) in findings.items():
        typer.echo(f"{name:13}{typer.style(f'{state:8}', _COLOURS[state])}{text}")
    if any(state == "broken" for state, _ in findings.values()):
        raise typer.Exit(1)
