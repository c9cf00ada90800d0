"""The evaluation's figures as tables, for the terminal and the report alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from firebayes.trainer.evaluation import by_row, scoring
from firebayes.trainer.evaluation.held_out import MEASURED, THRESHOLD
from firebayes.trainer.evaluation.study import Figures
from firebayes.trainer.report.table import Table, number

PAPER_ACCURACY = {"nb": 92.22, "dwnb": 94.78, "dwcnb": 97.30}
"""The averages of Shu et al.'s Table 6, on their own unpublished rows."""

_PEER_NAMES = {
    "gaussian_nb": "GaussianNB",
    "forest": "random forest",
    "boosting": "gradient boosting",
}


def introduction(figures: Figures) -> list[str]:
    """What was scored, and how."""
    logs, fires, folds = len(figures["logs"]), len(figures["fires"]), figures["folds"]
    if figures["data"] == "nist":
        data = (
            f"{logs} logs of {fires} fires from NIST's Home Smoke Alarm Tests (Bukowski et al., "
            "NIST TN 1455-1), model-labelled. 'lab' is the data as measured, and 'board' as a "
            "DHT11 and an MQ-7 would report them."
        )
    else:
        data = f"{logs} recorded log{'' if logs == 1 else 's'}."
    if not folds:
        method = (
            f"Model {figures['model_hash']} is scored as it is: "
            "the figures flatter it if it was trained on these logs."
        )
    elif folds == fires:
        method = "Each is scored by models trained without its fire."
    else:
        method = f"Whole fires are held out, in {folds} folds."
    pipeline = "Classes and alarms come from the integer pipeline as deployed."
    return [f"{data} {method} {pipeline}", *figures["notes"]]


def sections(figures: Figures) -> dict[str, list[Table]]:
    """Every table that these figures allow, by heading."""
    commercial = figures["data"] == "nist"
    return {
        "Accuracy": [_accuracy(figures), *([_fuels(figures)] if commercial else [])],
        "Time to alarm": [_alarms(figures), _fires(figures) if commercial else _logs(figures)],
        "Nuisances": [_nuisance_alarms(figures), _nuisance_accuracy(figures)],
        "Imperfect sensors": [_stress(figures), _dead_sensors(figures)],
        "The paper's protocol": list(_paper(figures)) if figures["folds"] else [],
    }


def _percent(value: float | None) -> str:
    return number(value, 2)


def _accuracies(found: Figures) -> list[str]:
    return [_percent(found["accuracy"]), _percent(found["balanced_accuracy"])]


def _rows(
    by_name: Mapping[str, Figures], cells: Callable[[Figures], Sequence[str]]
) -> list[list[str]]:
    """One row for each view of each entry."""
    return [
        [name if index == 0 else "", view, *cells(found)]
        for name, views in by_name.items()
        for index, (view, found) in enumerate(views.items())
    ]


def _contenders(figures: Figures, having: str) -> dict[str, Figures]:
    return {
        _PEER_NAMES.get(name, name): views
        for name, views in figures["contenders"].items()
        if having in views[figures["views"][0]]
    }


def _accuracy(figures: Figures) -> Table:
    columns = [f"{view}\n{name}" for view in figures["views"] for name in ("accuracy", "balanced")]
    rows = [
        [name, *(cell for found in views.values() for cell in _accuracies(found))]
        for name, views in _contenders(figures, "accuracy").items()
    ]
    note = (
        "Scikit-learn's models get the same features and folds, and train on every view. "
        "The forest has 10 trees of depth 8, and boosting 50 rounds."
    )
    return Table("Accuracy, %", ["model", *columns], rows, note if figures["folds"] else "")


def _fuels(figures: Figures) -> Table:
    fuels, views = figures["fuels"], figures["views"]
    methods = list(next(iter(fuels.values())))
    by_view = {
        fuel: {view: {method: found[method][view] for method in methods} for view in views}
        for fuel, found in sorted(fuels.items())
    }
    rows = _rows(by_view, lambda found: [_percent(each["accuracy"]) for each in found.values()])
    return Table("Accuracy by fuel, %", ["fuel", "view", *methods], rows, text_columns=2)


