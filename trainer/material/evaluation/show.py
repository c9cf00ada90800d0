"""The results as tables."""

from collections.abc import Iterable

from firebayes.trainer.material.evaluation.evaluation import Results
from firebayes.trainer.material.evaluation.held_out import CONTROL, DEFAULT, PEER_ROWS
from firebayes.trainer.material.evaluation.measures import Measures
from firebayes.trainer.material.evaluation.protocol import FUSED, Protocol
from firebayes.trainer.material.fixed import UNKNOWN_NAME
from firebayes.trainer.material.training import METHODS
from firebayes.trainer.report.table import Table, number, print_paragraphs, print_tables

MAX_TABLE_CLASSES = 12
_MAX_LISTED_RECORDINGS = 12
_MEASURES = ("sensitivity", "specificity", "accuracy")


def print_results(results: Results) -> None:
    """Print to standard output, the figures that matter most first."""
    print_paragraphs(summary(results))
    print_tables(held_out_tables(results))
    print_paragraphs(introduction(results))
    if protocol := results.paper_protocol:
        print_tables([*protocol_tables(results, protocol), *selection_tables(protocol)])


def summary(results: Results) -> list[str]:
    """The conclusion: how each model does, beside always giving the commonest answer."""
    if not results.held_out:
        return ["No figure to rely on: no class has two recordings. Record each class again."]
    if results.paper_protocol is None:
        subjects = {name: name for name in results.held_out}
    else:
        subjects = {DEFAULT: "On recordings that it has not seen, the default model"}
        if CONTROL in results.held_out:
            subjects[CONTROL] = "A control that sees only their clean air"
    sentences = []
    for name, subject in subjects.items():
        score = results.held_out[name]
        accuracy, low, high = _percents([score.accuracy, *score.interval])
        sentences.append(
            f"{subject} names {score.recordings_right} of {len(score.recordings)} recordings "
            f"rightly, and {accuracy} % of the rows (95 % interval: {low} to {high})."
        )
    sizes = [sum(row) for row in results.headline[1].confusion]
    (guess,) = _percents([max(sizes) / sum(sizes)])
    return [*sentences, f"Always naming the commonest class would get {guess} % of the rows."]


def introduction(results: Results) -> list[str]:
    """What was measured, and how to read it."""
    protocol = results.paper_protocol
    if protocol is None:
        held = "Nothing was trained. A recording that a model has learned from flatters it."
    elif results.separate_test_set:
        held = "The test recordings took no part in training or in any choice of a setting."
    elif results.folds:
        held = (
            f"Whole recordings are held out in {results.folds} folds, and each fold chooses its "
            "settings on its own training recordings. A class's only recording is not scored."
        )
    else:
        held = "No class has two recordings, so none can be held out. Record each class again."
    measures = (
        f"Sensitivity and specificity are the paper's, with {results.ambient} as ambient air."
        if results.ambient
        else "Sensitivity and specificity average each class against the rest."
    )
    paragraphs = [
        f"{results.recordings} recordings of {len(results.classes)} classes, on "
        f"{', '.join(results.channels)}. {held} {measures} Figures are percent."
    ]
    if protocol:
        paragraphs.append(
            f"The paper's protocol splits {protocol.rows} rows 60/10/30, {protocol.repetitions} "
            "times. Neighbouring rows of one recording then stand on both sides, so its figures "
            "tend to be higher than a new recording gets."
        )
    return paragraphs


def held_out_tables(results: Results) -> list[Table]:
    """What a new recording can expect."""
    if not results.held_out:
        return []
    first, headline = results.headline
    finished = results.paper_protocol is None
    rows = [
        [
            name,
            "integer" if finished or name in (DEFAULT, CONTROL, *METHODS) else "float",
            *_measures(score),
            " to ".join(_percents(score.interval)),
            *_percents([score.unknown]),
            f"{score.recordings_right} of {len(score.recordings)}",
        ]
        for name, score in results.held_out.items()
    ]
    note = "Unknown counts as wrong. The interval draws whole recordings."
    if not finished:
        note += (
            " The default is the method that training picks. The float classifiers use the "
            f"paper's fused features, and answer up to {PEER_ROWS} rows of each recording."
        )
    if CONTROL in results.held_out:
        note += " The control sees only clean air, so it can tell days apart but not materials."
    header = ["model", "kind", *_MEASURES, "95 % interval", UNKNOWN_NAME, "recordings right"]
    title = "Whole recordings" if finished else "Whole recordings held out"
    return [
        Table(title, header, rows, note, text_columns=2),
        *_confusion(f"{title}, {first}", results, headline.confusion),
        *_verdicts(results),
        *_novelty(results),
    ]


