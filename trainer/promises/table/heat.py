"""Promises about heat."""

from firebayes.trainer.promises.promise import For, Promise, Start
from firebayes.trainer.promises.steps import DAY, HOUR, MINUTE, OFF, ON, Air, Fail, Logged, Mend, Misread, Pins, PowerCut, Press, Reads, Repeat, Reset, Send, Stays, Wait, Within
from firebayes.trainer.promises.table.common import CO_ALARM, FIRE_ON_SMOKE, HUSH, NOT_HUSHED, QUIET, SOUNDING, TEMPORAL_3, TEMPORAL_4

_HEATER = Air(temperature_c=32, over=200)
"""3 C a minute, and 10 C in all."""

PROMISES = (
    Promise(
        "Flames sound in red",
        Air(temperature_c=48, smoke_pct_m=4, over=MINUTE), Within(30, alarm="fire", led="red"), Wait(10),
        Pins(10, green=OFF, yellow=OFF, red=ON, buzzer=TEMPORAL_3), *NOT_HUSHED,
        model=For.SHIPPED, renode=True,
    ),
    Promise(
        "In warming air, smoke needs no confirmation",
        _HEATER, Stays(2 * MINUTE, alarm="none"), Air(smoke_pct_m=4), Within(4, alarm="fire"),
        model=For.SHIPPED,
    ),
    Promise(
        "A fan heater or the sun sounds nothing",
        _HEATER, Stays(20 * MINUTE, alarm="none"),
    ),
    Promise(
        "Heat alone sounds after a rise of 12 C",
        Air(temperature_c=40, over=3 * MINUTE), Stays(110, alarm="none"), Within(40, alarm="fire", rule="model"),
        Stays(2 * HOUR, alarm="fire"), Air(temperature_c=22, over=MINUTE), Within(3 * MINUTE, alarm="none"),
        model=For.SHIPPED,
    ),
    *(
        Promise(
            f"With the fault {fault}, less heat sounds",
            Fail(fault), Within(5 * MINUTE, faults=fault), _HEATER, Within(220, alarm="fire"),
            model=For.SHIPPED,
        )
        for fault in ("mq2-open", "mq7-open")
    ),
    Promise(
        "With some CO in the air, less heat sounds",
        Air(co_ppm=18), Wait(160), _HEATER, Within(220, alarm="fire"),
        model=For.SHIPPED,
    ),
    Promise(
        "Heat sounds during the warm-up",
        Wait(10), Air(temperature_c=32, over=MINUTE), Within(MINUTE, alarm="fire", buzzer="t3"),
        model=For.SHIPPED, start=Start.NEW,
    ),
    Promise(
        "The thermometer's ceiling sounds, and cannot be hushed",
        Air(temperature_c=70), Within(30, alarm="fire"), Wait(5 * MINUTE), *NOT_HUSHED,
    ),
    Promise(
        "The ceiling takes three frames in a row",
        Misread(49), Stays(MINUTE, alarm="none"),
        Repeat(2, Misread(50), Stays(4, alarm="none"), Misread(49), Stays(10, alarm="none")),
        Misread(50), Within(8, alarm="fire", rule="ceiling"),
        model=For.DEAF, room_c=40,
    ),
    Promise(
        "The ceiling is a setting",
        Misread(44), Stays(MINUTE, alarm="none"), Misread(45), Within(8, alarm="fire", rule="ceiling"),
        model=For.DEAF, room_c=40, settings={"dht11": {"ceiling_c": 45}},
    ),
    Promise(
        "A thermometer that dies at its ceiling is a fire",
        Misread(50), Wait(4), Fail("dht11-absent"), Within(20, alarm="fire", rule="thermometer-died"),
        Stays(20 * MINUTE, alarm="fire"), Press(), Within(4, alarm="fault"), Stays(MINUTE, alarm="fault"),
        model=For.DEAF, room_c=46,
    ),
    Promise(
        "A thermometer that dies after 8 C in 2 minutes is a fire",
        Air(temperature_c=31, over=100), Wait(116), Fail("dht11-absent"), Within(20, alarm="fire"),
        Stays(5 * MINUTE, alarm="fire"), Press(), Within(4, alarm="fault"), Stays(MINUTE, alarm="fault"),
    ),
    Promise(
        "A thermometer that dies after a smaller rise is only a fault",
        Air(temperature_c=28, over=100), Wait(116), Fail("dht11-absent"), Stays(MINUTE, alarm=QUIET), Stays(10, alarm="fault"),
        model=For.DEAF,
    ),
    Promise(
        "One reading that is 16 C too high sounds nothing",
        Misread(38), Wait(2), Misread(None), Stays(MINUTE, alarm="none"),
    ),
    Promise(
        "A thermometer that glitches to 0 C sounds nothing",
        Repeat(3, Misread(0), Stays(40, alarm=QUIET), Misread(None), Stays(MINUTE, alarm=QUIET)),
        model=For.SHIPPED,
    ),
    Promise(
        "A thermometer that returns from an hour of wrong cold sounds nothing, even if it then dies",
        Misread(6), Stays(HOUR, alarm=QUIET), Misread(None), Stays(30, alarm=QUIET),
        Fail("dht11-absent"), Stays(MINUTE, alarm=QUIET),
    ),
    Promise(
        "Nor does one that was wrong from the start",
        Misread(1), PowerCut(), Stays(10 * MINUTE, alarm=QUIET), Misread(None), Stays(5 * MINUTE, alarm=QUIET),
    ),
    Promise(
        "A fire still sounds in a room that has really turned cold",
        Air(temperature_c=6), Misread(6), Wait(HOUR), Misread(None), Air(temperature_c=24, over=90), Within(80, alarm="fire"),
        model=For.SHIPPED,
    ),
    Promise(
        "After a long silence of the thermometer, a warmer room is no fire",
        Fail("dht11-absent"), Wait(10 * MINUTE), Air(temperature_c=36), Wait(MINUTE), Mend(), Stays(5 * MINUTE, alarm=QUIET),
    ),
)
