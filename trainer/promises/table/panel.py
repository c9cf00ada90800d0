"""Promises about the button, the outputs and the event log."""

from firebayes.trainer.promises.promise import Promise
from firebayes.trainer.promises.steps import (
    MINUTE,
    OFF,
    ON,
    Air,
    Fail,
    Logged,
    Mend,
    Pins,
    PowerCut,
    Press,
    Repeat,
    Stays,
    Wait,
    Within,
)
from firebayes.trainer.promises.table.common import (
    CO_ALARM,
    FIRE_ON_SMOKE,
    HUSH,
    TEMPORAL_3,
)

PROMISES = (
    Promise(
        "A tap of 60 ms in clean air is the self-test",
        Press(0.06),
        Within(4, state="test", led="green+yellow+red"),
        Pins(2, green=ON, yellow=ON, red=ON),
        Within(6, state="ready"),
        Stays(10, alarm="none", faults="none"),
        renode=True,
    ),
    Promise(
        "A self-test with a fault shows no green",
        Fail("mq2-open"),
        Within(8, alarm="fault"),
        Press(),
        Within(4, state="test"),
        Pins(8, green=OFF),
        whole=True,
    ),
    Promise(
        "A stuck button is a fault, and calibrates nothing",
        Fail("button-stuck"),
        Within(30, faults="button"),
        Stays(MINUTE, state="ready"),
        Mend(),
        Stays(MINUTE, state="ready", cal="none"),
        whole=True,
    ),
    *(
        Promise(
            f"A button that {fails} is a fault, and mutes no alarm",
            Fail(fault),
            Within(MINUTE, faults="button"),
            *FIRE_ON_SMOKE,
            Wait(MINUTE),
            Pins(10, buzzer=TEMPORAL_3),
            whole=True,
        )
        for fault, fails in (("button-stuck", "sticks"), ("button-chatter", "chatters"))
    ),
    Promise(
        "A flapping fault does not push a fire out of the event log",
        *FIRE_ON_SMOKE,
        Air(smoke_pct_m=0),
        Within(70, alarm="none"),
        Repeat(60, Fail("dht11-absent"), Wait(8), Mend(), Wait(4)),
        PowerCut(),
        Wait(4),
        Logged(alarm="fire"),
        Logged(faults="dht11-absent"),
        whole=True,
    ),
    Promise(
        "The relays follow their alarms through a hush, and `healthy` drops on a fault",
        Wait(4),
        Pins(4, fire_relay=OFF, co_relay=OFF, healthy=ON),
        *CO_ALARM,
        *HUSH,
        Pins(4, fire_relay=OFF, co_relay=ON),
        *FIRE_ON_SMOKE,
        *HUSH,
        Pins(4, fire_relay=ON),
        Fail("dht11-absent"),
        Wait(10),
        Pins(4, healthy=OFF),
        settings={"pins": {"fire_relay": "PB12", "co_relay": "PB13", "healthy": "PB14"}},
        whole=True,
    ),
    Promise(
        "A button that sticks after a hush ends the silence",
        *FIRE_ON_SMOKE,
        *HUSH,
        Fail("button-stuck"),
        Within(30, faults="button", buzzer="t3"),
        whole=True,
    ),
)
