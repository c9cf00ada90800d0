"""The monitor's output for scripts: CSV or JSON lines."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator

from firebayes.hil.monitor.status import Status
from firebayes.hil.monitor.watch import Watch


def print_rows(watch: Watch, statuses: Iterable[Status | None], as_json: bool) -> None:
    """Print each status as it comes."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for index, status in enumerate(with_notices(watch, statuses)):
        record = status.record()
        if as_json:
            print(json.dumps(record))
        else:
            writer.writerows([record.values()] if index else [record, record.values()])
        sys.stdout.flush()


def with_notices(watch: Watch, statuses: Iterable[Status | None]) -> Iterator[Status]:
    """The statuses, while trouble with the link is told on standard error."""
    told = ""
    for status in statuses:
        if watch.trouble != told:
            told = watch.trouble
            print(told or f"{watch.port} is back", file=sys.stderr)
        if status:
            yield status
