"""Orthogonal tests with range analysis, by which Shu et al. choose the compensation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

COARSE_LEVELS = (1.5, 2.5, 3.5, 4.5)
FINE_STEPS = (-0.4, -0.2, 0.0, 0.2, 0.4)
MAX_FACTORS = 5

_GF4_PRODUCT = np.array([[0, 0, 0, 0], [0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]])


def orthogonal_array(levels: int, factors: int) -> NDArray[np.int64]:
    """L16 for 4 levels, L25 for 5: any two columns hold each pair of levels exactly once."""
    first, second = np.divmod(np.arange(levels**2), levels)
    mixed = [
        _GF4_PRODUCT[times, first] ^ second if levels == 4 else (times * first + second) % levels
        for times in range(factors - 1)
    ]
    return np.column_stack([first, *mixed])


@dataclass(frozen=True)
class OrthogonalTest:
    """`levels[factor, level]` are the values tried, and `results[run]` what each run scored."""

    levels: NDArray[np.float64]
    results: NDArray[np.float64]

    @property
    def means(self) -> NDArray[np.float64]:
        """The mean result at each level of each factor: the paper's k."""
        factors, count = self.levels.shape
        return np.array(
            [
                np.bincount(column, self.results) / count
                for column in orthogonal_array(count, factors).T
            ]
        )

    @property
    def ranges(self) -> NDArray[np.float64]:
        """How much each factor matters: the paper's R."""
        return np.asarray(np.ptp(self.means, axis=1))

    @property
    def best(self) -> NDArray[np.float64]:
        """Each factor's level with the highest mean; the lower one in a tie."""
        # Rounding keeps the order of a sum from breaking a tie.
        winners = self.means.round(9).argmax(axis=1)
        return np.asarray(self.levels[np.arange(len(winners)), winners])


def runs(levels: NDArray[np.float64]) -> NDArray[np.float64]:
    """The value of each factor in each run."""
    factors, count = levels.shape
    return levels[np.arange(factors), orthogonal_array(count, factors)]


def search(
    score: Callable[[NDArray[np.float64]], float], factors: int
) -> tuple[OrthogonalTest, OrthogonalTest]:
    """The L16 test, then the L25 test around its best levels."""

    def test(levels: NDArray[np.float64]) -> OrthogonalTest:
        return OrthogonalTest(levels, np.array([score(values) for values in runs(levels)]))

    coarse = test(np.tile(COARSE_LEVELS, (factors, 1)))
    return coarse, test(np.add.outer(coarse.best, FINE_STEPS).round(1))
