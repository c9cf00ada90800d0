"""From labelled logs to a model."""

from collections.abc import Sequence

import numpy as np

from trainer.bayes import WeightedNaiveBayes
from trainer.log import Log
from trainer.model import Model
from trainer.quantise import quantise
from trainer.reference.detector import features
from trainer.rules import Feature

PAPER_FEATURES = (Feature.RISE, Feature.SMOKE, Feature.CO)


def train(logs: Sequence[Log], method: str = "tuned") -> Model:
    """Fit a model to the labelled rows of `logs`."""
    rows = np.concatenate([features(log) for log in logs])
    labels = np.concatenate([log.label for log in logs])
    fitted = WeightedNaiveBayes("dwcnb" if method == "tuned" else method)
    fitted.fit(rows[labels >= 0][:, PAPER_FEATURES], labels[labels >= 0])
    return quantise(fitted, PAPER_FEATURES, fitted.method)  # type: ignore[arg-type]
