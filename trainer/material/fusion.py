"""PCA on each correction, and their fusion (Andrew et al., Sensors 2016, sections 2.5 and 2.6)."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.learning.estimator import (
    checked_rows,
    require_whole,
    rows_to_answer,
)

Floats = NDArray[np.float64]


class Variances(NamedTuple):
    """The columns of the paper's Tables 2 and 3."""

    latent: Floats
    proportion: Floats
    cumulative: Floats


def variances(latent: ArrayLike) -> Variances:
    """Each principal component's variance, its share of the total, and the running share."""
    values = np.asarray(latent, float)
    proportion = values / (values.sum() or 1)
    return Variances(values, proportion, proportion.cumsum())


class PcaFusion(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Scales columns to 0..1, and joins the first principal components of each of `blocks` blocks.

    A column that never changed in training has no say. The whole is `(X - mean_) @ matrix_.T`.
    """

    def __init__(self, blocks: int = 1, n_components: int | None = None) -> None:
        self.blocks = blocks
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        require_whole("blocks", self.blocks, 1)
        if self.n_components is not None:
            require_whole("n_components", self.n_components, 1)
        rows = checked_rows(self, X, ensure_min_samples=2)
        if rows.shape[1] % self.blocks:
            raise InputError(f"{rows.shape[1]} columns do not make {self.blocks} equal blocks")
        span = np.ptp(rows, axis=0)
        gain = np.divide(1, span, out=np.zeros_like(span), where=span > 0)
        self.mean_ = rows.mean(axis=0)
        self.variances_ = []
        matrices = []
        for columns in np.split(np.arange(rows.shape[1]), self.blocks):
            # A block of dead channels has no variance to share out.
            with np.errstate(invalid="ignore"):
                pca = PCA(svd_solver="full").fit(rows[:, columns] * gain[columns])
            kept = pca.components_[: self.n_components]
            matrices.append(np.zeros((len(kept), rows.shape[1])))
            matrices[-1][:, columns] = kept * gain[columns]
            self.variances_.append(variances(pca.explained_variance_))
        self.matrix_ = np.vstack(matrices)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        rows = rows_to_answer(self, X)
        return np.asarray((rows - self.mean_) @ self.matrix_.T)
