"""firebayes monitor"""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from firebayes.commands.options import PortOption, SecondsOption


def monitor(
    port: PortOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON lines.")] = False,
    seconds: SecondsOption = None,
) -> None:
    """Watch a running board. Into a pipe or a file, print CSV."""
    from firebayes.hil.monitor.watch import Watch

    with Watch(port) as watch, suppress(KeyboardInterrupt):
        if sys.stdout.isatty() and not as_json:
            from rich.live import Live

            from firebayes.hil.monitor.view import View

            view = View(watch)
            with Live(view):
                for status in filter(None, watch.statuses(seconds)):
                    view.add(status)
            return
        from firebayes.hil.monitor.plain import print_rows

        print_rows(watch, watch.statuses(seconds), as_json)
    print(watch.tally, file=sys.stderr)
