"""The table of promises, by topic. Its numbers are literal: none comes from the code it checks."""

from firebayes.trainer.promises.table import (
    calibration,
    co,
    faults,
    heat,
    hush,
    panel,
    power,
    smoke,
)

TOPICS = {
    "Smoke": smoke.PROMISES,
    "Heat": heat.PROMISES,
    "Carbon monoxide": co.PROMISES,
    "Hush": hush.PROMISES,
    "Power": power.PROMISES,
    "Faults": faults.PROMISES,
    "Calibration": calibration.PROMISES,
    "Button, outputs and log": panel.PROMISES,
}
PROMISES = tuple(promise for topic in TOPICS.values() for promise in topic)
