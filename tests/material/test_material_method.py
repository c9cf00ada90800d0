"""The paper's stages, against its worked examples and against its equations."""

import numpy as np
import pytest
from scipy.optimize import check_grad
from scipy.stats import multivariate_t
from sklearn.utils.estimator_checks import check_estimator

from firebayes import BaselineCorrection, PcaFusion, PcaPnn, Pnn, ShapedPnn, with_baselines
from firebayes.trainer.material.evaluation.elman import Elman
from firebayes.trainer.material.evaluation.measures import interval, measures
from firebayes.trainer.material.evaluation.protocol import split_rows
from firebayes.trainer.material.fixed import CORRECTIONS, TAIL
from firebayes.trainer.material.fusion import variances
from firebayes.trainer.material.paper import best_three


@pytest.mark.parametrize(
    "estimator",
    [BaselineCorrection(), PcaFusion(), Pnn(0.5), ShapedPnn(), PcaPnn(["RV"], 2, 0.08)],
    ids=lambda estimator: type(estimator).__name__,
)
def test_follows_scikit_learns_rules(estimator):
    # Readings below zero are lost on a floor, and half of that check's blobs lie there.
    excused = (
        {"check_classifiers_train": "negative readings"} if isinstance(estimator, PcaPnn) else {}
    )
    check_estimator(estimator, expected_failed_checks=excused, on_skip=None)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("RLSSV", np.log([3, 4]) / np.log(25)),
        ("RLV", np.log10([3, 4]) / [3, 4]),
        ("RSSV", [0.6, 0.8]),
        ("RV", [3, 2]),
        ("FVC", [(2 - 3) / 2, (3 - 4) / 3]),
    ],
)
def test_equations_1_to_5(kind, expected):
    rows = with_baselines([[1, 2], [3, 4]])
    assert BaselineCorrection(kind, True).fit_transform(rows)[1] == pytest.approx(expected)


def test_the_baseline_is_causal_and_stops_after_eight_rows():
    means = with_baselines(np.arange(12.0)[:, None])[:, 2]
    assert means.tolist() == [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 3.5, 3.5, 3.5, 3.5]


@pytest.mark.parametrize("kind", CORRECTIONS)
def test_zero_negative_dead_and_the_pole_have_a_result(kind):
    rows = with_baselines([[0, -1, 0], [0.6, 0.8, 0], [-5, 2, 0]])
    assert np.abs(BaselineCorrection(kind, True).fit_transform(rows)).max() < 10
    assert np.abs(BaselineCorrection(kind).fit_transform([[0.6, 0.8], [1, 0]])).max() < 30


def test_table_5_gives_the_papers_choice_but_for_its_twin():
    iaq = dict(zip(CORRECTIONS, [98.75, 98.31, 98.90, 98.81, 98.84], strict=True))
    pen3 = dict(zip(CORRECTIONS, [99.29, 98.84, 99.75, 99.12, 99.51], strict=True))
    assert best_three(iaq) == ("RSSV", "FVC", "RLSSV")
    assert best_three(pen3) == ("RSSV", "FVC", "RLSSV")


@pytest.mark.parametrize(
    ("latent", "proportion", "cumulative"),
    [
        (
            [0.1064, 0.0474, 0.0335, 0.0144, 0.0096, 0.0073, 0.0019, 0.0007],
            [0.4813, 0.2141, 0.1517, 0.0650, 0.0435, 0.0329, 0.0085, 0.0030],
            [0.4813, 0.6954, 0.8471, 0.9121, 0.9556, 0.9886, 0.9970, 1],
        ),
        (
            [7.8692, 3.5164, 1.8546, 0.7612, 0.4236, 0.2476, 0.0461, 0.0176, 0.0041, 0.0015],
            [0.5338, 0.2385, 0.1258, 0.0516, 0.0287, 0.0170, 0.0030, 0.0012, 0.0003, 0.0001],
            [0.5338, 0.7723, 0.8981, 0.9497, 0.9784, 0.9954, 0.9984, 0.9996, 0.9999, 1],
        ),
    ],
)
def test_tables_2_and_3(latent, proportion, cumulative):
    table = variances(latent)
    assert table.proportion == pytest.approx(proportion, abs=4e-4)
    assert table.cumulative == pytest.approx(cumulative, abs=4e-4)


