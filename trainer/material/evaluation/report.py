"""The results as one HTML page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from firebayes.trainer.material.evaluation import show
from firebayes.trainer.material.evaluation.evaluation import Results
from firebayes.trainer.material.evaluation.protocol import Protocol
from firebayes.trainer.material.fixed import UNKNOWN_NAME
from firebayes.trainer.report.page import Chart, write_page
from firebayes.trainer.report.table import Table

_MARKERS = "os^DvP*X<>"
_LEGEND_COLUMNS = 6


def write_report(path: Path, results: Results) -> None:
    """The tables of the terminal, the PCA scatter, and large confusion matrices as pictures."""
    large = len(results.classes) > show.MAX_TABLE_CLASSES
    held_out: list[Table | Chart] = [*show.held_out_tables(results)]
    if large and results.held_out:
        name, score = results.headline
        held_out.append(_confusion(f"Whole recordings, {name}", results, score.confusion))
    sections = {"New recordings": held_out}
    if protocol := results.paper_protocol:
        scatter = Chart(
            "The first two principal components of the best three corrections",
            partial(_draw_scatter, results, protocol),
            height_in=3.8 + 0.2 * len(results.classes) / _LEGEND_COLUMNS,
        )
        by_row: list[Table | Chart] = [*show.protocol_tables(results, protocol)]
        if large:
            by_row.append(_confusion("Split by row, PCA-PNN", results, protocol.confusion))
        sections["The paper's feature selection"] = [scatter, *show.selection_tables(protocol)]
        sections["The paper's protocol"] = by_row
    introduction, summary = show.introduction(results), show.summary(results)
    write_page(path, "Naming the material", introduction, sections, summary)


def _draw_scatter(results: Results, protocol: Protocol, figure: Figure) -> None:
    labels = np.array(protocol.labels)
    colours = colormaps["tab10"]
    for axes, (kind, pca) in zip(figure.subplots(1, 3), protocol.pca.items(), strict=True):
        # A single channel has no second component.
        points = np.pad(pca.scatter, ((0, 0), (0, 1)))[:, :2]
        shares = [*pca.proportion, 0]
        marks = [
            axes.plot(
                *points[labels == label].T,
                _MARKERS[label // colours.N],
                color=colours(label % colours.N),
                markersize=3,
                markeredgewidth=0,
                alpha=0.7,
            )[0]
            for label in range(len(results.classes))
        ]
        axes.set(title=kind, xlabel=f"PC 1, {shares[0]:.0%}", ylabel=f"PC 2, {shares[1]:.0%}")
    figure.legend(
        marks, results.classes, loc="outside lower center", ncols=_LEGEND_COLUMNS, markerscale=2
    )


def _confusion(title: str, results: Results, counts: list[list[int]]) -> Chart:
    draw = partial(_draw_confusion, results.classes, counts)
    return Chart(f"{title}: share of each class's rows by answer", draw, height_in=9)


def _draw_confusion(classes: Sequence[str], counts: list[list[int]], figure: Figure) -> None:
    shares = 100 * np.array(counts) / np.maximum(np.sum(counts, axis=1, keepdims=True), 1)
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", norm=PowerNorm(0.5, 0, 100), interpolation="none")
    answers = [*classes, UNKNOWN_NAME][: shares.shape[1]]
    size = min(8, 400 / len(classes))
    axes.set_xticks(range(len(answers)), answers, rotation=90, fontsize=size)
    axes.set_yticks(range(len(classes)), classes, fontsize=size)
    axes.set(xlabel="answer", ylabel="actual")
    figure.colorbar(image, shrink=0.5, label="%")
