"""The live terminal view of a board."""

import math
from collections import deque
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from firebayes.hil.monitor.status import Status
from firebayes.hil.monitor.watch import Watch
from firebayes.trainer.spec.units import CO, HUMIDITY, SMOKE, TEMPERATURE

CLASS_NAMES = {"NF": "no fire", "SF": "smoldering", "OF": "open flame"}
CLASS_COLOURS = {"NF": "green", "SF": "yellow", "OF": "red"}

_BARS = "▁▂▃▄▅▆▇█"
_HISTORY_ROWS = 300
_SHARE_CELLS = 10
_BESIDE_SPARKLINE = 46
"""Columns that the frame, the name, the value and the share take."""

_ALARMS = {
    "none": ("no alarm", "bold black on green"),
    "fire": ("FIRE", "bold white on red"),
    "co": ("CARBON MONOXIDE", "bold white on red"),
    "fault": ("FAULT", "bold black on yellow"),
}
_BUZZER = {"t3": "temporal-3 (fire)", "t4": "temporal-4 (CO)", "chirp": "chirp (fault)"}
_HEATER = {"high": "high (cleaning)", "low": "low (measuring)", "fixed": "fixed, so no CO"}
_STATES = {"warmup": "warming up", "test": "self-test"}


class _Trace(NamedTuple):
    """`least_span` is the smallest range that fills a sparkline, so that noise looks flat."""

    name: str
    column: str
    field: str
    unit: str
    least_span: float


_TRACES = (
    _Trace("temperature", TEMPERATURE.column, "temp", "°C", 5),
    _Trace("smoke", SMOKE.column, "smoke", "%/m", 2),
    _Trace("CO", CO.column, "co", "ppm", 30),
    _Trace("humidity", HUMIDITY.column, "rh", "%RH", 20),
)


def sparkline(values: Sequence[float], least_span: float) -> str:
    """One bar for each value, and a blank for a missing one."""
    known = [value for value in values if math.isfinite(value)] or [0]
    low = min(known)
    step = max(max(known) - low, least_span) / (len(_BARS) - 1)
    return "".join(_BARS[round((v - low) / step)] if math.isfinite(v) else " " for v in values)


class View:
    """A rich renderable of the latest statuses. `footer` is shown below the frame."""

    def __init__(self, watch: Watch) -> None:
        self.footer = Text("Ctrl-C quits", "dim")
        self._watch = watch
        self._history: deque[Status] = deque(maxlen=_HISTORY_ROWS)

    def add(self, status: Status) -> None:
        self._history.append(status)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        watch, history = self._watch, list(self._history)
        parts: list[RenderableType] = []
        if trouble := watch.trouble or (not history and "waiting for the first line"):
            parts.append(Text(f" {trouble} ", "bold black on yellow"))
        if history:
            width = max(options.max_width - _BESIDE_SPARKLINE, 1)
            now = history[-1]
            # Old readings must not look like a board that is well.
            body = Group(_verdict(now, stale=bool(trouble)), "", _traces(history[-width:], width))
            parts += [body, "", _outputs(now)]
        identity = (
            watch.identity.get("board"),
            f"model {watch.identity.get('model', '?').lower()}",
        )
        yield Panel(
            Group(*parts),
            title=Text(" · ".join(filter(None, (watch.port, *identity)))),
            title_align="left",
            subtitle=Text(watch.tally),
            subtitle_align="right",
            border_style="dim",
        )
        yield self.footer


def _verdict(now: Status, stale: bool) -> Table:
    alarm, style = _ALARMS.get(now.word("alarm"), (now.word("alarm"), "bold"))
    name, state = now.word("class"), now.word("state")
    uptime = timedelta(seconds=round(now.row["time_s"]))
    line = Table.grid(expand=True)
    line.add_column()
    line.add_column(justify="right")
    line.add_row(
        Text.assemble(
            (f" last seen: {alarm} ", "dim") if stale else (f" {alarm} ", style),
            (f"  {CLASS_NAMES.get(name, name)}", f"bold {CLASS_COLOURS.get(name, '')}"),
            f"  {min(now.confidence, 0.99):.0%} confident",
        ),
        Text(f"{_STATES.get(state, state)}  {uptime}"),
    )
    return line


def _traces(history: list[Status], width: int) -> Table:
    now = history[-1]
    table = Table(box=None, padding=(0, 1, 0, 0), header_style="dim", pad_edge=False)
    table.add_column("", width=11, no_wrap=True)
    table.add_column("", width=7, justify="right", style="bold", no_wrap=True)
    table.add_column("", width=4, no_wrap=True)
    seconds = now.row["time_s"] - history[0].row["time_s"]
    table.add_column(f"last {seconds:.0f} s", width=width, style="cyan", no_wrap=True)
    table.add_column("evidence", width=_SHARE_CELLS + 5, no_wrap=True)
    for trace, share in zip(_TRACES, [*now.shares, None], strict=True):
        line = sparkline([status.row[trace.column] for status in history], trace.least_span)
        evidence = Text()
        if share is not None:
            full = round(_SHARE_CELLS * share / 100)
            evidence = Text.assemble(
                ("━" * full, "magenta"), ("─" * (_SHARE_CELLS - full), "dim"), f"{share:4}%"
            )
        table.add_row(trace.name, Text(now.word(trace.field)), trace.unit, line, evidence)
    return table


def _outputs(now: Status) -> Table:
    lit = now.word("led").split("+")
    leds = Text("  ").join(
        Text(f"● {colour}", f"bold {colour}") if colour in lit else Text(f"○ {colour}", "dim")
        for colour in ("green", "yellow", "red")
    )
    buzzer, heater, faults = map(now.word, ("buzzer", "heater", "faults"))
    table = Table.grid(padding=(0, 1))
    for width, style in ((11, "dim"), (28, ""), (6, "dim"), (None, "")):
        table.add_column(width=width, style=style)
    table.add_row("LEDs", leds, "buzzer", Text(_BUZZER.get(buzzer, buzzer)))
    table.add_row(
        "MQ-7 heater",
        Text(_HEATER.get(heater, heater)),
        "faults",
        Text(faults.replace(",", ", "), "" if faults == "none" else "bold yellow"),
    )
    if now.material:
        table.add_row("material", Text(now.material, "bold"))
    return table
