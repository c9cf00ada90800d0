"""The part of firebayes.toml that decides readings and alarms."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from firebayes.trainer.spec.dht import DHT_PARTS
from firebayes.trainer.spec.mq import Mq2, Mq7
from firebayes.trainer.spec.units import DEFAULT_CEILING_C


def _known_part(word: object) -> str:
    name = str(word).strip().lower()
    if name not in DHT_PARTS:
        raise ValueError(f"{name[:40]!r} is unknown; choose {' or '.join(DHT_PARTS)}")
    return name


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Dht11(_Section):
    """The thermometer, and where the heat backstop sounds; an old DHT11 reads no higher than 50."""

    part: Annotated[str, BeforeValidator(_known_part)] = "dht11"
    ceiling_c: Annotated[int, Field(ge=40, le=57)] = DEFAULT_CEILING_C


class SensorSettings(_Section):
    """All that the reference needs to know about a board."""

    dht11: Dht11 = Dht11()
    mq2: Mq2 = Mq2()
    mq7: Mq7 = Mq7()

    @property
    def has_co(self) -> bool:
        return self.mq7.heater == "cycled"
