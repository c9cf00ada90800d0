"""The board's serial output as rows of a log. It imports nothing heavy, as `monitor` uses it."""

import math
import re
from array import array
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from firebayes.trainer.spec import wire
from firebayes.trainer.spec.units import CO, HUMIDITY, SMOKE, TEMPERATURE, TICK_S

COLUMNS = ("time_s", TEMPERATURE.column, SMOKE.column, CO.column, HUMIDITY.column)


class Rows:
    """Turns the board's messages into rows whose time runs on through resets."""

    def __init__(self) -> None:
        self.resets = 0
        self.channels: list[str] = []
        self._scale = 1.0
        self._offset_s = 0.0
        self._uptime_s = -1.0

    def feed(self, message: wire.Message) -> dict[str, float] | None:
        """The row for a `live` message: COLUMNS, then the material channels. NaN is missing."""
        fields = message.fields
        if message.kind == "id" and "channels" in fields:
            self.channels = [unquote(name) for name in fields["channels"].split(",")]
            self._scale = _number(fields.get("scale", "1"))
        if message.kind != "live" or math.isnan(uptime_s := _number(fields.get("t"))):
            return None
        if uptime_s <= self._uptime_s:
            self.resets += 1
            self._offset_s += self._uptime_s + max(TICK_S - uptime_s, 0)
        self._uptime_s = uptime_s
        values = (self._offset_s + uptime_s, *_readings(fields))
        row = dict(zip(COLUMNS, values, strict=True))
        for name, value in zip(self.channels, fields.get("ch", "").split(","), strict=False):
            row.setdefault(name, _number(value) / self._scale)
        return row


def _number(text: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        return math.nan


def _readings(fields: Mapping[str, str]) -> list[float]:
    """A gas sensor that is warming up or not fitted counts as clean air, as on the board."""
    temperature, smoke, co, humidity = (
        _number(fields.get(k)) for k in ("temp", "smoke", "co", "rh")
    )
    if fields.get("state") == "warmup":
        smoke = co = 0.0
    if fields.get("heater") == "fixed":
        co = 0.0
    return [temperature, smoke, co, humidity]


def _messages(data: bytes) -> Iterator[wire.Message]:
    for line in re.finditer(rb"[^\r\n]+", data):
        if b" *" in line[0] and (message := wire.parse(line[0][-1024:])):
            yield message


def is_capture(head: bytes) -> bool:
    """True if the start of a file holds a line from the board."""
    return any(_messages(head))


def read_capture(data: bytes) -> "dict[str, array[float]]":
    """The columns of a capture. Damaged lines and other text are left out."""
    rows = Rows()
    columns: dict[str, array[float]] = {}
    count = 0
    for message in _messages(data):
        if row := rows.feed(message):
            for name in row:
                if name not in columns:
                    columns[name] = array("d", [math.nan] * count)
            for name, column in columns.items():
                column.append(row.get(name, math.nan))
            count += 1
    return columns