def _alarm_columns(figures: Figures) -> tuple[list[str], Callable[[Figures], list[str]]]:
    leads = [
        ("smolder\nmean", "lead_on_photoelectric_s", "smoldering", "mean"),
        ("smolder\nmedian", "lead_on_photoelectric_s", "smoldering", "median"),
        ("flaming\nmedian", "lead_on_photoelectric_s", "flaming", "median"),
        ("oil\nmedian", "lead_on_photoelectric_s", "cooking_oil", "median"),
        ("flaming,\non ion", "lead_on_ionization_s", "flaming", "median"),
    ] * (figures["data"] == "nist")

    def cells(found: Figures) -> list[str]:
        counts = [str(len(found["missed"])), str(len(found["false_alarms"]))]
        return counts + [number(found[other][kind][measure]) for _, other, kind, measure in leads]

    return ["missed", "false", *(name for name, *_ in leads)], cells


def _alarms(figures: Figures) -> Table:
    columns, cells = _alarm_columns(figures)
    title, note = "Alarms", "Missed: logs with rows labelled as fire and no alarm."
    if figures["data"] == "nist":
        title = "Alarms, and their lead on the photoelectric alarm in s"
        note = (
            "The last column is the median lead on the ionization alarm. "
            "Missed: logs where the photoelectric alarm tripped and this one stayed silent."
        )
    note += " False: logs with an alarm up to the last NF row before the fire."
    rows = _rows(_contenders(figures, "alarmed"), cells)
    return Table(title, ["alarm", "view", *columns], rows, note, text_columns=2)


def _fires(figures: Figures) -> Table:
    def mean_lead(logs: Sequence[Figures], ours: str, view: str, other: str) -> str:
        leads = (scoring.lead_s(log[ours][view], log[other]) for log in logs)
        return number(scoring.spread(leads)["mean"])

    columns = {
        "lab": ("alarm_s", "lab", "photoelectric_s"),
        "board": ("alarm_s", "board", "photoelectric_s"),
        "threshold,\nboard": ("threshold_s", "board", "photoelectric_s"),
        "board,\non ion": ("alarm_s", "board", "ionization_s"),
    }
    rows = []
    for fire, found in figures["fires"].items():
        logs = [log for log in figures["logs"].values() if log["fire"] == fire]
        leads = [mean_lead(logs, *column) for column in columns.values()]
        kind = logs[0]["kind"].replace("_", " ")
        rows.append([fire, kind, *leads, _percent(found["board"]["accuracy"])])
    return Table(
        f"Each fire: lead of {figures['method']} on the photoelectric alarm, s",
        ["fire", "kind", *columns, "board\naccuracy"],
        sorted(rows, key=lambda row: row[1], reverse=True),
        "Means over the stations at which both alarms sounded.",
        text_columns=2,
    )


def _logs(figures: Figures) -> Table:
    (view,) = figures["views"]
    rows = [
        [
            name,
            log["kind"],
            _percent(figures["fires"][name][view]["accuracy"]),
            "yes" if figures["fires"][name][view]["false_alarms"] else "no",
            number(log["alarm_s"][view]),
            number(log["threshold_s"][view]),
        ]
        for name, log in figures["logs"].items()
    ]
    header = ["log", "labels", "accuracy, %", "false alarm", "alarm at, s", "threshold at, s"]
    return Table(f"Each log, with {figures['method']}", header, rows, text_columns=2)


def _nuisance_alarms(figures: Figures) -> Table:
    nuisances = figures["nuisances"]
    steps = next(iter(nuisances.values()))
    contenders = list(next(iter(steps.values())))
    rows = [
        [source, *(" / ".join(str(at[c]["alarms"]) for at in found.values()) for c in contenders)]
        for source, found in nuisances.items()
    ]
    return Table(
        f"Alarms in {figures['nuisance_draws']} draws of each simulated nuisance, "
        f"at steps of {' / '.join(steps)}",
        ["source", *contenders],
        rows,
        "A draw counts if it alarms in the lab or the board view; a CO glitch is tried at every "
        "heater phase. The sizes are a judgement, and no evidence about real kitchens.",
    )


