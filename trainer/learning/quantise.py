"""From a fitted floating-point classifier to the integer model."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.learning.estimator import TableClassifier
from firebayes.trainer.spec.model import INT16_MAX, LookupTable, Method, Model
from firebayes.trainer.spec.rules import Feature
from firebayes.trainer.spec.units import SCORE_PER_NAT


def quantise(fitted: TableClassifier, columns: Sequence[Feature], method: Method) -> Model:
    """The model whose table k looks up the feature `columns[k]`."""
    tables = []
    for column, origin, width, scores in zip(
        columns, fitted.origin_, fitted.width_, fitted.tables_, strict=True
    ):
        multiplier, shift = _reciprocal(int(width))
        sf, of = _against_no_fire(scores).T.tolist()
        tables.append(
            LookupTable(
                feature=column.name.lower(),
                origin=int(origin),
                multiplier=multiplier,
                shift=shift,
                sf=sf,
                of=of,
            )
        )
    return Model(method=method, bias=_against_no_fire(fitted.bias_).tolist(), tables=tuple(tables))


def _against_no_fire(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.rint((scores[..., 1:] - scores[..., :1]) * SCORE_PER_NAT).astype(np.int64)


def _reciprocal(width: int) -> tuple[int, int]:
    """The multiplier and shift that divide by `width`. A power of two needs only the shift."""
    if width.bit_count() == 1:
        return 1, width.bit_length() - 1
    shift = (INT16_MAX * width).bit_length() - 1
    return math.ceil((1 << shift) / width), shift
