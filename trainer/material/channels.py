"""Which columns of a set of recordings are sensor channels, when the user names none."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from firebayes.trainer.base.errors import InputError
from firebayes.trainer.material.fixed import READING_LIMIT
from firebayes.trainer.spec.units import MAX_CHANNELS

ValuesByName = Mapping[str, NDArray[np.float64]]

_BOOKKEEPING = re.compile(
    r"((reading|row|sample|record|recording) ?)?(id|index|idx|no|number)?"
    r"|(time|timestamp|elapsed|date|unnamed)( .*)?|t|t m?s|millis|seq|sequence"
    r"|label|class|target|status|state|material|alarm|detector"
)
_STUCK_SHARE = 0.1


def choose_channels(tables: Sequence[ValuesByName]) -> tuple[list[str], dict[str, str]]:
    """The channels, and for each other column why it is none."""
    names = list(dict.fromkeys(name for table in tables for name in table))
    reasons = {name: reason for name in names if (reason := _unfit(name, tables))}
    live = [name for name in names if name not in reasons]
    stuck = _stuck({name: [table[name] for table in tables] for name in live})
    # Where every column stands still, the recordings are simply steady.
    if len(stuck) < len(live):
        reasons |= stuck
    channels = [name for name in names if name not in reasons]
    if not channels:
        why = "; ".join(f"{name}: {reason}" for name, reason in reasons.items())
        raise InputError(f"no column of the recordings is a live channel ({why})")
    if len(channels) > MAX_CHANNELS:
        raise InputError(
            f"the recordings have {len(channels)} channels ({', '.join(channels)}); "
            f"choose at most {MAX_CHANNELS} with --channels"
        )
    return channels, reasons


def _unfit(name: str, tables: Sequence[ValuesByName]) -> str | None:
    if _BOOKKEEPING.fullmatch(re.sub(r"[\W_]+", " ", name).strip().casefold()):
        return "not a sensor"
    lacking = sum(name not in table or np.isnan(table[name]).all() for table in tables)
    if lacking:
        return f"absent or empty in {lacking} of {len(tables)} recordings"
    values = np.concatenate([table[name] for table in tables])
    if np.nanmin(values) == np.nanmax(values):
        return "never changes"
    if np.nanmax(np.abs(values)) > READING_LIMIT:
        return f"reaches {np.nanmax(np.abs(values)):.3g}"
    if all(len(table[name]) > 2 and (np.diff(table[name]) == 1).all() for table in tables):
        return "counts the rows"
    return None


def _stuck(columns: Mapping[str, list[NDArray[np.float64]]]) -> dict[str, str]:
    """ValuesByName that often freeze at an end of their range, and those that freeze with them.

    A column that rests at zero may be a sensor with nothing to smell, so that alone is no fault.
    """
    frozen, railed = {}, set()
    for name, recordings in columns.items():
        low = np.array([np.nanmin(values) for values in recordings])
        high = np.array([np.nanmax(values) for values in recordings])
        frozen[name] = tuple(low == high)
        at_end = (low == high) & (low != 0) & np.isin(low, [low.min(), high.max()])
        if at_end.sum() > max(1, _STUCK_SHARE * len(recordings)):
            railed.add(frozen[name])
    return {
        name: f"frozen in {sum(where)} of {len(where)} recordings"
        for name, where in frozen.items()
        if where in railed
    }
