"""Calibration in clean air, over the serial line."""

from firebayes.hil.link import REPLY_TIMEOUT_S, Link
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.spec import wire
from firebayes.trainer.spec.units import TICK_S

LONGEST_S = 360
"""Warm-up, then one heater cycle, with time to spare."""

_CURES = {
    "alarm": "an alarm is sounding. If the air is clean and a sensor is new, add --new-sensors",
    "fault": "a sensor has a fault; `firebayes monitor` names it",
    "dirty": "the air reads dirtier than the board's baseline. Air the room; if it is clean, or a "
    "sensor is new, add --new-sensors",
    "unsteady": "the readings moved too much. Close the window, and let new sensors burn in",
    "implausible": "a sensor's resistance is not one of clean air; check load_ohms and the "
    "dividers in firebayes.toml",
    "eeprom": "the EEPROM did not keep it, so it lasts only until the power goes",
}


def is_verdict(message: wire.Message) -> bool:
    """Whether this line ends a calibration."""
    return message.kind == "cal" and message.fields["result"] in ("ok", "refused")


def require_accepted(verdict: wire.Message) -> None:
    """Raise CheckFailed, with what to do, if the board refused."""
    if verdict.fields["result"] == "refused":
        reason = verdict.fields["reason"]
        raise CheckFailed(f"the board refused the calibration: {_CURES.get(reason, reason)}")


def calibrate(link: Link) -> None:
    """Calibrate and wait for the verdict."""
    message = link.request("calibrate", "cal")
    for _ in range(LONGEST_S // TICK_S):
        if is_verdict(message):
            return require_accepted(message)
        message = link.expect("live", "cal", "id", timeout_s=TICK_S + REPLY_TIMEOUT_S)
        if message.kind == "id":
            raise CheckFailed("the board was reset during the calibration")
    raise CheckFailed("the calibration did not end")


def forget(link: Link) -> None:
    """Erase the calibration, and wait for any alarm that it caused to clear."""
    link.request("forget", "cal")
    for _ in range(LONGEST_S // TICK_S):
        live = link.expect("live", timeout_s=TICK_S + REPLY_TIMEOUT_S)
        if live.fields["alarm"] not in ("fire", "co"):
            return
