"""Promises about power cuts and resets."""

from firebayes.trainer.promises.promise import For, Promise, Start
from firebayes.trainer.promises.steps import DAY, HOUR, MINUTE, OFF, ON, Air, Fail, Logged, Mend, Pins, PowerCut, Press, Reads, Repeat, Reset, Send, Stays, Wait, Within
from firebayes.trainer.promises.table.common import CO_ALARM, FIRE_ON_SMOKE, HUSH, NOT_HUSHED, QUIET, SOUNDING, TEMPORAL_3, TEMPORAL_4

PROMISES = (
    Promise(
        "Cold sensors are masked for 178 s, and the calibration outlives the power",
        PowerCut(), Stays(160, alarm="none", state="warmup", buzzer="off"),
        Pins(6, green=OFF, yellow=(0.5, 0.5), red=OFF), Within(16, state="ready"), Stays(MINUTE, alarm="none", faults="none"),
        renode=True,
    ),
    Promise(
        "Smoke that came during a power cut sounds after the warm-up",
        PowerCut(), Air(smoke_pct_m=6), Within(4 * MINUTE, alarm="fire"),
    ),
    Promise(
        "A fire alarm resumes after a power cut, and goes on while there is smoke",
        *FIRE_ON_SMOKE, Wait(10), PowerCut(), Within(4, alarm="fire", rule="resumed", buzzer="t3"), Stays(5 * MINUTE, alarm="fire"),
        Air(smoke_pct_m=0), Within(70, alarm="none"), Wait(10), PowerCut(), Stays(10, alarm="none"),
        renode=True,
    ),
    Promise(
        "A resumed alarm ends once the warm sensors have seen clean air",
        *FIRE_ON_SMOKE, Wait(10), Air(smoke_pct_m=0), PowerCut(), Stays(230, alarm="fire"), Within(20, alarm="none"),
    ),
    Promise(
        "A resumed alarm can be hushed, but not ended, during the warm-up",
        *FIRE_ON_SMOKE, Wait(10), PowerCut(), Wait(20), *HUSH, Stays(2 * MINUTE, alarm="fire"), Within(MINUTE, state="ready", buzzer="t3"),
    ),
    Promise(
        "Thin smoke holds a resumed alarm until CO has been read twice",
        *CO_ALARM, Air(smoke_pct_m=0.9), Within(16, alarm="fire"), Wait(10), PowerCut(), Stays(10 * MINUTE, alarm="fire"),
        needs_co=True,
    ),
    Promise(
        "A heat alarm resumes at 47 C, however often the power goes",
        Air(temperature_c=47, over=MINUTE), Within(MINUTE, alarm="fire"), Wait(MINUTE),
        Repeat(2, PowerCut(), Stays(15 * MINUTE, alarm="fire")), Air(temperature_c=22, over=MINUTE), Within(3 * MINUTE, alarm="none"),
        model=For.SHIPPED,
    ),
    Promise(
        "A CO alarm resumes after a power cut",
        *CO_ALARM, Wait(10), PowerCut(), Within(4, alarm="co", rule="resumed", buzzer="t4"), *HUSH, Stays(15 * MINUTE, alarm="co"),
        Air(co_ppm=0), Within(6 * MINUTE, alarm="none"),
        needs_co=True,
    ),
    Promise(
        "So does one that the weakest MQ-7 took hours to reach",
        Air(co_ppm=70), Within(240 * MINUTE, alarm="co"), Wait(10), PowerCut(), Stays(30 * MINUTE, alarm="co"),
        start=Start.CALIBRATED, unit="weakest", settings={"mq7": {"sensitivity": None}}, needs_co=True,
    ),
    Promise(
        "A reset keeps the alarm, and needs no warm-up",
        *FIRE_ON_SMOKE, Reset(), Within(4, alarm="fire", buzzer="t3"), Air(smoke_pct_m=0), Within(70, alarm="none", state="ready"),
        whole=True,
    ),
)
