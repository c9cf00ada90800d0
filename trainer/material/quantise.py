"""From fitted networks to the integer tables of a model."""

import numpy as np

from firebayes.trainer.material import fixed
from firebayes.trainer.material.fusion import PcaFusion
from firebayes.trainer.material.model import (
    PaperInputs,
    PaperNetwork,
    RoundPattern,
    ShapedInputs,
    ShapedNetwork,
    ShapedPattern,
)
from firebayes.trainer.material.pnn import Floats, Indices, ShapedPnn, condense
from firebayes.trainer.material.reference import Integers, project

PAPER_PATTERNS = 600
_RANGE_BITS = 12
_SCORE_PER_NAT = (1 << fixed.SCORE_BITS) / np.log(2)


def narrowing(raw: Integers) -> tuple[list[int], list[int]]:
    """Centres and shifts that leave room in 16 bits for eight times the training range each way.

    A feature that never changed is shifted out, so a channel that was dead has no say.
    """
    ranges = list(zip(raw.min(axis=0).tolist(), raw.max(axis=0).tolist(), strict=True))
    return (
        [(low + high) // 2 for low, high in ranges],
        [
            max(0, (high - low).bit_length() - _RANGE_BITS) if high > low else fixed.MAX_SHIFT
            for low, high in ranges
        ],
    )


def shaped_network(inputs: ShapedInputs, fitted: ShapedPnn, weights: Floats) -> ShapedNetwork:
    """`fitted` has seen narrowed features. `weights` are each class's log prior plus log cost."""
    biases = fitted.biases_ - fitted.biases_.max() + weights[fitted.owners_]
    patterns = []
    for owner, centre, matrix, bias in zip(
        fitted.owners_, fitted.centres_, fitted.shapes_, biases, strict=True
    ):
        shape, shift = _whole(matrix[np.tril_indices_from(matrix)] * fixed.AXIS_PER_DEVIATION)
        patterns.append(
            ShapedPattern(
                material=owner,
                bias=round(bias * _SCORE_PER_NAT),
                centre=np.rint(centre).tolist(),
                shape=shape.tolist(),
                shift=shift,
            )
        )
    return ShapedNetwork(**dict(inputs), patterns=tuple(patterns))


def paper_network(
    inputs: PaperInputs,
    features: Integers,
    labels: Indices,
    components: int,
    spread: float,
    weights: Floats,
) -> PaperNetwork:
    """PCA-PNN on narrowed features, condensed to PAPER_PATTERNS weighted patterns."""
    fusion = PcaFusion(len(inputs.corrections), components).fit(features)
    projection, shift = _whole(fusion.matrix_ * fixed.AXIS_PER_SPREAD / spread)
    points = project(features, projection, shift).astype(float)
    classes = np.unique(labels).tolist()
    patterns = []
    for label in classes:
        rows = points[labels == label]
        for members in condense(rows, (PAPER_PATTERNS + label) // len(classes)):
            bias = np.log(len(members) / len(rows)) + weights[label]
            centre = np.rint(rows[members].mean(axis=0)).tolist()
            patterns.append(
                RoundPattern(material=label, bias=round(bias * _SCORE_PER_NAT), centre=centre)
            )
    return PaperNetwork(
        **dict(inputs), projection=projection.tolist(), shift=shift, patterns=tuple(patterns)
    )


def _whole(matrix: Floats) -> tuple[Integers, int]:
    """The matrix in 16 bits, and the shift that undoes the scaling."""
    shift = int(np.log2(fixed.FEATURE_LIMIT / max(np.abs(matrix).max(), 1e-6)))
    return np.rint(matrix * 2.0**shift).astype(np.int64), shift
