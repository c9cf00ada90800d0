"""What one `live` line says, in the form that people and scripts are given."""

import math
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from firebayes.trainer.logs.capture import COLUMNS
from firebayes.trainer.spec.units import CLASSES, INPUTS, SCORE_PER_NAT

_WORDS = ("class", "alarm", "state", "heater", "led", "buzzer", "faults")


class Status(NamedTuple):
    """`row` is the log row; `fields` are the line's own."""

    row: dict[str, float]
    fields: Mapping[str, str]

    def word(self, key: str) -> str:
        return self.fields.get(key, "")

    @property
    def confidence(self) -> float:
        """The model's probability for the class that it names, from the integer scores."""
        scores = [0, *self._integers("score", len(CLASSES) - 1)]
        odds = [math.exp((score - max(scores)) / SCORE_PER_NAT) for score in scores]
        return dict(zip(CLASSES, odds, strict=True)).get(self.word("class"), math.nan) / sum(odds)

    @property
    def shares(self) -> list[int]:
        """Percent of the evidence for fire that comes from temperature, smoke and CO."""
        return self._integers("share", len(INPUTS))

    @property
    def material(self) -> str:
        """The material's name with no character that a terminal would obey; empty if none."""
        return "".join(c if c.isprintable() else "?" for c in unquote(self.word("material")))

    def record(self) -> dict[str, float | str | None]:
        """One row of CSV or JSON; its first columns make it a log. None is a missing number."""
        numbers = {name: self.row[name] for name in COLUMNS}
        shares = zip(("share_temperature", "share_smoke", "share_co"), self.shares, strict=True)
        return {
            **{name: plain_number(value) for name, value in numbers.items()},
            **{key: self.word(key) for key in _WORDS},
            "confidence": plain_number(round(self.confidence, 3)),
            **dict(shares),
            "material": self.material,
        }

    def _integers(self, key: str, count: int) -> list[int]:
        try:
            values = [int(value) for value in self.word(key).split(",")]
        except ValueError:
            values = []
        return values if len(values) == count else [0] * count


def plain_number(value: float) -> float | None:
    """`value` as CSV and JSON should show it: 2 and not 2.0, nothing and not NaN."""
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() else value
