"""From evidence to the alarm: the twin of firmware/core/fb_alarm.c."""

import numpy as np

from firebayes.trainer.reference.classifier import NF, OF
from firebayes.trainer.reference.features import CO, SMOKE, TEMPERATURE, smoke_or_heat, smoky
from firebayes.trainer.reference.jit import Record, compilable
from firebayes.trainer.spec import rules
from firebayes.trainer.spec.units import ALARMS

NONE, FIRE, CO_ALARM, FAULT = range(len(ALARMS))

STATE = np.dtype(
    [
        ("ceiling", np.int16),
        ("hush_smoke", np.int16),
        ("hush_co", np.int16),
        ("hush_ticks", np.uint16),
        ("fire_ticks", np.uint8),
        ("co_ticks", np.uint8),
        ("ceiling_frames", np.uint8),
        ("dense_ticks", np.uint8),
        ("witnesses", np.uint8),
        ("surging", np.bool_),
        ("lingering", np.bool_),
        ("urgent", np.bool_),
    ],
    align=True,
)


@compilable
def backstops(state: Record, features: Record, flags: int) -> int:
    """The sensors whose backstop has tripped."""
    if features.missing[TEMPERATURE] == 0:
        state.surging = features.climb >= rules.SURGE
        if features.latest[TEMPERATURE] < state.ceiling:
            state.ceiling_frames = 0
        elif not flags & rules.HELD and state.ceiling_frames < rules.CEILING_FRAMES:
            state.ceiling_frames += 1
    if features.level[SMOKE] < rules.DENSE_SMOKE:
        state.dense_ticks = 0
    elif state.dense_ticks < rules.DENSE_TICKS:
        state.dense_ticks += 1

    hot = state.ceiling_frames == rules.CEILING_FRAMES
    if features.dead & rules.TEMPERATURE_BIT:
        hot = state.surging or state.ceiling_frames > 0
    dense = state.dense_ticks == rules.DENSE_TICKS
    return (rules.TEMPERATURE_BIT if hot else 0) | (rules.SMOKE_BIT if dense else 0)


@compilable
def update(state: Record, features: Record, fire_class: int, convinced: bool, flags: int) -> None:
    """Advance by one tick. `convinced` says that the evidence reaches the model's alarm score."""
    tripped = backstops(state, features, flags)
    agrees = smoke_or_heat(features)
    co_high = features.level[CO] > rules.CO_ALARM
    fire = tripped != 0 or (agrees and (convinced or co_high))
    state.lingering = (
        tripped & ~features.blind != 0
        or features.raised & (rules.TEMPERATURE_BIT | rules.SMOKE_BIT) != 0
        or (agrees and (convinced or co_high or fire_class != NF))
    )

    if fire and state.fire_ticks == 0:
        state.hush_ticks = state.witnesses = 0
    if fire or state.fire_ticks > 0:
        state.witnesses |= tripped | features.raised
        if smoky(features):
            state.witnesses |= rules.SMOKE_BIT
        if fire or state.lingering or state.witnesses & features.blind:
            state.fire_ticks = rules.FIRE_CLEAR_TICKS
        else:
            state.fire_ticks -= 1

    if co_high or state.co_ticks > 0:
        if features.latest[CO] > rules.CO_ALARM or features.blind & rules.CO_BIT:
            state.co_ticks = rules.CO_CLEAR_TICKS
        else:
            state.co_ticks -= 1

    flame = fire_class == OF and features.raised & rules.TEMPERATURE_BIT != 0
    state.urgent = tripped != 0 or flame
    growing = features.level[SMOKE] >= state.hush_smoke or features.level[CO] >= state.hush_co
    if state.urgent or growing or not (state.fire_ticks or state.co_ticks):
        state.hush_ticks = 0
    elif state.hush_ticks > 0:
        state.hush_ticks -= 1


@compilable
def hush(state: Record, features: Record) -> None:
    """The button during an alarm."""
    if state.witnesses & features.blind and not state.lingering:
        state.fire_ticks = state.witnesses = state.ceiling_frames = 0
        state.surging = state.urgent = False
    if features.blind & rules.CO_BIT:
        state.co_ticks = 0
    if not (state.fire_ticks or state.co_ticks):
        state.hush_ticks = 0
    elif not state.urgent and state.hush_ticks == 0:
        state.hush_ticks = rules.HUSH_TICKS
        state.hush_smoke = max(features.level[SMOKE], 0) + rules.HUSH_SMOKE_GROWTH
        state.hush_co = max(features.level[CO], 0) + rules.HUSH_CO_GROWTH


@compilable
def decision(state: Record, faulty: bool) -> int:
    """The alarm of the highest priority."""
    if state.fire_ticks > 0:
        return FIRE
    if state.co_ticks > 0:
        return CO_ALARM
    return FAULT if faulty else NONE
