"""Alarms and accuracy on simulated nuisances, drawn apart from those of training."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from firebayes.trainer.datasets.labels import NF
from firebayes.trainer.datasets.scenarios import EVALUATION_SEED
from firebayes.trainer.evaluation.classification import classify
from firebayes.trainer.evaluation.dataset import as_fitted
from firebayes.trainer.evaluation.results import THRESHOLD, Nuisance
from firebayes.trainer.evaluation.scoring import nuisance_views, percent
from firebayes.trainer.evaluation.threshold import threshold_alarm
from firebayes.trainer.spec.model import Model
from firebayes.trainer.spec.sensor_settings import SensorSettings

STEPS_S = (2, 10)


def score_nuisance(
    models: Mapping[str, Model], settings: SensorSettings, source: str, step_s: int, draws: int
) -> dict[str, Nuisance]:
    """By contender."""
    alarmed: dict[str, set[int]] = defaultdict(set)
    right: Counter[str] = Counter()
    rows = 0
    for seed in range(EVALUATION_SEED, EVALUATION_SEED + draws):
        for _, viewed in nuisance_views(source, seed, step_s):
            log = as_fitted(viewed, settings)
            rows += len(log)
            if threshold_alarm(log).any():
                alarmed[THRESHOLD].add(seed)
            for name, model in models.items():
                answers = classify(model, log, settings=settings)
                right[name] += int((answers.fire_class == NF).sum())
                if answers.alarm.any():
                    alarmed[name].add(seed)
    found = {name: Nuisance(len(alarmed[name]), percent(right[name], rows)) for name in models}
    return found | {THRESHOLD: Nuisance(len(alarmed[THRESHOLD]))}
