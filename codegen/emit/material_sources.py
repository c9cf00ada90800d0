"""The tables and constants of a material model as C, with the proof that nothing overflows."""

import numpy as np
from numpy.typing import NDArray

from firebayes.codegen.emit.render import render
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.material import fixed
from firebayes.trainer.material.model import MaterialModel, PaperNetwork, wire_name
from firebayes.trainer.spec import wire

_CONSTANTS = (
    "UNKNOWN",
    "READING_LIMIT",
    "HOLD_ROWS",
    "BASELINE_ROWS",
    "RATIO_BITS",
    "LOG_BITS",
    "LOG_INDEX_BITS",
    "LEVEL_SHIFT",
    "TREND_SHIFT",
    "FEATURE_LIMIT",
    "AXIS_LIMIT",
    "AXIS_PER_DEVIATION",
    "TAIL",
    "SCORE_BITS",
    "SUM_STEP_BITS",
)


def material_sources(model: MaterialModel) -> dict[str, str]:
    """File name -> text, for the files that firmware/material is compiled with."""
    bounds = prove(model)
    tables = _tables(model)
    content = b"".join(table.tobytes() for table in tables.values())
    constants = {
        **_constants(model),
        "HASH": f"0x{model.hash}u",
        "TABLE_BYTES": len(content),
        "CHECKSUM": f"{wire.checksum(content):#x}u",
    }
    return {
        name: render(name, constants=constants, tables=tables, bounds=bounds)
        for name in ("fb_material_model.h", "fb_material_model.c")
    }


def prove(model: MaterialModel) -> dict[str, tuple[int, int]]:
    """For any input, each intermediate's greatest magnitude and the bits of its signed C type."""
    network = model.network
    features = len(model.centres)
    logarithm = 32 << fixed.LOG_BITS
    if isinstance(network, PaperNetwork):
        raw = max(
            fixed.READING_LIMIT << fixed.RATIO_BITS,
            logarithm << fixed.RATIO_BITS,
            logarithm * model.scale << (fixed.RATIO_BITS - fixed.LOG_BITS),
        )
        weights = max(sum(map(abs, row)) for row in network.projection)
        penalty = distance = len(network.projection) * (2 * fixed.AXIS_LIMIT) ** 2
        own = {"sum of squares": (len(model.channels) * fixed.READING_LIMIT**2, 64)}
    else:
        raw = logarithm
        weights = max(sum(map(abs, pattern.shape)) for pattern in network.patterns)
        distance = features * fixed.AXIS_LIMIT**2 + fixed.TAIL * fixed.AXIS_PER_DEVIATION**2
        product = (fixed.TAIL + features) * logarithm
        penalty = product >> (1 + fixed.LOG_BITS - fixed.SCORE_BITS)
        own = {
            "reading plus offset": (fixed.READING_LIMIT + max(network.offsets), 32),
            "kernel logarithm": (product, 32),
        }
    bias = max(abs(pattern.bias) for pattern in network.patterns)
    gain = len(network.patterns) * int(fixed.SUM_TABLE.max())
    bounds = {
        **own,
        "centred feature": (raw + max(map(abs, model.centres)), 64),
        "projection": (weights * 2 * fixed.FEATURE_LIMIT, 64),
        "squared distance": (distance, 32),
        "difference of scores": (penalty + 2 * bias + gain, 32),
    }
    for what, (bound, bits) in bounds.items():
        if bound >= 1 << (bits - 1):
            raise InputError(f"the material model's {what} can overflow {bits} bits")
    return bounds


def _constants(model: MaterialModel) -> dict[str, int]:
    network = model.network
    if isinstance(network, PaperNetwork):
        own = {
            "PAPER": 1,
            "CORRECTIONS": len(network.corrections),
            "AXES": len(network.projection),
            "PROJECTION_SHIFT": network.shift,
            "POLE_MARGIN": int(fixed.POLE_MARGIN * (1 << fixed.LOG_BITS)),
            **{kind: index for index, kind in enumerate(fixed.CORRECTIONS)},
        }
    else:
        own = {"PAPER": 0, "TREND": int(network.trend), "AXES": len(model.centres)}
    return {
        "CHANNELS": len(model.channels),
        "CLASSES": len(model.classes),
        "FEATURES": len(model.centres),
        "SCALE": model.scale,
        "REACH": model.reach,
        "NAME_MAX": max(map(len, _names(model))),
        **own,
        **{name: getattr(fixed, name) for name in _CONSTANTS},
        "SUM_STEPS": len(fixed.SUM_TABLE),
    }


def _names(model: MaterialModel) -> list[str]:
    return [wire_name(name) for name in (*model.classes, fixed.UNKNOWN_NAME)]


def _tables(model: MaterialModel) -> dict[str, NDArray[np.integer]]:
    """Widest type first, so that the C structure has no padding between its tables."""
    network = model.network
    names = _names(model)
    tables = {
        "centres": np.array(model.centres, "<i8"),
        "shifts": np.array(model.shifts, "u1"),
        "biases": np.array([pattern.bias for pattern in network.patterns], "<i4"),
        "patterns": np.array([pattern.centre for pattern in network.patterns], "<i2"),
        "counts": np.bincount([pattern.material for pattern in network.patterns]).astype("<u2"),
        "logarithms": fixed.LOG_TABLE.astype("<i4"),
        "gains": fixed.SUM_TABLE.astype("<i2"),
        "name_starts": np.cumsum([0] + [len(name) + 1 for name in names[:-1]]).astype("<u2"),
        "names": np.frombuffer("\0".join([*names, ""]).encode("ascii"), "u1"),
    }
    if isinstance(network, PaperNetwork):
        kinds = [fixed.CORRECTIONS.index(kind) for kind in network.corrections]
        tables["corrections"] = np.array(kinds, "u1")
        tables["floors"] = np.array(network.floors, "<i4")
        tables["projection"] = np.array(network.projection, "<i2")
    else:
        tables["offsets"] = np.array(network.offsets, "<i4")
        tables["shapes"] = np.array([pattern.shape for pattern in network.patterns], "<i2")
        tables["shape_shifts"] = np.array([pattern.shift for pattern in network.patterns], "u1")
    return dict(sorted(tables.items(), key=lambda item: -item[1].itemsize))