def selection_tables(protocol: Protocol) -> list[Table]:
    """The paper's Tables 2, 3, 5, 6, 9 and 10, and the spreads."""
    counts = range(len(next(iter(protocol.sweep.values()))))
    return [
        Table(
            "Split by row: the PNN on each correction, and on the fusion of the best three",
            ["feature", *_MEASURES, "minimum", "maximum", "times chosen"],
            [
                [
                    kind,
                    *_measures(scores),
                    *_percents([scores.range.minimum, scores.range.maximum]),
                    "" if kind == FUSED else str(protocol.times_chosen[kind]),
                ]
                for kind, scores in protocol.features.items()
            ],
        ),
        Table(
            "Principal components",
            ["correction", "component", "latent", "proportion", "cumulative"],
            [
                [kind, str(index + 1), number(latent, 4), *_percents(shares)]
                for kind, pca in protocol.pca.items()
                for index, (latent, *shares) in enumerate(
                    zip(pca.latent, pca.proportion, pca.cumulative, strict=True)
                )
            ],
        ),
        Table(
            "Validation accuracy by the number of components",
            ["components", *protocol.sweep],
            [[str(n + 1), *_percents(row[n] for row in protocol.sweep.values())] for n in counts],
        ),
        Table(
            "Validation accuracy of the fusion by spread",
            [f"{spread:g}" for spread in protocol.spreads],
            [_percents(protocol.spreads.values())],
            text_columns=0,
        ),
    ]


def protocol_tables(results: Results, protocol: Protocol) -> list[Table]:
    """The paper's Tables 7, 8 and 11."""
    rows = [
        [
            name,
            *_measures(scores),
            *_percents([scores.range.minimum, scores.range.maximum]),
            str(scores.repetitions),
        ]
        for name, scores in protocol.classifiers.items()
    ]
    header = ["classifier", *_MEASURES, "minimum", "maximum", "repetitions"]
    return [
        Table("Split by row: classifiers on the fused features", header, rows),
        *_confusion("Split by row, PCA-PNN, all repetitions", results, protocol.confusion),
    ]


def _confusion(title: str, results: Results, counts: list[list[int]]) -> list[Table]:
    if len(results.classes) > MAX_TABLE_CLASSES:
        return []
    header = ["actual", *[*results.classes, UNKNOWN_NAME][: len(counts[0])]]
    rows = [[name, *map(str, row)] for name, row in zip(results.classes, counts, strict=True)]
    return [Table(f"{title}: rows by answer", header, rows)]


def _verdicts(results: Results) -> list[Table]:
    verdicts = results.headline[1].recordings
    control = results.held_out.get(CONTROL)
    rows = [
        [
            verdict.recording,
            verdict.named,
            *([control.recordings[index].named] if control else []),
            *_percents([verdict.right / verdict.rows]),
        ]
        for index, verdict in enumerate(verdicts)
        if len(verdicts) <= _MAX_LISTED_RECORDINGS or verdict.named != verdict.material
    ]
    header = ["recording", "named", *([CONTROL] if control else []), "rows right"]
    title = "Each recording" if len(rows) == len(verdicts) else "Recordings named wrongly"
    return [Table(title, header, rows, text_columns=len(header) - 1)] if rows else []


def _novelty(results: Results) -> list[Table]:
    rows = [
        [
            f"{entry.unknown_rate:g}",
            *_percents(
                [
                    entry.of_left_out_classes,
                    entry.of_known_classes,
                    entry.right,
                    entry.accuracy_on_known_classes,
                ]
            ),
        ]
        for entry in results.classes_left_out
    ]
    header = ["--unknown-rate", "of left out", "of known", "unknown is right", "accuracy on known"]
    title = "Rows called unknown, with a fifth of the classes left out of training at a time"
    return [Table(title, header, rows)] if rows else []


def _measures(measures: Measures) -> list[str]:
    return _percents(getattr(measures, name) for name in _MEASURES)


def _percents(shares: Iterable[float | None]) -> list[str]:
    return [number(None if share is None else 100 * share, 1) for share in shares]
