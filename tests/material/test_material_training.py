"""Training and the integer reference, on simulated recordings."""

import json
from dataclasses import replace

import numpy as np
import pytest

from firebayes import BaselineCorrection, PcaPnn, ShapedPnn, with_baselines
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.material import fixed
from firebayes.trainer.material import reference as material
from firebayes.trainer.material.model import (
    PaperInputs,
    ShapedInputs,
    load_material_model,
    save_material_model,
)
from firebayes.trainer.material.quantise import shaped_network
from firebayes.trainer.material.reference import classify
from firebayes.trainer.material.sampling import deal, sample
from firebayes.trainer.material.simulation import simulate_recordings
from firebayes.trainer.material.training import METHODS, Options, train


def small(seed=0, per_class=3):
    return simulate_recordings(seed, channels=3, classes=3, per_class=per_class)


def changed(recordings, change):
    return recordings.holding(replace(r, values=change(r.values)) for r in recordings.items)


def accuracy(model, recordings):
    return np.mean(
        [
            classify(model, r.values).material[r.exposed] == model.classes.index(r.material)
            for r in recordings.items
        ]
    )


@pytest.fixture(params=METHODS)
def model(request):
    return request.getfixturevalue(f"{request.param}_model")


def test_the_papers_shape(paper_model):
    network = paper_model.network
    shape = paper_model.channels, paper_model.classes, network.patterns, network.projection
    assert [len(part) for part in shape] == [8, 9, 600, 21]


def test_names_new_recordings(model):
    assert accuracy(model, simulate_recordings(seed=1, per_class=2)) > 0.97


def test_a_far_odour_is_unknown(model):
    values = np.vstack([np.full((10, 8), 0.6), np.tile([9, 0.01], (30, 4))])
    assert (classify(model, values).material[10:] == fixed.UNKNOWN).all()


def test_an_unknown_rate_of_zero_always_names_a_class():
    model = train(small(), Options("shaped", unknown_rate=0)).model
    assert classify(model, np.array([[1e9, -1e9, 0]])).material[0] < 3


def test_an_answer_never_depends_on_later_rows(model, simulated):
    values = simulated.items[-1].values
    for rows in (1, 5, 40):
        assert (classify(model, values[:rows]).score == classify(model, values).score[:rows]).all()


def test_a_missing_reading_is_held_for_a_while_and_then_unknown(model, simulated):
    values = simulated.items[-1].values.copy()
    values[[0, *range(50, 149)], 2] = np.nan
    named = classify(model, values).material
    last_held = 49 + fixed.HOLD_ROWS
    assert named[[0, last_held + 1]].tolist() == [fixed.UNKNOWN] * 2
    assert named[[last_held, 149]].tolist() == [8, 8]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda v: v * 1e-3, id="small unit"),
        pytest.param(lambda v: v * 1e7, id="large unit"),
        pytest.param(lambda v: v - [0, 0, 1], id="negative"),
        pytest.param(lambda v: np.maximum(v - [0, 0, 1], 0), id="zero"),
        pytest.param(lambda v: np.vstack([v[60:], v[60:120]]), id="no clean-air start"),
    ],
)
def test_odd_readings_still_train_well(method, change):
    model = train(changed(small(), change), Options(method)).model
    assert accuracy(model, changed(small(seed=1), change)) > 0.9


@pytest.mark.parametrize("dead", [0, 4294967295])
def test_a_channel_that_was_dead_has_no_say(dead):
    model = train(changed(small(), lambda v: v * [1, 1, 0] + [0, 0, dead]), Options("shaped")).model
    assert accuracy(model, small(seed=1)) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_readings_that_tell_nothing_score_as_chance(method):
    blank = changed(small(per_class=2), np.ones_like)
    assert train(blank, Options(method)).accuracy == pytest.approx(1 / 3)


def test_one_recording_per_class_is_enough():
    assert accuracy(train(small(per_class=1)).model, small(seed=1)) > 0.8


def test_the_paper_method_wins_when_baselines_drift():
    draw = np.random.default_rng(0)
    drifted = changed(small(per_class=5), lambda v: v * draw.uniform(0.3, 3, 3))
    network = train(drifted).model.network
    assert network.method == "paper"
    assert network.corrections[0] in ("RV", "FVC")


@pytest.mark.parametrize("method", METHODS)
def test_a_cost_adds_its_logarithm_to_the_lead(method):
    values = small(seed=1).items[0].values
    plain, costly = (
        classify(train(small(), Options(method, costs=costs)).model, values).score
        for costs in ({}, {"ambient": 8})
    )
    assert np.abs(costly - plain - 3 * 1024).max() <= 2


def test_training_is_repeatable(shaped_model, simulated):
    assert train(simulated, Options("shaped")).model == shaped_model


