"""Promises about calibration."""

from firebayes.trainer.promises.promise import For, Promise, Start
from firebayes.trainer.promises.steps import DAY, HOUR, MINUTE, OFF, ON, Air, Fail, Logged, Mend, Pins, PowerCut, Press, Reads, Repeat, Reset, Send, Stays, Wait, Within
from firebayes.trainer.promises.table.common import CO_ALARM, FIRE_ON_SMOKE, HUSH, NOT_HUSHED, QUIET, SOUNDING, TEMPORAL_3, TEMPORAL_4
_UNKNOWN = {"mq7": {"sensitivity": None}}

PROMISES = (
    Promise(
        "A new board is a fault until it is calibrated, and sounds all the same",
        Stays(170, state="warmup"), Within(20, alarm="fault", faults="uncalibrated"), Stays(5 * MINUTE, alarm="fault"),
        Air(smoke_pct_m=7), Within(MINUTE, alarm="fire"),
        start=Start.NEW,
    ),
    Promise(
        "A calibration takes 152 s after the warm-up, and outlives the power",
        Send("calibrate"), Stays(320, cal="none"), Within(20, cal="ok"), Within(4, alarm="none", led="green"),
        PowerCut(), Stays(5 * MINUTE, alarm="none"), Air(smoke_pct_m=3), Wait(20), Reads("smoke", 2.6, 3.4),
        start=Start.NEW,
    ),
    Promise(
        "A press of 3 s calibrates",
        Press(4), Within(4, state="calibrating", led="yellow"), Within(156, cal="ok"),
    ),
    *(
        Promise(
            f"`{command}` is refused in an alarm, which goes on",
            *FIRE_ON_SMOKE, Send(command), Within(4, cal="alarm"), Stays(10 * MINUTE, alarm="fire", state="ready"),
        )
        for command in ("calibrate", "forget")
    ),
    *(
        Promise(
            f"`{command}` is refused in thin smoke",
            Air(smoke_pct_m=0.8), Wait(20), Send(command), Within(4, cal="dirty"),
            model=For.DEAF,
        )
        for command in ("calibrate", "forget")
    ),
    Promise(
        "Smoke that comes during a calibration ends it",
        Send("calibrate"), Wait(2 * MINUTE), Air(smoke_pct_m=1), Within(8, cal="dirty"),
        model=For.DEAF,
    ),
    Promise(
        "A calibration is refused in warming air",
        Air(temperature_c=28, over=MINUTE), Wait(MINUTE), Send("calibrate"), Within(4, cal="dirty"),
    ),
    Promise(
        "A calibration is refused in CO",
        Air(co_ppm=12), Wait(160), Send("calibrate"), Within(4, cal="dirty"),
        model=For.SHIPPED,
    ),
    Promise(
        "A calibration is refused during a sensor's fault",
        Fail("dht11-absent"), Wait(10), Send("calibrate"), Within(4, cal="fault"),
    ),
    Promise(
        "A calibration is refused if the air does not hold still",
        Send("calibrate"), Wait(MINUTE), Fail("sensor-sag"), Within(100, cal="unsteady"),
    ),
    Promise(
        "Forgetting and calibrating again and again learns no smoke",
        Air(smoke_pct_m=2, over=2 * HOUR),
        Repeat(40, Send("forget"), Wait(4), Send("calibrate"), Wait(176)), Reads("smoke", 1.7, 2.3),
        model=For.DEAF,
    ),
    Promise(
        "After `forget` the board is uncalibrated, and still sounds",
        Send("forget"), Within(4, cal="forgotten"), Within(4, faults="uncalibrated"), *FIRE_ON_SMOKE,
    ),
    Promise(
        "The button held at power-on recovers a new sensor that reads as smoke",
        *FIRE_ON_SMOKE, Wait(10), PowerCut(holding_button_s=8), Within(4, alarm=QUIET),
        Stays(6 * MINUTE, alarm=QUIET), Stays(MINUTE, alarm="none"), Reads("smoke", -0.25, 0.25),
    ),
    Promise(
        "It recovers one that reads as CO too",
        *CO_ALARM, Wait(10), PowerCut(holding_button_s=8), Within(4, alarm=QUIET), Stays(10 * MINUTE, alarm=QUIET),
        needs_co=True,
    ),
    Promise(
        "It does not end a fire that the thermometer sees",
        Air(temperature_c=47, over=MINUTE), Within(MINUTE, alarm="fire"), Wait(MINUTE), PowerCut(holding_button_s=8), Stays(10 * MINUTE, alarm="fire"),
        model=For.SHIPPED,
    ),
    Promise(
        "A CO meter gives the sensitivity, and with it the 30 ppm rule",
        Air(co_ppm=40), Wait(160), Send("calibrate co=40"), Within(320, cal="ok"), Within(6 * MINUTE, alarm="co", coscale="measured"),
        Air(co_ppm=0), Within(6 * MINUTE, alarm="none"), Wait(10), PowerCut(), Wait(200), *CO_ALARM,
        start=Start.CALIBRATED, unit="weakest", settings=_UNKNOWN, needs_co=True,
    ),
    Promise(
        "A meter's figure that no MQ-7 could give is refused",
        Send("calibrate co=400"), Within(320, cal="implausible"), Stays(10, coscale="nominal"),
        start=Start.CALIBRATED, settings=_UNKNOWN, needs_co=True,
    ),
)
