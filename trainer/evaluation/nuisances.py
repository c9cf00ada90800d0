"""Alarms and accuracy on simulated nuisances, drawn apart from those of training."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from firebayes.trainer.datasets.labels import NF
from firebayes.trainer.datasets.scenarios import EVALUATION_SEED
from firebayes.trainer.evaluation.held_out import THRESHOLD
from firebayes.trainer.evaluation.scoring import nuisance_views, percent
from firebayes.trainer.evaluation.threshold import threshold_alarm
from firebayes.trainer.reference.detector import classify
from firebayes.trainer.spec.model import Model

STEPS_S = (2, 10)


def score_nuisance(models: Sequence[Model], source: str, step_s: int, draws: int) -> dict[str, Any]:
    """By contender: the draws with any alarm in any view, and the percentage of rows called NF."""
    alarmed: dict[str, set[int]] = defaultdict(set)
    right: Counter[str] = Counter()
    rows = 0
    for seed in range(EVALUATION_SEED, EVALUATION_SEED + draws):
        for _, log in nuisance_views(source, seed, step_s):
            rows += len(log)
            if threshold_alarm(log).any():
                alarmed[THRESHOLD].add(seed)
            for model in models:
                answers = classify(model, log)
                right[model.method] += int((answers.fire_class == NF).sum())
                if answers.alarm.any():
                    alarmed[model.method].add(seed)
    found: dict[str, Any] = {
        name: {"alarms": len(alarmed[name]), "accuracy": percent(count, rows)}
        for name, count in right.items()
    }
    return found | {THRESHOLD: {"alarms": len(alarmed[THRESHOLD])}}
