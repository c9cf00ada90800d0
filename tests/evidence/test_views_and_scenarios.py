import itertools

import numpy as np
import pytest

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.datasets import views
from firebayes.trainer.datasets.scenarios import FIRES, NUISANCES, SCENARIOS, simulate
from firebayes.trainer.logs.log import Log
from firebayes.trainer.spec.units import SMOKE


def make_log(time_s, temperature_c=20.0, smoke=0.0, co=0.0):
    columns = np.broadcast_arrays(np.asarray(time_s, float), temperature_c, smoke, co)
    return Log("made", *(column.astype(float) for column in columns), np.zeros(len(time_s), "i1"))


@pytest.mark.parametrize("time_s", [[0, 10, 20], [0, 2, 3, 10, 10, 17, 20]])
def test_the_board_lags_by_time_and_not_by_rows(time_s):
    board = views.board_view(make_log(time_s, np.where(np.array(time_s) > 0, 40, 20)))
    assert board.temperature_c[[0, time_s.index(10), -1]].tolist() == [20, 33, 37]


def test_the_board_clips_temperature_and_keeps_a_gap():
    board = views.board_view(make_log([0, 100, 200], [-5, np.nan, 90]))
    np.testing.assert_array_equal(board.temperature_c, [0, np.nan, 50])


@pytest.mark.parametrize(("phase", "read_at"), [(0, [0, 150, 300]), (40, [0, 40, 190, 340])])
def test_the_board_reads_co_once_a_heater_cycle(phase, read_at):
    time_s = np.arange(0, 400, 10)
    assert (
        np.unique(views.board_view(make_log(time_s, co=time_s), phase).co_ppm).tolist() == read_at
    )


def test_stress_views():
    log = make_log([5, 15], 24, [1, 2], [19.9, 20])
    assert views.with_mq_gain(log, 2).readings().tolist() == [[240, 200, 398], [240, 400, 400]]
    assert views.with_co_floor(log).co_ppm.tolist() == [0, 20]
    assert np.isnan(views.with_dead_sensor(log, SMOKE).smoke_pct_m).all()
    longer = views.with_clean_air_first(log)
    assert longer.time_s[[0, -3, -2]].tolist() == [-3595, -5, 5]
    assert longer.label.tolist() == [-1] * 360 + [0, 0]
    assert longer.temperature_c[:360].mean() == pytest.approx(24, abs=0.03)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_seed_decides_the_draw(name):
    first, again, other = (simulate(name, seed, 10).readings() for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


PEAKS = {
    "lighter": [(1, 3), (2, 5), (0, 0)],
    "dust": [(0, 0), (3, 8), (0, 0)],
    "cigarette": [(0, 0), (0.6, 1.5), (3, 10)],
    "cooking": [(1, 4), (0.5, 1.2), (4, 12)],
    "heating": [(5, 12), (0, 0), (0, 0)],
    "co_background": [(0, 0), (0, 0), (15, 25)],
    "drift": [(6, 12), (0.8, 2), (4, 10)],
}


@pytest.mark.parametrize("name", PEAKS)
def test_nuisances_fill_their_envelopes(name, monkeypatch):
    monkeypatch.setattr("firebayes.trainer.datasets.scenarios.NOISE", (0, 0, 0))
    step_s = 0.1 if name in ("lighter", "dust") else 60
    logs = [simulate(name, seed, step_s) for seed in range(60)]
    peaks = np.array([np.ptp(log.readings(), axis=0) for log in logs]) / [10, 100, 10]
    for found, (low, high) in zip(peaks.T, PEAKS[name], strict=True):
        margin = 0.15 * (high - low)
        assert 0.94 * low <= found.min() <= low + margin
        assert high - margin <= found.max() <= 1.04 * high


def test_clean_air_has_the_stated_noise():
    readings = simulate("clean", 0, 0.1).readings() / [10, 100, 10]
    assert readings.std(axis=0) == pytest.approx([0.1, 0.1, 0.5], rel=0.06)


@pytest.mark.parametrize("step_s", [2, 10])
def test_a_glitch_is_one_sample_of_one_channel(step_s):
    found = set()
    for seed in range(20):
        readings = simulate("glitch", seed, step_s).readings() / [10, 100, 10]
        excess = readings - np.median(readings, axis=0)
        ((row, channel),) = np.argwhere(abs(excess) > 3)
        found.add((channel, round(excess[row, channel], -1)))
    assert found == {(0, 20), (1, 30), (2, 300)}


def test_labels_of_the_scenarios():
    def stages(name):
        return [label for label, _ in itertools.groupby(simulate(name).label) if label >= 0]

    assert [stages(name) for name in NUISANCES] == [[0]] * 8
    assert [[*dict.fromkeys(stages(name))] for name in FIRES] == [[0, 1], [0, 2], [0, 1, 2]]
    assert simulate("smolder_to_flame").time_s[-1] < 660


@pytest.mark.parametrize("arguments", [("toast",), ("dust", -1), ("dust", 0, 0)])
def test_a_bad_scenario_is_refused(arguments):
    with pytest.raises(InputError):
        simulate(*arguments)
