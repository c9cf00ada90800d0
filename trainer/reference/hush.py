"""When the buzzer may rest during an alarm: the twin of firmware/core/fb_hush.c."""

from typing import NamedTuple

import numpy as np

from firebayes.trainer.reference.features import CO, SMOKE
from firebayes.trainer.reference.jit import Record, compilable
from firebayes.trainer.spec import rules

STATE = np.dtype(
    [
        ("smoke_limit", np.int16),
        ("co_limit", np.int16),
        ("ticks_left", np.uint16),
        ("was_fire", np.bool_),
    ],
    align=True,
)


class Sounding(NamedTuple):
    """What there is to be hushed."""

    fire: bool
    co: bool
    urgent: bool


@compilable
def allowed(sounding: Sounding) -> bool:
    return (sounding.fire or sounding.co) and not sounding.urgent


@compilable
def update(hush: Record, features: Record, sounding: Sounding) -> None:
    """Advance by one tick."""
    if hush.ticks_left == 0:
        return
    # Whoever pressed the button judged the air as it was then. Anything worse is news.
    worse = (
        (sounding.fire and not hush.was_fire)
        or features.level[SMOKE] >= hush.smoke_limit
        or features.level[CO] >= hush.co_limit
    )
    hush.was_fire = sounding.fire
    if worse or not allowed(sounding):
        hush.ticks_left = 0
    else:
        hush.ticks_left -= 1


@compilable
def press(hush: Record, features: Record, sounding: Sounding) -> None:
    """The button."""
    hush.was_fire = sounding.fire
    if not allowed(sounding):
        hush.ticks_left = 0
    elif hush.ticks_left == 0:  # or pressing again and again would mute it for good
        hush.ticks_left = rules.HUSH_TICKS
        hush.smoke_limit = max(features.level[SMOKE], 0) + rules.HUSH_SMOKE_GROWTH
        hush.co_limit = max(features.level[CO], 0) + rules.HUSH_CO_GROWTH
