"""The three naive Bayes classifiers of Shu et al., Symmetry 2021, 13(4), 530."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from firebayes.trainer.learning import orthogonal

PAPER_METHODS = ("nb", "dwnb", "dwcnb")

_SMALLEST_WEIGHT = 1e-12
"""Stands in for the weight of an attribute that never varies, whose logarithm must exist."""


class WeightedNaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes over equal bins, double weighted, with compensated priors.

    With attribute k in bin j, class i scores (equations 3 to 8)

        xi_i * ln p(C_i) + sum over k of [ln v_ki + ln w_kji + ln p(x_k = j | C_i)]

    `p` and `w` are Laplace-smoothed frequencies. `v` is the attribute's share of the class's
    variance times its mean, after min-max normalisation. `method="dwcnb"` chooses `xi` by two
    orthogonal tests on the training rows, "dwnb" sets it to 1, and "nb" also drops `v` and `w`.

    After `fit`, a score is `bias_[i]` plus the sum of `tables_[k, j, i]`, where j is
    `(x_k - origin_[k]) // width_[k]`, clipped to the bins. Whole-numbered attributes get whole
    widths, so that integer hardware finds the same bins. `compensation_` is `xi`;
    `orthogonal_tests_` list their factors from the last class to the first, as the paper does.
    """

    def __init__(self, method: str = "dwcnb", n_bins: int = 32) -> None:
        self.method = method
        self.n_bins = n_bins

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the bins, the tables and the bias."""
        if self.method not in PAPER_METHODS:
            raise ValueError(f"method must be one of {PAPER_METHODS}, not {self.method!r}")
        if self.n_bins < 2:
            raise ValueError(f"n_bins must be at least 2, not {self.n_bins}")
        rows, targets = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(targets)
        self.classes_, truth, sizes = np.unique(targets, return_inverse=True, return_counts=True)

        self.origin_ = rows.min(axis=0)
        span = np.where(np.ptp(rows, axis=0) > 0, np.ptp(rows, axis=0), 1)
        whole = (rows == rows.round()).all(axis=0)
        self.width_ = np.where(whole, np.ceil(span / self.n_bins), span / self.n_bins)

        counts = np.zeros((rows.shape[1], self.n_bins, len(sizes)))
        np.add.at(counts, (np.arange(rows.shape[1]), self._bins(rows), truth[:, None]), 1)
        self.tables_ = np.log((counts + 1) / (sizes + self.n_bins))
        if self.method != "nb":
            weights = _attribute_weights((rows - self.origin_) / span, truth)
            # Equation 7 makes w the same frequency as p.
            self.tables_ = 2 * self.tables_ + np.log(weights)[:, None, :]

        log_prior = np.log(sizes / sizes.sum())
        self.compensation_ = np.ones(len(sizes))
        self.orthogonal_tests_: tuple[orthogonal.OrthogonalTest, ...] = ()
        if self.method == "dwcnb":
            self.orthogonal_tests_ = _test_compensation(self._evidence(rows), log_prior, truth)
            self.compensation_ = self.orthogonal_tests_[-1].best[::-1]
        self.bias_ = self.compensation_ * log_prior
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's score for each row."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(self._evidence(rows) + self.bias_)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """The scores, normalised. The weights make them sharper than true probabilities."""
        return np.asarray(softmax(self.predict_joint_log_proba(X), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the highest score."""
        winners = self.predict_joint_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def _bins(self, rows: NDArray[np.float64]) -> NDArray[np.intp]:
        bins = np.clip((rows - self.origin_) // self.width_, 0, self.n_bins - 1)
        return np.asarray(bins, np.intp)

    def _evidence(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(self.tables_[np.arange(rows.shape[1]), self._bins(rows)].sum(axis=1))


def _attribute_weights(
    normalised: NDArray[np.float64], truth: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Equation 6, as [attribute, class]."""
    classes = [normalised[truth == index] for index in range(truth.max() + 1)]
    variance = np.column_stack([rows.var(axis=0) for rows in classes])
    mean = np.column_stack([rows.mean(axis=0) for rows in classes])
    share = variance / np.maximum(variance.sum(axis=0), _SMALLEST_WEIGHT)
    return np.asarray(np.maximum(share * mean, _SMALLEST_WEIGHT))


def _test_compensation(
    evidence: NDArray[np.float64], log_prior: NDArray[np.float64], truth: NDArray[np.intp]
) -> tuple[orthogonal.OrthogonalTest, ...]:
    if len(log_prior) > orthogonal.MAX_FACTORS:
        raise ValueError(f"the orthogonal tests take at most {orthogonal.MAX_FACTORS} classes")

    def accuracy(factors: NDArray[np.float64]) -> float:
        return 100 * float(np.mean((evidence + factors[::-1] * log_prior).argmax(axis=1) == truth))

    return orthogonal.search(accuracy, len(log_prior))
