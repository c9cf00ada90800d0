"""Clock times for a board that counts only its boots, and the seconds of each."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from firebayes.trainer.spec.live import number


class When(NamedTuple):
    """`seconds` into a boot. `clock` is None if nothing dates that boot; it was before `latest`."""

    boot: int
    seconds: int
    clock: datetime | None
    latest: datetime | None = None

    def __str__(self) -> str:
        if self.clock:
            return f"{self.clock:%Y-%m-%d %H:%M:%S}"
        uptime = f"{duration(self.seconds)} after a start"
        return f"before {self.latest:%Y-%m-%d %H:%M}, {uptime}" if self.latest else uptime


class Clock:
    """The starts of the boots that can be dated: the present one, and those told the time."""

    def __init__(self, identity: Mapping[str, str], now: datetime) -> None:
        self._starts: dict[int, datetime] = {}
        self.date(identity, now)

    def date(self, fields: Mapping[str, str], clock: datetime) -> None:
        """Learn that the `boot` and `t` of a line were at `clock`."""
        boot, seconds = _place(fields)
        if boot:
            self._starts.setdefault(boot, clock.astimezone(UTC) - timedelta(seconds=seconds))

    def when(self, fields: Mapping[str, str]) -> When:
        boot, seconds = _place(fields)
        if start := self._starts.get(boot):
            return When(boot, seconds, (start + timedelta(seconds=seconds)).astimezone())
        later = [start for each, start in self._starts.items() if each > boot]
        # Rounded up, as it is shown without its seconds.
        latest = (min(later) + timedelta(seconds=59)).astimezone() if later else None
        return When(boot, seconds, None, latest)


def clock_command() -> str:
    """A board that has been told the time dates its alarms, also for after a power cut."""
    return f"clock {time.time():.0f}"


def _place(fields: Mapping[str, str]) -> tuple[int, int]:
    """The first release did not count its boots, so they are all 0."""
    return int(number(fields.get("boot")) or 0), int(number(fields.get("t")) or 0)


def duration(seconds: int) -> str:
    """The two largest units, as in `3 h 5 min`."""
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = [(days, "d"), (hours, "h"), (minutes, "min"), (seconds, "s")]
    first = next((index for index, (count, _) in enumerate(parts) if count), len(parts) - 1)
    return " ".join(f"{count} {unit}" for count, unit in parts[first:][:2] if count) or "0 s"
