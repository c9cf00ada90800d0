"""The constants and tables of the material model's integer arithmetic."""

import numpy as np

MAX_CLASSES = 100
MAX_SCALE = 10**6
UNKNOWN = 255
UNKNOWN_NAME = "unknown"

MISSING = -(1 << 31)
READING_LIMIT = 1 << 29
"""Readings saturate here, which keeps the sum of ten squares within 63 bits."""

HOLD_ROWS = 90
"""A missing reading repeats the last one for this many rows: more than a heater cycle."""

CORRECTIONS = ("RLSSV", "RLV", "RSSV", "RV", "FVC")
MAX_CORRECTIONS = 3
BASELINE_ROWS = 8
RATIO_BITS = 32

LOG_BITS = 20
LOG_INDEX_BITS = 7
POLE_MARGIN = 1 / 16
"""RLSSV's denominator keeps this many bits away from zero."""

LEVEL_SHIFT = 2
TREND_SHIFT = 4
"""Averages over about 4 and 16 rows."""

FEATURE_LIMIT = 32767
AXIS_LIMIT = 4095
MAX_SHIFT = 62
MAX_REACH = (1 << 31) - 1

SCORE_BITS = 10
"""Scores are logarithms to base 2, in 1/1024."""
BIAS_LIMIT = 1 << 24
SUM_STEP_BITS = 6

AXIS_PER_SPREAD = float(np.sqrt((1 << SCORE_BITS) / (2 * np.log(2))))
"""In this unit a Gaussian kernel's score is minus the squared distance."""
AXIS_PER_DEVIATION = 32
TAIL = 4
"""The degrees of freedom of the shaped kernel, a Student's t density."""

LOG_TABLE = np.rint(np.log2(np.linspace(1, 2, (1 << LOG_INDEX_BITS) + 1)) * (1 << LOG_BITS)).astype(
    np.int64
)
"""log2(x) for x from 1 to 2."""

_GAPS = (np.arange(11 << (SCORE_BITS - SUM_STEP_BITS)) + 0.5) / (1 << (SCORE_BITS - SUM_STEP_BITS))
SUM_TABLE = np.rint(np.log2(1 + 2**-_GAPS) * (1 << SCORE_BITS)).astype(np.int64)
"""What a score gains from a second one that is lower by a gap."""
