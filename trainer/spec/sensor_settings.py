"""The part of firebayes.toml that decides readings and alarms."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from firebayes.trainer.spec.mq import Mq2, Mq7
from firebayes.trainer.spec.units import DEFAULT_CEILING_C


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Dht11(_Section):
    """The temperature at which the heat backstop sounds; an old DHT11 reads no higher than 50."""

    ceiling_c: Annotated[int, Field(ge=40, le=57)] = DEFAULT_CEILING_C


class SensorSettings(_Section):
    """All that the reference needs to know about a board."""

    dht11: Dht11 = Dht11()
    mq2: Mq2 = Mq2()
    mq7: Mq7 = Mq7()
