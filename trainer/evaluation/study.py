"""The whole evaluation: runs each part, and gathers the figures that `--json` prints."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets.nist import Recording
from firebayes.trainer.datasets.scenarios import NUISANCES
from firebayes.trainer.evaluation import by_row, held_out, scoring
from firebayes.trainer.evaluation.dataset import MAX_FOLDS, Dataset, Fold, classes_in
from firebayes.trainer.evaluation.held_out import (
    DEAD_SENSORS,
    MEASURED,
    STRESSES,
    THRESHOLD,
    Scores,
)
from firebayes.trainer.evaluation.nuisances import STEPS_S, score_nuisance
from firebayes.trainer.learning import orthogonal
from firebayes.trainer.learning.training import fit_paper, train
from firebayes.trainer.report.progress import run_jobs
from firebayes.trainer.spec.model import METHODS, Model
from firebayes.trainer.spec.units import CLASSES

Figures = dict[str, Any]
FUELS = ("chair", "mattress")


@dataclass(frozen=True)
class Effort:
    """The most folds, the draws of each nuisance, and the runs of the paper's protocol."""

    folds: int = MAX_FOLDS
    draws: int = 100
    runs: int = 5


FULL = Effort()
QUICK = Effort(folds=4, draws=10, runs=1)


@dataclass(frozen=True)
class Evaluation:
    """`models` saw all the data, and `scored_by` holds the model that each log was scored with."""

    dataset: Dataset
    figures: Figures
    models: Sequence[Model]
    scored_by: dict[str, Model]


def evaluate(dataset: Dataset, effort: Effort = FULL) -> Evaluation:
    """Train and score every method and peer, with each fire held out in turn."""
    folds, notes = _usable_folds(dataset, effort)
    everything = dataset.fold().training
    models = run_jobs(
        "Training on all the data", [partial(train, everything, method) for method in METHODS]
    )
    results = run_jobs(
        f"Training and scoring {len(folds)} folds",
        [partial(held_out.train_and_score, fold, dataset.views) for fold in folds],
    )
    runs = run_jobs(
        "Running the paper's protocol",
        [partial(by_row.score_run, dataset, seed) for seed in range(effort.runs)],
    )
    scores = {key: score for _, part in results for key, score in part.items()}
    scored_by = {
        recording.log.name: model
        for fold, (model, _) in zip(folds, results, strict=True)
        for recording in fold.held_out
    }
    figures = _figures(dataset, models, scores, effort) | {
        "folds": len(folds),
        "notes": notes,
        "paper_protocol": by_row.figures(runs),
        "orthogonal_tests": [
            _range_analysis(test) for test in fit_paper(everything, "dwcnb").orthogonal_tests_
        ],
    }
    return Evaluation(dataset, figures, models, scored_by)


def evaluate_model(dataset: Dataset, model: Model, effort: Effort = FULL) -> Evaluation:
    """Score a finished model. Nothing is trained, so nothing can be held out."""
    scores = held_out.score_models([model], dataset.recordings, dataset.views)
    figures = _figures(dataset, [model], scores, effort)
    scored_by = {recording.log.name: model for recording in dataset.recordings}
    return Evaluation(dataset, figures, [model], scored_by)


def _usable_folds(dataset: Dataset, effort: Effort) -> tuple[list[Fold], list[str]]:
    advice = "record that class in another file, add --with-nist, or score a model with --model"
    if absent := _absent_classes(dataset.fold()):
        raise InputError(f"no row of these logs is labelled {absent}; {advice}")
    folds, notes = [], []
    for fold in dataset.folds(effort.folds):
        if absent := _absent_classes(fold):
            names = ", ".join(recording.log.name for recording in fold.held_out)
            notes.append(f"{names} cannot be held out: no other log has {absent} rows to train on")
        else:
            folds.append(fold)
    if not folds:
        raise InputError(f"{'; '.join(notes)}; {advice}")
    return folds, [f"Not scored: {note}." for note in notes]


def _absent_classes(fold: Fold) -> str:
    present = classes_in(fold.training)
    return " or ".join(name for name in CLASSES if name not in present)


