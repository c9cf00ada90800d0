"""A recording in progress: the keys that switch the label, and what is shown meanwhile."""

import sys
from contextlib import nullcontext, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from firebayes.hil.monitor.keys import key_presses
from firebayes.hil.monitor.plain import with_notices
from firebayes.hil.monitor.recorder import Recorder
from firebayes.hil.monitor.view import CLASS_COLOURS, CLASS_NAMES, View
from firebayes.hil.monitor.watch import Watch

_LABEL_KEYS = {"n": "NF", "s": "SF", "o": "OF", "u": ""}


def record_session(watch: Watch, recorder: Recorder, label: str, seconds: float | None) -> None:
    """Record until q, Ctrl-C or `seconds` of the board's time."""
    view = View(watch)
    console = Console(stderr=True)
    shown = console.is_terminal
    statuses = watch.statuses(seconds)
    live = Live(view, console=console) if shown else nullcontext()
    with key_presses() as pressed, live, suppress(KeyboardInterrupt):
        for status in statuses if shown else with_notices(watch, statuses):
            keys = pressed().lower()
            for key in keys:
                label = _LABEL_KEYS.get(key, label)
            if status:
                recorder.write(status, label)
                view.add(status)
            view.footer = _footer(recorder, label)
            if "q" in keys:
                break
    if not shown:
        print(watch.tally, file=sys.stderr)


def _footer(recorder: Recorder, label: str) -> Text:
    footer = Text.assemble(("● ", "red"), f"{recorder.rows} rows in {recorder.path}\n")
    for key, choice in ({} if recorder.material else _LABEL_KEYS).items():
        style = f"bold black on {CLASS_COLOURS.get(choice, 'white')}" if choice == label else "dim"
        footer.append(f" {key}: {CLASS_NAMES.get(choice, 'no label')} ", style)
    return footer.append(" q: end", "dim")
