"""firmware/material in numpy, bit for bit: readings in, material and score out."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from firebayes.trainer.material import fixed
from firebayes.trainer.material.model import (
    MaterialModel,
    PaperInputs,
    PaperNetwork,
    ShapedInputs,
    ShapedNetwork,
)

Integers = NDArray[np.int64]

_BLOCK_ROWS = 2048
_LOWEST = -(1 << 40)


class MaterialAnswers(NamedTuple):
    """Per row: the class or UNKNOWN, and its lead over the next class in 1/1024 bit."""

    material: NDArray[np.uint8]
    score: NDArray[np.int32]


class Nearest(NamedTuple):
    """Per row: the likeliest class, its lead, and the squared distance to the nearest pattern."""

    material: Integers
    lead: Integers
    distance: Integers


def to_readings(values: NDArray[np.float64], scale: int) -> NDArray[np.int32]:
    """Values in the recordings' unit as the integers that the target takes. NaN is MISSING."""
    limit = fixed.READING_LIMIT / scale
    whole = np.clip(values, -limit, limit) * scale
    return np.nan_to_num(np.rint(whole, out=whole), copy=False, nan=fixed.MISSING).astype(np.int32)


def classify(model: MaterialModel, values: NDArray[np.float64]) -> MaterialAnswers:
    """Answers for one recording, with a column per channel in the recordings' unit."""
    return run(model, to_readings(values, model.scale))


def run(model: MaterialModel, readings: NDArray[np.int32]) -> MaterialAnswers:
    """What fb_material_step gives for each row, starting from fb_material_init."""
    held, usable = hold(readings)
    answers = MaterialAnswers(
        np.full(len(readings), fixed.UNKNOWN, np.uint8), np.zeros(len(readings), np.int32)
    )
    blocks = _feature_blocks(model.network, model.scale, held[usable])
    for rows, raw in zip(_blocks(np.flatnonzero(usable)), blocks, strict=True):
        found = _nearest(model.network, narrow(raw, model.centres, model.shifts))
        answers.material[rows] = np.where(
            found.distance > model.reach, fixed.UNKNOWN, found.material
        )
        answers.score[rows] = found.lead
    return answers


def hold(readings: NDArray[np.int32]) -> tuple[Integers, NDArray[np.bool_]]:
    """Readings with short gaps filled from before, and the rows that then lack nothing."""
    rows = np.arange(len(readings))
    held, usable = np.empty(readings.shape, np.int64), np.ones(len(readings), bool)
    for channel, column in enumerate(readings.T):
        last = np.maximum.accumulate(np.where(column == fixed.MISSING, -1, rows))
        usable &= (last >= 0) & (rows - last <= fixed.HOLD_ROWS)
        held[:, channel] = column[last].clip(-fixed.READING_LIMIT, fixed.READING_LIMIT)
    return held, usable


def log2(values: ArrayLike) -> Integers:
    """The logarithm of numbers from 1 to 2**32 - 1, with LOG_BITS bits of fraction."""
    exponent = np.frexp(np.asarray(values, np.float64))[1].astype(np.int64) - 1
    fraction = (np.asarray(values, np.int64) << (31 - exponent)) - (1 << 31)
    index = fraction >> (31 - fixed.LOG_INDEX_BITS)
    rest = (fraction >> (15 - fixed.LOG_INDEX_BITS)) & 0xFFFF
    low, high = fixed.LOG_TABLE[index], fixed.LOG_TABLE[index + 1]
    return np.asarray((exponent << fixed.LOG_BITS) + low + ((high - low) * rest >> 16))


def raw_features(inputs: PaperInputs | ShapedInputs, scale: int, held: Integers) -> Integers:
    """The features of one recording's complete rows, at full width."""
    return np.vstack(list(_feature_blocks(inputs, scale, held)))


def narrow(raw: Integers, centres: ArrayLike, shifts: ArrayLike) -> Integers:
    """Features in 16 bits."""
    centred = (raw - np.asarray(centres)) >> np.asarray(shifts)
    return np.asarray(centred.clip(-fixed.FEATURE_LIMIT, fixed.FEATURE_LIMIT))


def project(features: Integers, matrix: ArrayLike, shift: int) -> Integers:
    """Positions along the axes that are the rows of `matrix`."""
    return _along(np.asarray(matrix, float), shift, features.T).T.astype(np.int64)


def nearest(network: PaperNetwork | ShapedNetwork, features: Integers) -> Nearest:
    """The pattern, summation and output units."""
    parts = [_nearest(network, block) for block in _blocks(features)]
    return Nearest(*np.concatenate(parts, axis=1))


def _blocks(rows: Integers) -> list[Integers]:
    """Few enough rows at a time that the work stays in the processor's cache."""
    return [rows[start : start + _BLOCK_ROWS] for start in range(0, len(rows), _BLOCK_ROWS)]


