"""Promises about smoke."""

from firebayes.trainer.promises.promise import For, Promise
from firebayes.trainer.promises.steps import (
    DAY,
    MINUTE,
    OFF,
    ON,
    Air,
    Pins,
    Repeat,
    Stays,
    Wait,
    Within,
)
from firebayes.trainer.promises.table.common import (
    FIRE_ON_SMOKE,
    HUSH,
    NOT_HUSHED,
    TEMPORAL_3,
)

PROMISES = (
    Promise(
        "Clean air is green and silent",
        Stays(5 * MINUTE, alarm="none", faults="none", state="ready", led="green", buzzer="off"),
        Pins(10, green=ON, yellow=OFF, red=OFF, buzzer=OFF),
        renode=True,
    ),
    Promise(
        "A minute of 5.1 %/m sounds, and can be hushed",
        Air(smoke_pct_m=5.1),
        Within(MINUTE, alarm="fire", buzzer="t3"),
        *HUSH,
    ),
    Promise(
        "Lasting smoke is not called before it has lasted",
        Air(smoke_pct_m=9),
        Stays(50, alarm="none"),
        Within(10, alarm="fire", rule="lasting-smoke"),
        *HUSH,
        model=For.DEAF,
    ),
    Promise(
        "A dip in lasting smoke does not start its minute again",
        Air(smoke_pct_m=6),
        Wait(40),
        Air(smoke_pct_m=0),
        Wait(4),
        Air(smoke_pct_m=6),
        Within(24, alarm="fire"),
    ),
    Promise(
        "Thinner smoke, and puffs, are left to the model",
        Air(smoke_pct_m=4.3),
        Stays(5 * MINUTE, alarm="none"),
        Repeat(
            4,
            Air(smoke_pct_m=8),
            Stays(30, alarm="none"),
            Air(smoke_pct_m=0),
            Stays(40, alarm="none"),
        ),
        model=For.DEAF,
    ),
    Promise(
        "Dense smoke sounds after 20 s, and cannot be hushed",
        Air(smoke_pct_m=11),
        Within(22, alarm="fire"),
        Wait(20),
        *NOT_HUSHED,
        renode=True,
    ),
    Promise(
        "Dense smoke must be unbroken",
        Air(smoke_pct_m=11),
        Stays(16, alarm="none"),
        Air(smoke_pct_m=0),
        Stays(MINUTE, alarm="none"),
        Air(smoke_pct_m=11),
        Stays(16, alarm="none"),
        Within(6, alarm="fire", rule="dense-smoke"),
        model=For.DEAF,
    ),
    Promise(
        "A smolder sounds by 2.5 %/m, in yellow and temporal-3",
        Air(smoke_pct_m=2.5, over=4 * MINUTE),
        Stays(2 * MINUTE, alarm="none"),
        Within(2 * MINUTE + 20, alarm="fire", rule="model", led="yellow"),
        Pins(10, green=OFF, yellow=ON, red=OFF, buzzer=TEMPORAL_3),
        model=For.SHIPPED,
        renode=True,
    ),
    Promise(
        "A puff of under 10 s sounds nothing",
        Air(smoke_pct_m=8),
        Stays(8, alarm="none"),
        Air(smoke_pct_m=0),
        Stays(MINUTE, alarm="none"),
    ),
    Promise(
        "Smoke that stays is never taken for clean air",
        Air(smoke_pct_m=3),
        Within(MINUTE, alarm="fire"),
        Stays(DAY, alarm="fire"),
        model=For.SHIPPED,
    ),
    *(
        Promise(
            f"A smolder that takes {days} days to reach 7.5 %/m sounds on the {unit} MQ-2",
            Air(smoke_pct_m=7.5, over=days * DAY),
            Within(days * DAY, alarm="fire"),
            model=For.SHIPPED,
            unit=unit,
        )
        for unit, days in (("nominal", 3), ("weakest", 2))
    ),
    Promise(
        "A fire alarm ends only after a minute of clean air",
        *FIRE_ON_SMOKE,
        Repeat(
            2,
            Air(smoke_pct_m=0),
            Stays(40, alarm="fire"),
            Air(smoke_pct_m=6),
            Stays(30, alarm="fire"),
        ),
        Air(smoke_pct_m=0),
        Stays(56, alarm="fire"),
        Within(10, alarm="none", led="green", buzzer="off"),
        renode=True,
    ),
    Promise(
        "It takes less smoke to keep an alarm than to start one",
        *FIRE_ON_SMOKE,
        Air(smoke_pct_m=1.6),
        Stays(10 * MINUTE, alarm="fire"),
        Air(smoke_pct_m=0),
        Within(70, alarm="none"),
    ),
)