def test_table_7_gives_table_9():
    counts = np.zeros((9, 10), int)
    counts[range(9), range(9)] = [40, 39, 40, 39, 39, 39, 40, 39, 78]
    counts[[1, 3, 4, 5, 7, 8], [5, 2, 6, 0, 6, 3]] = [1, 1, 1, 1, 1, 2]
    found = measures(counts, ambient=8)
    assert (found.sensitivity, found.specificity, found.accuracy) == pytest.approx(
        (0.9937, 0.9398, 0.9825), abs=5e-5
    )


def test_without_ambient_each_class_stands_against_the_rest_and_unknown_is_wrong():
    found = measures(np.array([[8, 1, 1], [4, 6, 0]]), ambient=None)
    assert (found.sensitivity, found.specificity, found.accuracy) == pytest.approx((0.7, 0.75, 0.7))


def test_the_interval_draws_recordings_not_rows():
    assert interval([1000] * 5 + [0] * 5, [1000] * 10) == pytest.approx((0.2, 0.8), abs=0.05)


def test_fusion_joins_the_uncorrelated_components_of_each_block():
    rows = np.random.default_rng(0).normal(size=(200, 24)).cumsum(axis=1)
    fusion = PcaFusion(blocks=3, n_components=7).fit(rows)
    fused = fusion.transform(rows)
    assert fused.shape == (200, 21)
    assert np.cov(fused[:, 7:14].T) == pytest.approx(np.diag(fusion.variances_[1].latent[:7]))


def test_equation_6_averages_over_each_classs_patterns():
    network = Pnn(spread=1).fit([[0], [2], [3]], ["a", "a", "b"])
    a, b = np.exp(-0.5), np.exp(-2)
    assert network.predict_proba([[1]])[0] == pytest.approx([a / (a + b), b / (a + b)])
    assert Pnn(0.01).fit([[0], [1]], ["a", "b"]).predict([[1e6]]) == ["b"]


@pytest.mark.parametrize("weights", ["priors", "costs"])
def test_equation_9_moves_the_boundary_by_priors_and_costs(weights):
    network = Pnn(spread=1, **{weights: {"b": np.e}}).fit([[-1], [1]], ["a", "b"])
    assert network.predict([[-0.51], [-0.49]]).tolist() == ["a", "b"]


def test_a_shaped_kernel_is_a_students_t_density():
    draw = np.random.default_rng(0)
    classes = [draw.normal(size=(50, 2)) @ draw.normal(size=(2, 2)) for _ in range(2)]
    network = ShapedPnn(shrinkage=0).fit(np.vstack(classes), np.repeat([0, 1], 50))
    kernels = [multivariate_t(c.mean(axis=0), np.cov(c.T, ddof=0), TAIL) for c in classes]
    densities = np.array([kernel.pdf([0.3, -0.2]) for kernel in kernels])
    assert network.predict_proba([[0.3, -0.2]])[0] == pytest.approx(
        densities / densities.sum(), 1e-4
    )


def test_selection_finds_the_correction_that_removes_drift():
    draw = np.random.default_rng(0)
    labels = np.arange(210) % 3
    baselines = draw.uniform(1, 10, (210, 3))
    rows = np.hstack([baselines * (1 + 0.2 * np.eye(3)[labels]), baselines, baselines])
    fitted = PcaPnn(own_baselines=True).fit(rows, labels)
    assert fitted.corrections_[0] == "RV"
    assert "FVC" not in fitted.corrections_
    assert fitted.ranking_["RV"] == 1 > 0.7 > fitted.ranking_["RSSV"]


def test_the_protocol_splits_60_10_30():
    parts = split_rows(np.arange(1000) % 10, seed=0)
    assert [len(part) for part in parts] == [600, 100, 300]
    assert len(np.unique(np.concatenate(parts))) == 1000


def test_elman_learns_from_earlier_steps_with_a_true_gradient():
    windows = np.random.default_rng(0).normal(size=(200, 3, 2))
    labels = (windows[:, 0, 0] > 0).astype(int)
    network = Elman(hidden=4, iterations=100).fit(windows[:100], labels[:100])
    assert np.mean(network.predict(windows[100:]) == labels[100:]) > 0.9

    def loss(weights):
        return network.loss(weights, windows, np.eye(2)[labels])

    assert check_grad(lambda w: loss(w)[0], lambda w: loss(w)[1], network.weights_ / 10) < 1e-5
