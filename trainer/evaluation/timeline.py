"""One fire over time: readings, labels, our class and alarm, and the commercial alarms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from firebayes.trainer.datasets.nist import Recording
from firebayes.trainer.evaluation.dataset import View
from firebayes.trainer.evaluation.scoring import outcome
from firebayes.trainer.reference.detector import classify
from firebayes.trainer.spec.model import Model
from firebayes.trainer.spec.units import CLASSES

CLASS_COLOURS = {"NF": "#5aa86b", "SF": "#e0a526", "OF": "#cf3a2f"}

_CHANNELS = {"temperature_c": "°C", "smoke_pct_m": "smoke, %/m", "co_ppm": "CO, ppm"}
_ALARM_LINES = {
    "firebayes": ("black", "-"),
    "photoelectric": ("#1f6fd0", "--"),
    "ionization": ("#a040b0", ":"),
}
_MAX_POINTS = 1000


def draw_timelines(stations: Sequence[Recording], view: View, model: Model, figure: Figure) -> None:
    """One column for each station."""
    grid = figure.subplots(
        len(_CHANNELS) + 1,
        len(stations),
        sharex="col",
        squeeze=False,
        height_ratios=[1] * len(_CHANNELS) + [0.6],
    )
    shown: dict[str, Line2D] = {}
    for column, station in zip(grid.T, stations, strict=True):
        shown |= _draw_station(replace(station, log=view(station.log)), model, list(column))
    for axes, unit in zip(grid[:-1, 0], _CHANNELS.values(), strict=True):
        axes.set_ylabel(unit)
    classes = [Patch(color=colour, label=name) for name, colour in CLASS_COLOURS.items()]
    alarms = [shown[name] for name in _ALARM_LINES if name in shown]
    figure.legend(handles=[*alarms, *classes], loc="outside lower center", ncols=6)


def _draw_station(station: Recording, model: Model, column: Sequence[Axes]) -> dict[str, Line2D]:
    log, (*plots, strips) = station.log, column
    answers = classify(model, log)
    # A long log is thinned to the largest value of each stretch, so that no peak is lost.
    starts = np.arange(0, len(log), -(-len(log) // _MAX_POINTS))
    for axes, channel in zip(plots, _CHANNELS, strict=True):
        peaks = np.fmax.reduceat(getattr(log, channel), starts)
        axes.plot(log.time_s[starts], peaks, color="0.45", linewidth=1, drawstyle="steps-post")
    plots[0].set_title(log.name)

    classes = np.maximum.reduceat([answers.fire_class, log.label], starts, axis=1)
    colours = ListedColormap(["white", *CLASS_COLOURS.values()])
    edges = np.r_[log.time_s[starts], log.time_s[-1] + 1]
    strips.pcolormesh(
        edges, [0, 1, 2], classes, cmap=colours, vmin=-1.5, vmax=len(CLASSES) - 0.5, rasterized=True
    )
    strips.axhline(1, color="white")
    strips.set_yticks([0.5, 1.5], ["class", "label"])
    strips.set_xlabel("time, s")

    times_s = outcome(log, answers.alarm).alarm_s, station.photo_s, station.ion_s
    return {
        name: axes.axvline(time_s, color=colour, linestyle=dashes, linewidth=1.2, label=name)
        for (name, (colour, dashes)), time_s in zip(_ALARM_LINES.items(), times_s, strict=True)
        for axes in plots
        if time_s is not None
    }