def _nuisance_accuracy(figures: Figures) -> Table:
    at_2_s = {source: found["2 s"] for source, found in figures["nuisances"].items()}
    methods = [name for name in next(iter(at_2_s.values())) if name != THRESHOLD]
    rows = [
        [source, *(_percent(found[method]["accuracy"]) for method in methods)]
        for source, found in at_2_s.items()
    ]
    title = "Accuracy on the simulated nuisances, %"
    return Table(title, ["source", *methods], rows, "Rows called NF, in both views at 2 s steps.")


def _stress(figures: Figures) -> Table:
    columns, cells = _alarm_columns(figures)
    conditions = {MEASURED: figures["contenders"][figures["method"]], **figures["stress"]}
    return Table(
        f"The {figures['method']} model under stress",
        ["condition", "view", "accuracy", "balanced", *columns[:5]],
        _rows(conditions, lambda found: _accuracies(found) + cells(found)[:5]),
        "Accuracies in %, and leads on the photoelectric alarm in s." * (len(columns) > 2),
        text_columns=2,
    )


def _dead_sensors(figures: Figures) -> Table:
    def cells(found: Figures) -> list[str]:
        delays = [found.get("delay_s", {}).get(measure) for measure in ("median", "mean", "max")]
        return [str(found["alarmed"]), str(len(found["missed"])), *map(number, delays)]

    alarmed = f"alarm, of\n{len(figures['logs'])} logs"
    return Table(
        f"The {figures['method']} model with one sensor dead",
        ["dead", "view", alarmed, "missed", "median\ndelay, s", "mean\ndelay, s", "longest, s"],
        _rows({"none": figures["contenders"][figures["method"]], **figures["dead_sensor"]}, cells),
        "Delays are against the intact board, over the logs that alarm both ways.",
        text_columns=2,
    )


def _paper(figures: Figures) -> Iterator[Table]:
    protocol, views = figures["paper_protocol"], figures["views"]
    runs = len(protocol["dwcnb"][views[0]]["runs"])
    beside_paper = {
        method: {view: found | {"paper": PAPER_ACCURACY.get(method)} for view, found in by.items()}
        for method, by in protocol.items()
    }
    yield Table(
        "The paper's protocol: accuracy on a random 60/40 split by row, %",
        ["method", "view", *(f"run {run + 1}" for run in range(runs)), "mean", "paper"],
        _rows(beside_paper, lambda f: [*map(_percent, [*f["runs"], f["accuracy"], f["paper"]])]),
        "Neighbouring rows stand on both sides, so this flatters every method. The paper's "
        f"column is its Table 6, on other rows. {' '.join(_ranking(protocol, v) for v in views)}",
        text_columns=2,
    )
    states = by_row.FIRE_STATES
    yield Table(
        "The paper's protocol: precision, recall and F-measure, %",
        ["method", "view", *(f"{state}\n{m}" for state in ("OF", "SF", "fire") for m in "PRF")],
        _rows(protocol, lambda f: [number(v, 1) for state in states for v in f[state].values()]),
        "Total fire takes SF and OF as one class.",
        text_columns=2,
    )
    yield Table(
        "DWCNB's compensation, by range analysis on its training rows",
        ["test", "factor", "best level", "range, %"],
        [
            [test["name"], f"xi {factor}", number(best, 1), _percent(size)]
            for test in figures["orthogonal_tests"]
            for factor, best, size in zip(
                *map(test.get, ("factors", "best", "ranges")), strict=True
            )
        ],
        "The paper chose 1.1 for OF, 2.7 for SF and 3.3 for NF, on its test set.",
        text_columns=2,
    )


def _ranking(protocol: Figures, view: str) -> str:
    ranked = sorted(PAPER_ACCURACY, key=lambda method: protocol[method][view]["accuracy"] or 0)
    verdict = "as in the paper" if ranked == list(PAPER_ACCURACY) else "unlike the paper"
    return f"In the {view} view the ranking is {' < '.join(ranked)}, {verdict}."
