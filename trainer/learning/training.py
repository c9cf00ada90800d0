"""From labelled logs to a model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import GroupKFold

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets.labels import OF
from firebayes.trainer.datasets.views import board_view
from firebayes.trainer.learning import training_set
from firebayes.trainer.learning.bayes import WeightedNaiveBayes
from firebayes.trainer.learning.quantise import quantise
from firebayes.trainer.learning.tuned import MonotoneTables
from firebayes.trainer.logs.log import Log
from firebayes.trainer.reference.detector import features
from firebayes.trainer.spec.model import METHODS, Model
from firebayes.trainer.spec.rules import Feature
from firebayes.trainer.spec.units import CLASSES, SCORE_PER_NAT, UNLABELLED

PAPER_FEATURES = (Feature.RISE, Feature.SMOKE, Feature.CO)


class _Bins(NamedTuple):
    width: int
    """A power of two, which the MCU indexes with a shift."""
    origin: int = 0
    tells_flame: bool = False


# Heat starts above one degree, which may be no more than a DHT11's last digit turning over.
_TUNED_BINS = {
    Feature.RISE: _Bins(16, tells_flame=True),
    Feature.HEAT: _Bins(4, origin=7, tells_flame=True),
    Feature.HEAT_PEAK: _Bins(4, origin=7, tells_flame=True),
    Feature.SMOKE: _Bins(32),
    Feature.SMOKE_MEAN: _Bins(32),
    Feature.SMOKE_TREND: _Bins(128, tells_flame=True),
    Feature.CO_CONFIRMED: _Bins(32),
}
_TUNED_FEATURES = list(_TUNED_BINS)


class _Settings(NamedTuple):
    penalty: float
    flame_cost: float
    """How much more a row labelled OF weighs, beyond what its rarity gives it."""


_CANDIDATES = (_Settings(0.1, 3), _Settings(0.1, 1), _Settings(0.03, 3), _Settings(0.1, 9))
"""Inner folds choose one. The first wins a tie, and serves when there are too few fires."""

_INNER_FOLDS = 3
_ALARM_MARGIN = SCORE_PER_NAT // 2


def train(logs: Sequence[Log], method: str = "tuned") -> Model:
    """Fit a model to the labelled rows of `logs`, which must hold all three classes.

    The paper's methods see the logs as the board's sensors would report them. `tuned` sees them
    both that way and as they are, beside simulated nuisances and fires.
    """
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; there are {', '.join(METHODS)}")
    if method == "tuned":
        model = _train_tuned(logs)
    else:
        model = quantise(fit_paper(logs, method), PAPER_FEATURES, method)
    rows = sum(int(np.sum(log.label != UNLABELLED)) for log in logs)
    return model.model_copy(update={"trained_on": f"{rows} labelled rows of {len(logs)} logs"})


def fit_paper(logs: Sequence[Log], method: str) -> WeightedNaiveBayes:
    """The floating-point classifier that `train` quantises for one of the paper's methods."""
    logs = _labelled(logs)
    rows = np.concatenate([features(board_view(log))[:, PAPER_FEATURES] for log in logs])
    label = np.concatenate([log.label for log in logs])
    return WeightedNaiveBayes(method).fit(rows[label != UNLABELLED], label[label != UNLABELLED])


def fit_tuned(logs: Sequence[Log]) -> MonotoneTables:
    """The floating-point classifier that `train` quantises for the tuned method."""
    logs = _labelled(logs)
    labelled = training_set.labelled_examples(logs)
    onsets = [training_set.onset_examples(log) for log in logs]

    def fit(chosen: Sequence[int], settings: _Settings) -> MonotoneTables:
        given = training_set.join(labelled[index] for index in chosen)
        given.weight[given.label == OF] *= settings.flame_cost
        rows, label, weight = training_set.join(
            [given, *(onsets[index] for index in chosen), training_set.simulated_examples()]
        )
        widths, origins, escalating = zip(*_TUNED_BINS.values(), strict=True)
        tables = MonotoneTables(widths, origins, escalating, penalty=settings.penalty)
        return tables.fit(rows[:, _TUNED_FEATURES], label, weight)

    # NIST's logs of one fire differ in a station's letter, and must stay on one side.
    fires = [re.sub(r"_[A-Z]$", "", log.name) for log in logs]
    errors = dict.fromkeys(_CANDIDATES, 0.0)
    if len(set(fires)) >= 2 * _INNER_FOLDS:
        sizes = np.bincount(training_set.join(labelled).label)
        # What one wrong row takes from accuracy and balanced accuracy together.
        costs = 1 / sizes.sum() + 1 / (len(sizes) * sizes)
        for known, unseen in GroupKFold(_INNER_FOLDS).split(fires, groups=fires):
            rows, label, _ = training_set.join(labelled[index] for index in unseen)
            for settings in _CANDIDATES:
                answer = fit(known, settings).predict(rows[:, _TUNED_FEATURES])
                errors[settings] += costs[label[answer != label]].sum()
    return fit(range(len(logs)), min(_CANDIDATES, key=lambda settings: round(errors[settings], 9)))


def _train_tuned(logs: Sequence[Log]) -> Model:
    fitted = fit_tuned(logs)
    quiet = np.concatenate(training_set.quiet_evidence())[:, _TUNED_FEATURES]
    loudest = round(fitted.predict_joint_log_proba(quiet)[:, 1:].max() * SCORE_PER_NAT)
    model = quantise(fitted, _TUNED_FEATURES, "tuned")
    return model.model_copy(update={"alarm_score": max(loudest + _ALARM_MARGIN, 1)})


def _labelled(logs: Sequence[Log]) -> list[Log]:
    """The logs that have labels. Refuses them if a class is missing."""
    absent = [
        name
        for index, name in enumerate(CLASSES)
        if not any((log.label == index).any() for log in logs)
    ]
    if absent:
        raise InputError(
            f"no row is labelled {' or '.join(absent)}, and a model needs all of "
            f"{', '.join(CLASSES)}. Record what is missing, or add NIST's fires with --with-nist."
        )
    return [log for log in logs if (log.label != UNLABELLED).any()]