def test_no_recording_stands_on_both_sides_of_a_split(simulated):
    rows = sample(simulated, 100)
    owners = np.repeat(np.arange(len(rows.picks)), [len(picks) for picks in rows.picks])
    splits = rows.splits(np.arange(len(owners)))
    assert len(splits) == 5
    assert not any(set(owners[training]) & set(owners[held]) for training, held in splits)
    assert deal(["a", "b", "a", "c", "c"], 3) == [0, -1, 1, 2, 0]


@pytest.mark.parametrize("kind", fixed.CORRECTIONS)
def test_fixed_point_corrections_are_the_floating_ones(kind, simulated):
    values = simulated.items[-1].values
    inputs = PaperInputs(corrections=[kind], floors=[1] * 8)
    whole = material.raw_features(inputs, 10**6, np.rint(values * 10**6).astype(np.int64))
    found = whole / 2**fixed.RATIO_BITS * (np.log10(2) if kind == "RLV" else 1)
    expected = BaselineCorrection(kind, True).fit_transform(with_baselines(values))
    assert found == pytest.approx(expected, abs=1e-4)


def test_the_integer_paper_model_agrees_with_the_estimator(paper_model, simulated):
    rows = sample(simulated, 111)
    estimator = PcaPnn(paper_model.network.corrections, 7, own_baselines=True)
    estimator.fit(rows.gather(with_baselines) / rows.scale, rows.labels)
    agreed = [
        (estimator.predict(with_baselines(r.values)) == classify(paper_model, r.values).material)[
            12:
        ]
        for r in simulate_recordings(seed=1, per_class=1).items
    ]
    assert np.mean(agreed) > 0.99


def test_integer_shaped_scores_are_the_floating_ones():
    draw = np.random.default_rng(0)
    labels = np.arange(300) % 3
    features = np.rint(draw.normal(labels[:, None] * 300, 400, (300, 4))).astype(np.int64)
    fitted = ShapedPnn(patterns=2, loose=[2, 3]).fit(features, labels)
    inputs = ShapedInputs(offsets=(1, 1), trend=True)
    found = material.nearest(shaped_network(inputs, fitted, np.zeros(3)), features)
    second, best = np.sort(np.log2(fitted.predict_proba(features)))[:, -2:].T
    assert found.lead / 1024 == pytest.approx(best - second, abs=0.25)
    assert np.mean(found.material == fitted.predict(features)) > 0.98


@pytest.mark.parametrize(
    ("recordings", "options", "cause"),
    [
        (small().holding(small().items[:3]), {}, "2 to 100 classes"),
        (changed(small(), lambda v: v * [1, 1, np.nan]), {}, "s3 has no reading"),
        (changed(small(), lambda v: v * [1, 1e12, 1]), {}, "s2 reaches .* beyond the limit"),
        (changed(small(), lambda v: v * [1, 1e7, 1e-3]), {}, "reaches only"),
        (small(), {"priors": {"wood": 2}}, "no class 'wood'"),
        (small(), {"costs": {"ambient": 0}}, "positive"),
        (small(), {"method": "tree"}, "best, shaped or paper"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_the_cause(recordings, options, cause):
    with pytest.raises(InputError, match=cause):
        train(recordings, Options(**options))


def test_a_model_file_opens_as_it_was_saved(model, tmp_path):
    save_material_model(model, tmp_path / "model.json")
    assert load_material_model(tmp_path / "model.json") == model


def test_a_version_1_file_keeps_its_answers(tmp_path):
    (tmp_path / "model.json").write_text(
        """{"format": "firebayes-material", "version": 1, "channels": ["a"],
        "classes": ["low", "high"], "scale": 1, "reach": 10000, "centres": [0], "shifts": [16],
        "network": {"method": "shaped", "offsets": [1], "trend": false, "patterns": [
        {"material": 0, "bias": 0, "centre": [16], "shape": [1], "shift": 0},
        {"material": 1, "bias": 0, "centre": [80], "shape": [1], "shift": 0}]}}"""
    )
    answers = classify(load_material_model(tmp_path / "model.json"), np.array([[1], [31], [1e6]]))
    assert answers.material.tolist() == [0, 1, fixed.UNKNOWN]
    assert answers.score[:2].tolist() == [2560, 2560]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda m: m.update(version=2), "newer firebayes"),
        (lambda m: m["classes"].append("more"), "at least one for each class"),
        (lambda m: m["classes"].__setitem__(0, "Unknown"), "no class can have it"),
        (lambda m: m["channels"].pop(), "has 8 values, where 7"),
        (lambda m: m["network"]["patterns"][0]["centre"].pop(), "a pattern's centre"),
        (lambda m: m["network"]["patterns"][0].update(bias=1 << 30), "bias"),
        (lambda m: m["shifts"].__setitem__(0, 64), "shifts.0"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(model, tmp_path, damage, cause):
    content = model.model_dump(mode="json")
    damage(content)
    (tmp_path / "model.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause):
        load_material_model(tmp_path / "model.json")
