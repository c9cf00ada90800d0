"""What a board has kept, as text."""

from firebayes.hil.incidents.download import Kept
from firebayes.trainer.report.table import Table


def headline(kept: Kept) -> str:
    if kept.incidents is None:
        return "This firmware has no flight recorder; `firebayes flash` gives it one."
    if not kept.incidents:
        return "The flight recorder holds no alarm."
    count, total = len(kept.incidents), kept.incidents[-1].number
    if count < total:
        return f"The board has sounded {total} times, and has kept the last {count}."
    return f"The board has sounded {'once' if total == 1 else f'{total} times'}."


def event_table(kept: Kept) -> Table:
    undated = any(event.when.clock is None for event in kept.events)
    return Table(
        "Resets, alarms and faults",
        ("when", "what"),
        [(str(event.when), event.text) for event in kept.events],
        note="The board has no clock, so a power cut or reset loses the time of what came before, "
        "unless the monitor had told it the time." * undated,
        text_columns=2,
    )
