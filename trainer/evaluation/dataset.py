"""What is evaluated: recordings, the views in which they are scored, and the folds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets import nist
from firebayes.trainer.datasets.nist import Recording
from firebayes.trainer.datasets.views import board_view
from firebayes.trainer.logs.log import Log
from firebayes.trainer.logs.logfile import read_log
from firebayes.trainer.spec.units import CLASSES, UNLABELLED

View = Callable[[Log], Log]
MAX_FOLDS = 20


def unchanged(log: Log) -> Log:
    """The view of a log as it is."""
    return log


@dataclass(frozen=True)
class Fold:
    """Recordings to score, and the logs that their models may learn from."""

    held_out: Sequence[Recording]
    training: Sequence[Log]


@dataclass(frozen=True)
class Dataset:
    """Recordings of the same `fire` always stay on one side of a fold."""

    recordings: Sequence[Recording]
    views: Mapping[str, View]
    is_nist: bool = False
    always_trained_on: Sequence[Log] = ()

    @property
    def fires(self) -> list[str]:
        return list(dict.fromkeys(recording.fire for recording in self.recordings))

    def fold(self, fires: Sequence[str] = ()) -> Fold:
        """The fold that holds out `fires`."""
        kept = [each.log for each in self.recordings if each.fire not in fires]
        held_out = [each for each in self.recordings if each.fire in fires]
        return Fold(held_out, [*kept, *self.always_trained_on])

    def folds(self, at_most: int = MAX_FOLDS) -> list[Fold]:
        """One fold per fire or, if that makes too many, fires of each kind dealt out in turn."""
        kind = {recording.fire: recording.kind for recording in self.recordings}
        fires = sorted(self.fires, key=kind.__getitem__)
        count = min(at_most, len(fires))
        return [self.fold(fires[first::count]) for first in range(count)]


def classes_in(logs: Sequence[Log]) -> list[str]:
    """The classes that label at least one row."""
    return [name for index, name in enumerate(CLASSES) if any(index in log.label for log in logs)]


def nist_dataset() -> Dataset:
    """NIST's fires, as measured and as the board's sensors would report them."""
    return Dataset(nist.recordings(), {"lab": unchanged, "board": board_view}, is_nist=True)


def own_dataset(
    paths: Sequence[Path], columns: Mapping[str, str] | None = None, with_nist: bool = False
) -> Dataset:
    """Each file is one recording. `with_nist` adds NIST's fires to every fold's training."""
    recordings = []
    first_with: dict[bytes, Path] = {}
    stems_differ = len({path.stem for path in paths}) == len(paths)
    for path in paths:
        log = read_log(path, columns)
        if np.all(log.label == UNLABELLED):
            raise InputError(f"{path} has no labelled row to score; add a label column")
        readings = log.readings().tobytes()
        if readings in first_with:
            raise InputError(
                f"{path} holds the same readings as {first_with[readings]}, so it cannot be "
                "held out; name only one of them"
            )
        first_with[readings] = path
        name = _printable(path.stem if stems_differ else str(path))
        recordings.append(Recording(replace(log, name=name), name, "+".join(classes_in([log]))))
    extra = [recording.log for recording in nist.recordings()] if with_nist else []
    return Dataset(recordings, {"recorded": unchanged}, always_trained_on=extra)


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)
