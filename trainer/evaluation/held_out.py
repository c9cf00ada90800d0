"""Models scored on recordings that they have not seen, as measured and under stress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from firebayes.trainer.datasets import views
from firebayes.trainer.datasets.nist import Recording
from firebayes.trainer.evaluation import scoring
from firebayes.trainer.evaluation.dataset import Fold, View, unchanged
from firebayes.trainer.evaluation.peers import PEERS, labelled_features
from firebayes.trainer.evaluation.threshold import threshold_alarm
from firebayes.trainer.learning.training import train
from firebayes.trainer.reference.detector import classify, features
from firebayes.trainer.spec.model import METHODS, Model
from firebayes.trainer.spec.units import CO, SMOKE, TEMPERATURE

THRESHOLD = "threshold"
MEASURED = "as measured"
STRESSES: dict[str, View] = {
    "an hour of clean air first": views.with_clean_air_first,
    "MQ gains halved": partial(views.with_mq_gain, gain=0.5),
    "MQ gains doubled": partial(views.with_mq_gain, gain=2),
    "CO under 20 ppm unreadable": views.with_co_floor,
}
DEAD_SENSORS: dict[str, View] = {
    name: partial(views.with_dead_sensor, channel=channel)
    for name, channel in (("temperature", TEMPERATURE), ("smoke", SMOKE), ("CO", CO))
}


@dataclass(frozen=True)
class Score:
    """One contender on one log. The peers have no alarm, and the threshold alarm no class."""

    confusion: scoring.Confusion | None = None
    outcome: scoring.Outcome | None = None


Scores = dict[tuple[str, str, str, str], Score]
"""By contender, condition, view and the log's name."""


def train_and_score(fold: Fold, seen_as: Mapping[str, View]) -> tuple[Model, Scores]:
    """The fold's default model, and the scores of every method and peer."""
    models = [train(fold.training, method) for method in METHODS]
    scores = score_models(models, fold.held_out, seen_as)
    rows, labels = labelled_features(fold.training, seen_as.values())
    for name, make in PEERS.items():
        peer = make().fit(rows, labels)
        for view_name, view in seen_as.items():
            for log in (view(recording.log) for recording in fold.held_out):
                counts = scoring.confusion(log.label, peer.predict(features(log)))
                scores[name, MEASURED, view_name, log.name] = Score(counts)
    return models[0], scores


def score_models(
    models: Sequence[Model], recordings: Sequence[Recording], seen_as: Mapping[str, View]
) -> Scores:
    """Each model and the threshold alarm as measured, and the first model in every condition."""
    scores: Scores = {}
    for condition, alter in {MEASURED: unchanged, **STRESSES, **DEAD_SENSORS}.items():
        for view_name, view in seen_as.items():
            for log in (view(alter(recording.log)) for recording in recordings):
                for model in models if condition == MEASURED else models[:1]:
                    answers = classify(model, log)
                    scores[model.method, condition, view_name, log.name] = Score(
                        scoring.confusion(log.label, answers.fire_class),
                        scoring.outcome(log, answers.alarm),
                    )
                if condition == MEASURED:
                    outcome = scoring.outcome(log, threshold_alarm(log))
                    scores[THRESHOLD, condition, view_name, log.name] = Score(outcome=outcome)
    return scores


def figures(recordings: Sequence[Recording], scores: Sequence[Score]) -> dict[str, Any]:
    """What one contender's `scores`, one for each recording, add up to."""
    found: dict[str, Any] = {}
    if confusions := [score.confusion for score in scores if score.confusion is not None]:
        counts = np.sum(confusions, axis=0)
        found["accuracy"] = scoring.accuracy(counts)
        found["balanced_accuracy"] = scoring.balanced_accuracy(counts)
        found["confusion"] = counts.tolist()
    if outcomes := [score.outcome for score in scores if score.outcome is not None]:
        found |= scoring.alarm_figures(recordings, outcomes)
    return found
