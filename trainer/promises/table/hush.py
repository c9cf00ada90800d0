"""Promises about the button during an alarm."""

from firebayes.trainer.promises.promise import For, Promise, Start
from firebayes.trainer.promises.steps import DAY, HOUR, MINUTE, OFF, ON, Air, Fail, Logged, Mend, Pins, PowerCut, Press, Reads, Repeat, Reset, Send, Stays, Wait, Within
from firebayes.trainer.promises.table.common import CO_ALARM, FIRE_ON_SMOKE, HUSH, NOT_HUSHED, QUIET, SOUNDING, TEMPORAL_3, TEMPORAL_4

PROMISES = (
    Promise(
        "A hush lasts 9 minutes, with the LED on",
        *FIRE_ON_SMOKE, *HUSH, Wait(2), Pins(10, green=OFF, buzzer=OFF),
        Stays(520, alarm="fire", state="hushed", buzzer="off", led=("yellow", "red")), Within(10, state="ready", buzzer="t3"), *HUSH,
    ),
    Promise(
        "A second press does not renew a hush",
        *FIRE_ON_SMOKE, *HUSH, Wait(5 * MINUTE), Press(), Stays(3 * MINUTE, state="hushed"), Within(MINUTE, state="ready"),
    ),
    Promise(
        "A long press during an alarm hushes, and calibrates nothing",
        *FIRE_ON_SMOKE, Press(4), Within(4, state="hushed"), Stays(4 * MINUTE, alarm="fire", cal="none"),
    ),
    Promise(
        "A hush ends when smoke grows by 1 %/m",
        *FIRE_ON_SMOKE, *HUSH, Air(smoke_pct_m=6.3), Stays(30, state="hushed"), Air(smoke_pct_m=7.5), Within(16, state="ready", buzzer="t3"),
        renode=True,
    ),
    Promise(
        "A hush ends on flame",
        *FIRE_ON_SMOKE, *HUSH, Air(temperature_c=30, over=30), Within(40, state="ready", led="red", buzzer="t3"),
        model=For.SHIPPED,
    ),
    Promise(
        "A hush does not outlive its alarm",
        *FIRE_ON_SMOKE, *HUSH, Air(smoke_pct_m=0), Within(70, alarm="none"), Air(co_ppm=45), Within(6 * MINUTE, alarm="co", state="ready"),
        needs_co=True,
    ),
    Promise(
        "A CO hush lasts under 6 minutes",
        *CO_ALARM, *HUSH, Stays(330, alarm="co", state="hushed", buzzer="off"), Within(24, state="ready", buzzer="t4"),
        needs_co=True,
    ),
    Promise(
        "So does the hush of a fire with CO",
        *CO_ALARM, *FIRE_ON_SMOKE, Wait(20), *HUSH, Within(354, state="ready", buzzer="t3"),
        needs_co=True,
    ),
    Promise(
        "CO that comes late in a hush ends it, before it is confirmed",
        *FIRE_ON_SMOKE, *HUSH, Wait(230), Air(co_ppm=40), Within(154, state="ready", buzzer="t3"),
        needs_co=True,
    ),
    Promise(
        "A hush ends when CO grows by 50 ppm",
        *CO_ALARM, *HUSH, Air(co_ppm=125), Within(154, state="ready", buzzer="t4"),
        needs_co=True,
    ),
    Promise(
        "A hush ends when `co` becomes `fire`",
        *CO_ALARM, *HUSH, Air(smoke_pct_m=0.8), Within(16, alarm="fire", state="ready", buzzer="t3"),
        needs_co=True,
    ),
    Promise(
        "CO beyond the sensor's range ends a hush, and allows no other",
        *CO_ALARM, *HUSH, Fail("mq7-short"), Within(154, state="ready"), *NOT_HUSHED,
        needs_co=True,
    ),
    Promise(
        "A smoke sensor that dies does not end a fire alarm, but the button then does",
        *FIRE_ON_SMOKE, Fail("mq2-open"), Stays(20 * MINUTE, alarm="fire", buzzer="t3"), Press(), Within(4, alarm="fault"),
    ),
    Promise(
        "The button does not end a fire that a working sensor still sees",
        Air(temperature_c=38, over=30), *FIRE_ON_SMOKE, Wait(10 * MINUTE), Fail("mq2-open"), Wait(30), Press(), Stays(5 * MINUTE, alarm="fire"),
    ),
    Promise(
        "A dead sensor that saw nothing of a fire does not hold its alarm",
        Fail("dht11-absent"), Wait(20), *FIRE_ON_SMOKE, Air(smoke_pct_m=0), Within(70, alarm="fault"),
    ),
)
