"""One alarm from the flight recorder: its samples, why it sounded and how it ended."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from firebayes.hil.incidents.clock import Clock, When, duration
from firebayes.trainer.report import reasons
from firebayes.trainer.spec.live import Status, numbers
from firebayes.trainer.spec.units import INPUTS, MISSING

Fields = Mapping[str, str]

_ENDS = {
    "clean": "It ended by itself {when}, once the air was clean",
    "button": "The button ended it {when}, as the sensor that had seen it was dead",
    "new-sensors": "It was ended {when} by the button's procedure for new sensors",
    "open": "It has not ended",
    "unknown": "The power was cut, and how it ended is not known",
}


class Sample(NamedTuple):
    temperature_c: float | None = None
    smoke_pct_m: float | None = None
    co_ppm: float | None = None


@dataclass(frozen=True)
class Incident:
    """`status` is that of its first cycle. Samples go by the seconds since then, in order."""

    number: int
    began: When
    ended: When | None
    status: Status
    readings: dict[int, Sample]
    baselines: dict[int, Sample]

    @classmethod
    def of(cls, fields: Fields, traces: Iterable[Fields], clock: Clock) -> Self:
        """From its `incident` line, and the `trace` lines of the whole reply."""
        own = [trace for trace in traces if trace["n"] == fields["n"]]
        ended = None
        if "end_t" in fields:
            ended = clock.when({"boot": fields["end_boot"], "t": fields["end_t"]})
        samples = (_samples(own, kind) for kind in ("readings", "baselines"))
        return cls(int(fields["n"]), clock.when(fields), ended, Status.of(fields), *samples)

    @property
    def title(self) -> str:
        name = reasons.ALARM_NAMES.get(self.status.alarm, "alarm")
        return f"Incident {self.number}: {name}, {self.began}"

    @property
    def lasted_s(self) -> int | None:
        """None unless it ended in the boot in which it began."""
        if self.ended and self.ended.boot == self.began.boot:
            return self.ended.seconds - self.began.seconds
        return None

    @property
    def why(self) -> str:
        status = self.status
        now = self.readings.get(0, Sample())
        sentence = reasons.why(status.rule, *now, status.shares, status.co_scale)
        if status.faults:
            sentence += f" The board also had a fault: {', '.join(sorted(status.faults))}."
        return sentence

    @property
    def ending(self) -> str:
        fields, when = self.status.fields, ""
        if self.lasted_s is not None:
            when = f"after {duration(self.lasted_s)}"
        elif self.ended:
            when = f"{duration(self.ended.seconds)} after a power cut or reset that it outlasted"
        sentence = _ENDS.get(fields.get("end", ""), "It ended {when}").format(when=when)
        return sentence + ("; it had been hushed." if fields.get("hushed") == "yes" else ".")


def _samples(traces: list[Fields], kind: str) -> dict[int, Sample]:
    """Where two lines cover one moment, the finer one counts."""
    samples: dict[int, Sample] = {}
    for trace in sorted(traces, key=lambda trace: -int(trace["step"])):
        if trace["of"] != kind:
            continue
        values = numbers(trace["is"], trace["is"].count(",") + 1)
        for index, first in enumerate(range(0, len(values), len(INPUTS))):
            pairs = zip(values[first:], INPUTS, strict=False)
            sample = Sample(*(None if v is None or v == MISSING else v / c.scale for v, c in pairs))
            if sample != Sample():
                samples[int(trace["t"]) + index * int(trace["step"])] = sample
    return dict(sorted(samples.items()))