def _feature_blocks(
    inputs: PaperInputs | ShapedInputs, scale: int, held: Integers
) -> Iterator[Integers]:
    level = slow = held[:0]
    for index, block in enumerate(_blocks(held)):
        if isinstance(inputs, PaperInputs):
            start = held[: fixed.BASELINE_ROWS if index else 0]
            values = np.maximum(np.vstack([start, block]), inputs.floors)
            corrected = [_corrected(kind, scale, values) for kind in inputs.corrections]
            yield np.hstack(corrected)[len(start) :]
        else:
            logarithm = log2(np.maximum(block + inputs.offsets, 1))
            if inputs.trend:
                level = _average(level, logarithm, fixed.LEVEL_SHIFT)
                slow = _average(slow, level, fixed.TREND_SHIFT)
            yield np.hstack([level, level - slow]) if inputs.trend else logarithm


def _along(matrix: NDArray[np.float64], shift: int, columns: ArrayLike) -> NDArray[np.float64]:
    # Doubles hold these sums exactly, and multiply much faster than integers.
    axes = np.floor(np.ldexp(matrix, -shift) @ np.asarray(columns, float))
    return np.asarray(axes.clip(-fixed.AXIS_LIMIT, fixed.AXIS_LIMIT, out=axes))


def _nearest(network: PaperNetwork | ShapedNetwork, features: Integers) -> Nearest:
    if isinstance(network, PaperNetwork):
        distances = penalties = _round_distances(network, features)
    else:
        distances = _shaped_distances(network, features)
        spread = log2(fixed.TAIL * fixed.AXIS_PER_DEVIATION**2 + distances)
        power = fixed.TAIL + features.shape[1]
        penalties = power * spread >> (1 + fixed.LOG_BITS - fixed.SCORE_BITS)
    sums = np.full((network.patterns[-1].material + 1, len(features)), _LOWEST)
    gains = np.append(fixed.SUM_TABLE, 0)
    for pattern, penalty in zip(network.patterns, penalties, strict=True):
        old, new = sums[pattern.material], pattern.bias - penalty
        gain = gains.take(np.abs(old - new) >> fixed.SUM_STEP_BITS, mode="clip")
        sums[pattern.material] = np.maximum(old, new) + gain
    second, best = np.partition(sums, -2, axis=0)[-2:]
    return Nearest(sums.argmax(axis=0), best - second, distances.min(axis=0))


def _round_distances(network: PaperNetwork, features: Integers) -> Integers:
    points = project(features, network.projection, network.shift).astype(float)
    centres = np.array([pattern.centre for pattern in network.patterns], float)
    squares = (centres**2).sum(axis=1)[:, None] + (points**2).sum(axis=1) - 2 * centres @ points.T
    return np.asarray(squares, np.int64)


def _shaped_distances(network: ShapedNetwork, features: Integers) -> Integers:
    matrix = np.zeros((features.shape[1], features.shape[1]))
    triangle = np.tril_indices_from(matrix)
    columns = features.T.astype(float, order="C")
    distances = np.empty((len(network.patterns), len(features)), np.int64)
    for index, pattern in enumerate(network.patterns):
        matrix[triangle] = pattern.shape
        axes = _along(matrix, pattern.shift, columns - np.array(pattern.centre, float)[:, None])
        distances[index] = np.einsum("ar,ar->r", axes, axes)
    return distances


def _average(before: Integers, values: Integers, shift: int) -> Integers:
    """A running average that goes on from the last row of `before`, if there is one."""
    half = 1 << (shift - 1)
    start = before[-1] if len(before) else values[0]
    columns = [
        list(accumulate(column, lambda old, new: old + ((new - old + half) >> shift)))
        for column in np.vstack([start, values]).T.tolist()
    ]
    return np.array(columns, np.int64).T[1:]


def _corrected(kind: str, scale: int, values: Integers) -> Integers:
    unit = log2(scale)
    match kind:
        case "RLSSV":
            total = 2 * (log2(_length(values)) - unit)
            margin = int(fixed.POLE_MARGIN * (1 << fixed.LOG_BITS))
            return _ratio(log2(values) - unit, np.where(np.abs(total) < margin, margin, total))
        case "RLV":
            logarithm = (log2(values) - unit) * scale
            return _ratio(logarithm, values, fixed.RATIO_BITS - fixed.LOG_BITS)
        case "RSSV":
            return _ratio(values, _length(values))
        case "RV":
            return _ratio(values, values[0])
        case _:
            seen = np.minimum(np.arange(len(values)), fixed.BASELINE_ROWS - 1)
            baseline = values[: fixed.BASELINE_ROWS].cumsum(axis=0)[seen] // (seen[:, None] + 1)
            return _ratio(baseline - values, baseline)


def _length(values: Integers) -> Integers:
    """The square root of each row's sum of squares, rounded down."""
    squares = (values**2).sum(axis=1, keepdims=True)
    root = np.rint(np.sqrt(squares)).astype(np.int64)
    return np.asarray(root - (root**2 > squares))


def _ratio(top: Integers, bottom: Integers, bits: int = fixed.RATIO_BITS) -> Integers:
    """Rounds towards zero, as C does."""
    return np.asarray(np.sign(top) * np.sign(bottom) * ((np.abs(top) << bits) // np.abs(bottom)))
