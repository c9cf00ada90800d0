"""What docs/detector.md promises, on the reference."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firebayes.trainer.learning.training import train
from firebayes.trainer.logs.log import Log
from firebayes.trainer.reference.detector import Detector, classify
from firebayes.trainer.spec.model import METHODS, load_model
from firebayes.trainer.spec.units import ALARMS, MISSING

SHIPPED = load_model()
CLEAN = (22.0, 0.0, 0.0)
NAN = np.nan


def log_of(*points, step_s=2):
    """Straight lines through (seconds, C, %/m, ppm)."""
    knots = np.array(points, float)
    time_s = np.arange(0, knots[-1, 0] + 1e-9, step_s)
    columns = (np.interp(time_s, knots[:, 0], column) for column in knots.T[1:])
    return Log("made", time_s, *columns, np.zeros(len(time_s), np.int8))


def steps(*spans, step_s=2):
    """Five minutes of clean air, then each (seconds, C, %/m, ppm) held for that long."""
    spans = [(300, *CLEAN), *spans]
    rows = np.concatenate([[values] * (seconds // step_s) for seconds, *values in spans])
    time_s = np.arange(len(rows)) * float(step_s) - 300
    return Log("made", time_s, *rows.T, np.zeros(len(rows), np.int8))


def story(model, log, **options):
    """Each alarm in turn, with the time at which it begins."""
    alarm = classify(model, log, **options).alarm
    return [(ALARMS[alarm[i]], log.time_s[i]) for i in np.flatnonzero(np.diff(alarm)) + 1]


def names(model, log):
    return [name for name, _ in story(model, log)]


def assert_sweeps_end_in_an_alarm(model):
    for (channel, top), seconds in itertools.product(enumerate([50, 100, 2000]), [10, 600, 36000]):
        full = [top if index == channel else clean for index, clean in enumerate(CLEAN)]
        log = log_of((0, *CLEAN), (seconds, *full), (seconds + 400, *full))
        assert names(model, log)[-1] == ("co" if channel == 2 else "fire"), (channel, seconds)


@pytest.mark.parametrize("method", METHODS)
def test_sweeping_any_input_ends_in_an_alarm_on_nist(nist, method):
    assert_sweeps_end_in_an_alarm(train([recording.log for recording in nist], method))


def test_sweeping_any_input_ends_in_an_alarm_with_any_model(simulated_models, deaf_model):
    for model in (deaf_model, *simulated_models.values()):
        assert_sweeps_end_in_an_alarm(model)


@pytest.mark.parametrize("step_s", [1, 2, 10])
def test_dense_smoke_sounds_after_20_s_whatever_the_model(deaf_model, step_s):
    ((name, seconds),) = story(deaf_model, steps((60, 22, 10, 0), step_s=step_s))
    assert (name, 18 <= seconds <= 20) == ("fire", True)
    assert story(deaf_model, steps((40, 22, 9.9, 0), step_s=step_s)) == []


def test_the_ceiling_takes_three_frames_and_is_a_setting(deaf_model):
    assert story(deaf_model, steps((4, 50, 0, 0), (60, *CLEAN))) == []
    assert story(deaf_model, steps((60, 50, 0, 0))) == [("fire", 4)]
    assert story(deaf_model, steps((60, 56, 0, 0)), ceiling_c=57) == []


def test_a_thermometer_that_falls_silent_is_fire_after_a_rise_and_else_a_fault(deaf_model):
    assert names(deaf_model, steps((100, 30, 0, 0), (60, NAN, 0, 0))) == ["fire"]
    assert names(deaf_model, steps((100, 29, 0, 0), (60, NAN, 0, 0))) == ["fault"]


@pytest.mark.parametrize("wait_s", range(0, 20, 2))
def test_co_takes_two_readings_of_the_mq7(deaf_model, wait_s):
    before = (2 + wait_s, *CLEAN)
    assert story(deaf_model, steps(before, (150, 22, 0, 300), (600, *CLEAN))) == []
    ((name, seconds),) = story(deaf_model, steps(before, (300, 22, 0, 31)))
    assert name == "co"
    assert 150 < seconds - before[0] <= 180


def test_co_becomes_fire_when_smoke_or_heat_agrees(deaf_model):
    for agreeing in ((22, 0.6, 40), (29, 0, 40)):
        assert names(deaf_model, steps((300, 22, 0, 40), (60, *agreeing))) == ["co", "fire"]


@pytest.mark.parametrize("level", [(22, 3, 0), (22, 1, 35), (45, 0, 0)])
def test_a_sustained_fire_level_still_sounds_after_24_hours(level):
    log = steps((24 * 3600, *level), step_s=10)
    assert names(SHIPPED, log) == ["fire"]


def test_smoke_that_creeps_in_over_days_is_not_taken_for_drift():
    log = log_of((0, *CLEAN), (10 * 86400, 22, 5, 0), step_s=60)
    ((_, seconds),) = story(SHIPPED, log)
    assert np.interp(seconds, log.time_s, log.smoke_pct_m) < 3.5


def test_the_alarm_clears_only_after_a_minute_of_clean_air():
    flicker = [(60, 22, 5, 0), (40, *CLEAN)] * 3
    _, (name, seconds) = story(SHIPPED, steps(*flicker, (600, *CLEAN)))
    assert name == "none"
    assert seconds >= 260 + 58


def test_a_fault_never_clears_an_alarm_and_one_missing_reading_is_no_fault():
    assert names(SHIPPED, steps((60, 22, 5, 0), (7200, 22, NAN, 0))) == ["fire"]
    assert story(SHIPPED, steps((2, NAN, NAN, NAN), (60, *CLEAN))) == []


def hushed_after(*spans):
    detector = Detector(SHIPPED)
    log = steps((300, 22, 3, 0))
    detector.feed(log.readings(), log.ticks())
    detector.hush()
    for seconds, *values in spans:
        detector.feed(np.tile(values, (seconds // 2, 1)), np.ones(seconds // 2))
    return detector.hushed, ALARMS[detector.alarm]


def test_a_hush_lasts_nine_minutes_unless_the_fire_grows():
    assert hushed_after((538, 220, 390, 0)) == (True, "fire")
    assert hushed_after((540, 220, 300, 0)) == (False, "fire")
    assert hushed_after((12, 220, 400, 0)) == (False, "fire")
    assert hushed_after((12, 300, 300, 0)) == (False, "fire")
    assert hushed_after((20, 220, MISSING, 0)) == (True, "fire")


values = st.tuples(st.integers(100, 600), st.integers(-100, 1200), st.integers(-50, 600))


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.tuples(values, st.integers(1, 100)), min_size=1, max_size=8), values, values)
def test_with_the_history_fixed_a_higher_reading_never_turns_fire_into_no_fire(history, one, other):
    def answer(last):
        readings, ticks = zip(*history, (last, 1), strict=True)
        answers = Detector(SHIPPED).feed(np.array(readings), np.array(ticks))
        return np.array([answers.fire_class[-1] > 0, ALARMS[answers.alarm[-1]] == "fire"])

    assert (answer(np.minimum(one, other)) <= answer(np.maximum(one, other))).all()
