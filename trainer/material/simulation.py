"""Simulated recordings of the paper's shape. They say nothing about real materials."""

import csv
import io
from pathlib import Path

import numpy as np

from firebayes.trainer.base.files import write_whole
from firebayes.trainer.material.model import MaterialModel
from firebayes.trainer.material.recordings import Recording, Recordings
from firebayes.trainer.material.training import Options, train
from firebayes.trainer.spec.units import TICK_S

_ROWS = 150
_CLEAN_ROWS = 10
_PAPER_COMPONENTS = 7


def simulate_recordings(
    seed: int = 0, channels: int = 8, classes: int = 9, per_class: int = 5
) -> Recordings:
    """Volts from an array that sits in clean air and then meets an odour, or stays in `ambient`.

    The array and the odours are the same for every seed. Baselines, strengths and noise vary.
    """
    array = np.random.default_rng(2016)
    baseline = array.uniform(0.3, 1.0, channels)
    odours = {"ambient": np.zeros(channels)}
    odours |= {f"odour_{n}": array.uniform(0, 1.5, channels) for n in range(1, classes)}
    draw = np.random.default_rng(seed)
    elapsed = np.maximum(np.arange(_ROWS) - _CLEAN_ROWS, 0)[:, None]
    items = []
    for material, response in odours.items():
        for number in range(1, per_class + 1):
            rise = draw.uniform(0.7, 1.3) * (1 - np.exp(-elapsed / draw.uniform(3, 8)))
            clean = baseline * draw.normal(1, 0.03, channels)
            volts = clean * (1 + rise * response) + draw.normal(0, 0.01, (_ROWS, channels))
            name = f"{material}/{number}.csv"
            items.append(Recording(name, material, volts.round(4), elapsed[:, 0] > 0, TICK_S))
    return Recordings(tuple(f"s{n + 1}" for n in range(channels)), tuple(items))


def paper_shape_model() -> MaterialModel:
    """8 channels, 9 classes, 600 patterns and 21 fused inputs, trained on simulated recordings."""
    return train(simulate_recordings(), Options("paper", components=_PAPER_COMPONENTS)).model


def write_recordings(recordings: Recordings, folder: Path) -> None:
    """A folder that `firebayes material` reads. The column `status` is 0 in clean air."""
    for recording in recordings.items:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["time_s", *recordings.channels, "status"])
        for row, (values, exposed) in enumerate(
            zip(recording.values.tolist(), recording.exposed, strict=True)
        ):
            writer.writerow([row * TICK_S, *values, int(exposed)])
        write_whole(folder / recording.name, text.getvalue())