def _figures(dataset: Dataset, models: Sequence[Model], scores: Scores, effort: Effort) -> Figures:
    method, views = models[0].method, list(dataset.views)
    scored = [r for r in dataset.recordings if (method, MEASURED, views[0], r.log.name) in scores]

    def add_up(
        contender: str, condition: str = MEASURED, recordings: Sequence[Recording] = scored
    ) -> Figures:
        return {
            view: held_out.figures(
                recordings, [scores[contender, condition, view, r.log.name] for r in recordings]
            )
            for view in views
        }

    def alarm_s(contender: str, condition: str, view: str, recording: Recording) -> float | None:
        outcome = scores[contender, condition, view, recording.log.name].outcome
        return outcome.alarm_s if outcome else None

    def without(sensor: str) -> Figures:
        found = add_up(method, sensor)
        for view in views:
            found[view]["delay_s"] = scoring.spread(
                scoring.lead_s(alarm_s(method, MEASURED, view, r), alarm_s(method, sensor, view, r))
                for r in scored
            )
        return found

    def timing(recording: Recording) -> Figures:
        return {
            "fire": recording.fire,
            "kind": recording.kind,
            "photoelectric_s": recording.photo_s,
            "ionization_s": recording.ion_s,
            "alarm_s": {view: alarm_s(method, MEASURED, view, recording) for view in views},
            "threshold_s": {view: alarm_s(THRESHOLD, MEASURED, view, recording) for view in views},
        }

    def group(recordings: Sequence[Recording]) -> Figures:
        return {model.method: add_up(model.method, MEASURED, recordings) for model in models}

    contenders = dict.fromkeys(contender for contender, *_ in scores)
    fires = _grouped(scored, lambda recording: recording.fire)
    fuels = _grouped(scored if dataset.is_nist else [], _fuel)
    return {
        "format": "firebayes-evaluation",
        "version": 1,
        "data": "nist" if dataset.is_nist else "logs",
        "method": method,
        "model_hash": models[0].hash,
        "views": views,
        "folds": 0,
        "notes": [],
        "contenders": {contender: add_up(contender) for contender in contenders},
        "fires": {name: add_up(method, MEASURED, members) for name, members in fires.items()},
        "fuels": {name: group(members) for name, members in fuels.items()},
        "logs": {recording.log.name: timing(recording) for recording in scored},
        "stress": {condition: add_up(method, condition) for condition in STRESSES},
        "dead_sensor": {sensor: without(sensor) for sensor in DEAD_SENSORS},
        "nuisance_draws": effort.draws,
        "nuisances": _nuisances(models, effort.draws),
    }


def _grouped(
    recordings: Sequence[Recording], key: Callable[[Recording], str]
) -> dict[str, list[Recording]]:
    groups = defaultdict(list)
    for recording in recordings:
        groups[key(recording)].append(recording)
    return groups


def _fuel(recording: Recording) -> str:
    named = [fuel for fuel in FUELS if fuel in recording.description.lower()]
    return " ".join([recording.kind.replace("_", " "), *named])


def _nuisances(models: Sequence[Model], draws: int) -> Figures:
    # The longest source goes first, so that the cores finish together.
    cases = [(source, step_s) for source in reversed(NUISANCES) for step_s in STEPS_S]
    jobs = [partial(score_nuisance, models, *case, draws) for case in cases]
    found = dict(zip(cases, run_jobs("Replaying simulated nuisances", jobs), strict=True))
    return {source: {f"{s} s": found[source, s] for s in STEPS_S} for source in NUISANCES}


def _range_analysis(test: orthogonal.OrthogonalTest) -> Figures:
    return {
        "name": f"L{len(test.results)}",
        "factors": list(reversed(CLASSES)),
        "levels": test.levels.tolist(),
        "runs": orthogonal.runs(test.levels).tolist(),
        "accuracy": test.results.tolist(),
        "means": test.means.tolist(),
        "ranges": test.ranges.tolist(),
        "best": test.best.tolist(),
    }
