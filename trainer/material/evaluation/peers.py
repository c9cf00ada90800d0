"""The classifiers that the paper compares, each on the same fused features."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from firebayes.trainer.material.corrections import with_baselines
from firebayes.trainer.material.evaluation.elman import Elman
from firebayes.trainer.material.pnn import Floats, Indices
from firebayes.trainer.material.reference import Integers

_WINDOW_ROWS = 3
_NEIGHBOURS = 3
_HIDDEN = 45
_ITERATIONS = 150


def windows(scale: int, readings: Integers) -> Floats:
    """For each row of a recording, the last few rows with their baselines, oldest first."""
    rows = np.arange(len(readings))[:, None] + np.arange(1 - _WINDOW_ROWS, 1)
    return np.asarray(with_baselines(readings / scale)[np.maximum(rows, 0)])


def compare(
    stages: Pipeline, training: Floats, labels: Indices, test: Floats, with_networks: bool
) -> dict[str, Indices]:
    """Each classifier's answers for the `test` windows. Only Elman's sees the earlier rows."""
    named = {"PNN": stages.fit(training[:, -1], labels).predict(test[:, -1])}
    seen, unseen = (
        stages[:-1].transform(np.concatenate(part)).reshape(len(part), _WINDOW_ROWS, -1)
        for part in (training, test)
    )
    named["kNN"] = KNeighborsClassifier(_NEIGHBOURS).fit(seen[:, -1], labels).predict(unseen[:, -1])
    if with_networks:
        scaler = StandardScaler().fit(seen[:, -1])
        seen, unseen = ((part - scaler.mean_) / scaler.scale_ for part in (seen, unseen))
        forward = MLPClassifier(
            (_HIDDEN,), "logistic", solver="lbfgs", max_iter=_ITERATIONS, random_state=0
        )
        # Stopping at a fixed number of iterations is meant.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            named["feed-forward"] = forward.fit(seen[:, -1], labels).predict(unseen[:, -1])
        named["Elman"] = Elman(_HIDDEN, _ITERATIONS).fit(seen, labels).predict(unseen)
    return named
