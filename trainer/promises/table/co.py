"""Promises about carbon monoxide."""

from firebayes.trainer.promises.promise import For, Promise, Start
from firebayes.trainer.promises.steps import (
    HOUR,
    MINUTE,
    OFF,
    Air,
    Fail,
    Pins,
    Press,
    Reads,
    Repeat,
    Stays,
    Within,
)
from firebayes.trainer.promises.table.common import (
    CO_ALARM,
    FIRE_ON_SMOKE,
    TEMPORAL_4,
)

_UL_2034 = ((70, 240), (150, 50), (400, 15))

PROMISES = (
    Promise(
        "CO above 30 ppm sounds after two readings, in red and temporal-4",
        Air(co_ppm=36),
        Stays(150, alarm="none"),
        Within(210, alarm="co", rule="co", led="red", buzzer="t4"),
        Pins(14, green=OFF, yellow=OFF, red=TEMPORAL_4, buzzer=TEMPORAL_4),
        needs_co=True,
        renode=True,
    ),
    Promise(
        "25 ppm sounds nothing",
        Air(co_ppm=25),
        Stays(5 * HOUR, alarm="none", coscale="measured"),
        Reads("co", 22, 28),
        needs_co=True,
    ),
    Promise(
        "One high reading of CO sounds nothing",
        Air(co_ppm=300),
        Stays(150, alarm="none"),
        Air(co_ppm=0),
        Stays(10 * MINUTE, alarm="none"),
        needs_co=True,
    ),
    *(
        Promise(
            f"The weakest MQ-7 sounds on {ppm} ppm within UL 2034's {minutes} minutes",
            Air(co_ppm=ppm),
            Stays(MINUTE, coscale="nominal"),
            Within((minutes - 1) * MINUTE, alarm="co"),
            Stays(HOUR, alarm="co"),
            Air(co_ppm=0),
            Within(15 * MINUTE, alarm="none"),
            start=Start.CALIBRATED,
            unit="weakest",
            settings={"mq7": {"sensitivity": None}},
            needs_co=True,
        )
        for ppm, minutes in _UL_2034
    ),
    Promise(
        "The weakest MQ-7 is quiet in 25 ppm",
        Air(co_ppm=25),
        Stays(6 * HOUR, alarm="none"),
        start=Start.CALIBRATED,
        unit="weakest",
        settings={"mq7": {"sensitivity": None}},
        needs_co=True,
    ),
    Promise(
        "A CO alarm ends only after 3 minutes at or below 30 ppm",
        *CO_ALARM,
        Air(co_ppm=36),
        Stays(HOUR, alarm="co"),
        Air(co_ppm=20),
        Stays(178, alarm="co"),
        Within(160, alarm="none"),
        needs_co=True,
    ),
    Promise(
        "One low reading does not end a CO alarm",
        *CO_ALARM,
        Air(co_ppm=0),
        Stays(150, alarm="co"),
        Air(co_ppm=60),
        Stays(10 * MINUTE, alarm="co"),
        needs_co=True,
    ),
    Promise(
        "CO with a little smoke is a fire",
        *CO_ALARM,
        Air(smoke_pct_m=0.8),
        Within(16, alarm="fire", buzzer="t3"),
        Air(smoke_pct_m=0),
        Within(5 * MINUTE, alarm="co", buzzer="t4"),
        needs_co=True,
    ),
    Promise(
        "CO with a trace of smoke that lasts is a fire",
        *CO_ALARM,
        Air(smoke_pct_m=0.42),
        Within(5 * MINUTE, alarm="fire", rule="co-agrees"),
        model=For.DEAF,
    ),
    Promise(
        "CO with heat is a fire",
        *CO_ALARM,
        Air(temperature_c=29, over=MINUTE),
        Within(MINUTE, alarm="fire"),
        needs_co=True,
    ),
    Promise(
        "An MQ-7 that dies does not end a CO alarm, but the button then does",
        *CO_ALARM,
        Fail("mq7-open"),
        Stays(20 * MINUTE, alarm="co", buzzer="t4"),
        Press(),
        Within(4, alarm="fault"),
        needs_co=True,
    ),
    Promise(
        "With a fixed heater it runs on smoke and heat",
        Air(co_ppm=400),
        Stays(20 * MINUTE, alarm="none", faults="none", co="-"),
        *FIRE_ON_SMOKE,
        settings={"mq7": {"heater": "fixed", "sensitivity": None}},
        start=Start.CALIBRATED,
    ),
    Promise(
        "CO that wavers about 30 ppm keeps its alarm",
        *CO_ALARM,
        Repeat(4, Air(co_ppm=25), Stays(150, alarm="co"), Air(co_ppm=36), Stays(150, alarm="co")),
        needs_co=True,
    ),
    Promise(
        "An MQ-7 whose heater fails does not end a CO alarm",
        *CO_ALARM,
        Fail("mq7-heater"),
        Stays(30 * MINUTE, alarm="co"),
        needs_co=True,
    ),
)
