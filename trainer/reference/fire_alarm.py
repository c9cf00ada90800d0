"""When `fire` starts and ends: the twin of firmware/core/fb_fire_alarm.c."""

import numpy as np

from firebayes.trainer.reference import features as front
from firebayes.trainer.reference.classifier import NF, OF
from firebayes.trainer.reference.features import SMOKE, TEMPERATURE
from firebayes.trainer.reference.jit import Record, compilable
from firebayes.trainer.spec import rules
from firebayes.trainer.spec.rules import SMOKE_BIT, TEMPERATURE_BIT

STATE = np.dtype(
    [
        ("ceiling", np.int16),
        ("clear_ticks", np.uint8),
        ("ceiling_frames", np.uint8),
        ("dense_ticks", np.uint8),
        ("seen_by", np.uint8),
        ("surging", np.bool_),
        ("still_seen", np.bool_),
        ("urgent", np.bool_),
    ],
    align=True,
)


@compilable
def too_hot(fire: Record, features: Record, flags: int) -> bool:
    """The thermometer reads no higher than its ceiling, so there heat would seem to stop rising.

    It takes several frames, because one may be a glitch.
    """
    if features.missing[TEMPERATURE] == 0:
        fire.surging = features.climb >= rules.SURGE
        if features.latest[TEMPERATURE] < fire.ceiling:
            fire.ceiling_frames = 0
        elif not flags & rules.HELD and fire.ceiling_frames < rules.CEILING_FRAMES:
            fire.ceiling_frames += 1
    if features.dead & TEMPERATURE_BIT:
        # One that dies hot, or in a steep rise, has probably been killed by the fire.
        return bool(fire.surging or fire.ceiling_frames > 0)
    return bool(fire.ceiling_frames == rules.CEILING_FRAMES)


@compilable
def dense_smoke(fire: Record, features: Record) -> bool:
    """No model may explain dense smoke away."""
    if features.level[SMOKE] < rules.DENSE_SMOKE:
        fire.dense_ticks = 0
    elif fire.dense_ticks < rules.DENSE_TICKS:
        fire.dense_ticks += 1
    return bool(fire.dense_ticks == rules.DENSE_TICKS)


@compilable
def update(fire: Record, features: Record, fire_class: int, convinced: bool, flags: int) -> None:
    """Advance by one tick. `convinced` says that the evidence reaches the model's alarm score."""
    tripped = TEMPERATURE_BIT if too_hot(fire, features, flags) else 0
    if dense_smoke(fire, features):
        tripped |= SMOKE_BIT
    # Without smoke or heat nothing is a fire: CO alone has an alarm of its own.
    smoke_or_heat = front.smoke_or_heat(features)
    evidence = smoke_or_heat and (convinced or front.co_high(features))
    starts = tripped != 0 or evidence
    flame = fire_class == OF and features.elevated & TEMPERATURE_BIT != 0
    fire.urgent = tripped != 0 or flame
    # It takes less to keep an alarm than to start one, so that it does not come and go.
    fire.still_seen = (
        evidence
        or tripped & ~features.unavailable != 0
        or features.elevated & (TEMPERATURE_BIT | SMOKE_BIT) != 0
        or (smoke_or_heat and fire_class != NF)
    )

    if fire.clear_ticks == 0:
        if not starts:
            return
        fire.seen_by = 0
    fire.seen_by |= tripped | features.elevated
    if front.smoky(features):
        fire.seen_by |= SMOKE_BIT
    # A sensor that the fire has silenced is no sign that the fire is out.
    if starts or fire.still_seen or fire.seen_by & features.unavailable:
        fire.clear_ticks = rules.FIRE_CLEAR_TICKS
    else:
        fire.clear_ticks -= 1


@compilable
def press(fire: Record, features: Record) -> None:
    """An alarm that waits for a lost sensor would never end, so a person may end it."""
    if fire.seen_by & features.unavailable and not fire.still_seen:
        fire.clear_ticks = fire.seen_by = fire.ceiling_frames = 0
        fire.surging = fire.urgent = False
