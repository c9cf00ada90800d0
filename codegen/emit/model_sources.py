"""A model and the detector's constants as C tables."""

import math
import struct
from typing import NamedTuple

from pydantic import ValidationError

from firebayes.codegen.emit.render import render
from firebayes.trainer.base.errors import InputError
from firebayes.trainer.base.problems import explain
from firebayes.trainer.spec import rules, units, wire
from firebayes.trainer.spec.model import LookupTable, Model

_WORD = 1 << 32
_SF_OFFSET = 1 << 15
"""Keeps the lower half of a sum from going negative, and so from borrowing from the upper."""


class _Packed(NamedTuple):
    table: LookupTable
    bits: int
    start: int
    words: list[int]


def model_sources(model: Model) -> dict[str, str]:
    """The generated files that the detector's C needs, by name.

    Refuses a model whose sums could overflow. Its fields' ranges keep the binning within 32 bits.
    """
    try:
        model = Model.model_validate(model.model_dump())
    except ValidationError as error:
        raise InputError(f"the model cannot be deployed: {explain(error)}") from error
    tables = _pack(model)
    words = [word for packed in tables for word in packed.words]
    return {
        "fb_rules.h": _rules_header(),
        "fb_model.h": render(
            "fb_model.h",
            model=model,
            tables=tables,
            words=len(words),
            sf_offset=_SF_OFFSET,
            checksum=wire.checksum_words(struct.pack(f"<{len(words)}I", *words)),
        ),
        "fb_model.c": render("fb_model.c", model=model, tables=tables),
    }


def _pack(model: Model) -> list[_Packed]:
    """Both scores in one word. The sum wraps, so only the final scores need to fit their halves."""
    packed: list[_Packed] = []
    start = 0
    for table in model.tables:
        sf_bias, of_bias = (0, 0) if packed else (model.bias[0] + _SF_OFFSET, model.bias[1])
        words = [
            (sf + sf_bias + ((of + of_bias) << 16)) % _WORD
            for sf, of in zip(table.sf, table.of, strict=True)
        ]
        bits = (len(words) - 1).bit_length()
        words += words[-1:] * ((1 << bits) - len(words))
        packed.append(_Packed(table, bits, start, words))
        start += len(words)
    return packed


def _rules_header() -> str:
    constants = {
        name: getattr(units, name)
        for name in ("TICK_S", "MAX_GAP_TICKS", "MISSING", "SCORE_PER_NAT")
    }
    for sensor, channel in zip(rules.Input, units.INPUTS, strict=True):
        constants |= {f"{sensor.name}_LOW": channel.low, f"{sensor.name}_HIGH": channel.high}
    for name in (*rules.Input.__members__, "HUMIDITY"):
        scale = getattr(units, name).scale
        constants |= {f"{name}_PER_UNIT": scale, f"{name}_DECIMALS": round(math.log10(scale))}
    return render(
        "fb_rules.h",
        enums={
            "CLASS": units.CLASSES,
            "ALARM": units.ALARMS,
            "INPUT": list(rules.Input.__members__),
            "FEATURE": list(rules.Feature.__members__),
        },
        feature_inputs=[int(rules.input_of(feature)) for feature in rules.Feature],
        constants=constants | rules.constants(),
    )
