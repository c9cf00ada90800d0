"""A `live` line as values."""

from typing import NamedTuple, Self
from urllib.parse import unquote

from firebayes.trainer.spec import wire


class Status(NamedTuple):
    """What the board said in one cycle. A reading that it does not have is None."""

    seconds: int
    temperature_c: float | None
    humidity_pct: float | None
    smoke_pct_m: float | None
    co_ppm: float | None
    fire_class: str
    alarm: str
    scores: tuple[int, ...]
    state: str
    faults: frozenset[str]
    material: str | None

    @classmethod
    def of(cls, fields: dict[str, str]) -> Self:
        def reading(key: str) -> float | None:
            return None if fields[key] == wire.ABSENT else float(fields[key])

        return cls(
            int(fields["t"]),
            reading("temp"),
            reading("rh"),
            reading("smoke"),
            reading("co"),
            fields["class"],
            fields["alarm"],
            tuple(map(int, fields["score"].split(","))),
            fields["state"],
            frozenset(fields["faults"].split(",")) - {"none"},
            unquote(fields["material"]) if "material" in fields else None,
        )
