"""The few lines that an evaluation opens with."""

from firebayes.trainer.evaluation.results import SHIPPED, THRESHOLD, Alarms, Results, Spread
from firebayes.trainer.report.table import Table, number

_KINDS = ("smoldering", "flaming")


def verdict(results: Results) -> list[str]:
    """Missed, false and lead for the model in question, and how the others compare."""
    name, facts = results.method, results.models[results.method]
    alarms = _alarms(results, name)
    sounded, draws = results.nuisance_alarms(name)
    who = f"Model {facts.label} ({facts.hash})"
    if facts.held_out:
        who = f"Method {facts.label}, on {'fires' if results.data == 'nist' else 'logs'} held out,"
    lines = [
        f"{who} missed the fire in {len(alarms.missed)} of {alarms.due} logs"
        f"{_naming(alarms.missed)}. It gave "
        f"a false alarm in {len(alarms.false_alarms)} of {alarms.logs} logs"
        f"{_naming(alarms.false_alarms)}, and in {sounded} of {draws} simulated nuisances."
    ]
    if results.data == "nist":
        leads = (f"{number(_leads(results, name)[kind])} s in {kind} fires" for kind in _KINDS)
        lines.append(f"Its median lead on a photoelectric alarm is {' and '.join(leads)}.")
    for other in _compared(results)[1:]:
        lines.append(f"Against {_described(results, other)}: {_differences(results, other)}.")
    return lines


def side_by_side(results: Results) -> Table:
    """The figures behind the verdict."""
    rows = []
    for name in _compared(results):
        alarms, classes = _alarms(results, name), results.contenders[name][results.view].classes
        counts = len(alarms.missed), len(alarms.false_alarms), results.nuisance_alarms(name)[0]
        leads = map(number, _leads(results, name).values())
        balanced = number(classes.balanced_accuracy if classes else None, 2)
        rows.append([results.label(name), *map(str, counts), *leads, balanced])
    columns = [f"{kind}\nlead, s" for kind in _leads(results, results.method)]
    note = "Leads are medians, on the thresholds."
    if results.data == "nist":
        note = "In the board view. Leads are medians, on the photoelectric alarm."
    header = ["alarm", "missed", "false", "nuisance\nalarms", *columns, "balanced\naccuracy, %"]
    return Table("Side by side", header, rows, note)


def _compared(results: Results) -> list[str]:
    """The model in question first. The paper's methods are left to the tables."""
    finished = [name for name, facts in results.models.items() if not facts.held_out]
    return list(dict.fromkeys([results.method, *finished, THRESHOLD]))


def _alarms(results: Results, contender: str) -> Alarms:
    alarms = results.contenders[contender][results.view].alarms
    assert alarms is not None
    return alarms


def _leads(results: Results, contender: str) -> dict[str, float | None]:
    if results.data == "nist":
        leads = _alarms(results, contender).lead_on_photoelectric_s
        return {kind: leads.get(kind, Spread()).median for kind in _KINDS}
    on_threshold = results.contenders[contender][results.view].lead_on_threshold_s
    return {"median": (on_threshold or Spread()).median}


def _described(results: Results, contender: str) -> str:
    if contender == THRESHOLD:
        return "plain thresholds"
    if results.label(contender) != SHIPPED:
        return f"model {results.label(contender)}"
    return "the shipped model" + ", which was trained on these fires" * (results.data == "nist")


def _differences(results: Results, other: str) -> str:
    name = results.method
    ours, theirs = _alarms(results, name), _alarms(results, other)
    counts = {
        "missed": len(ours.missed) - len(theirs.missed),
        "false": len(ours.false_alarms) - len(theirs.false_alarms),
        "on nuisances": results.nuisance_alarms(name)[0] - results.nuisance_alarms(other)[0],
    }
    parts = [f"{abs(n)} {'more' if n > 0 else 'fewer'} {what}" for what, n in counts.items() if n]
    parts = parts or ["as many missed and false"]
    their_leads = _leads(results, other)
    for kind, lead in _leads(results, name).items():
        if lead is not None and (their_lead := their_leads[kind]) is not None:
            gain = round(lead - their_lead)
            when = f"{abs(gain)} s {'earlier' if gain > 0 else 'later'}" if gain else "as early"
            parts.append(f"{when} in {kind} fires" if kind in _KINDS else when)
    return ", ".join(parts)


def _naming(logs: list[str]) -> str:
    return f" ({', '.join(logs[:3])}{', ...' * (len(logs) > 3)})" if logs else ""
