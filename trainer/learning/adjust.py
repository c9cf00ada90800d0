"""The least change to a model's tables that keeps some rows quiet and others loud."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError
from scipy import optimize, sparse

from firebayes.trainer.spec.model import Model

Rows = NDArray[np.int16]
Integers = NDArray[np.int64]

_CHANGE_COST = 1e-4
"""Of moving one entry by one, beside that of a loud row of weight 1 falling short by one."""


class Loud(NamedTuple):
    """Rows of features that should reach the alarm score, and how much each matters."""

    rows: Rows
    weight: NDArray[np.float64]


def scores(model: Model, rows: Rows) -> Integers:
    """The scores of SF and OF for each row of features."""
    entries = np.concatenate([np.transpose([table.sf, table.of]) for table in model.tables])
    return np.asarray(entries[_entries_used(model, rows)].sum(axis=1) + model.bias)


def adjusted(model: Model, quiet: Rows, ceilings: Integers, loud: Loud, up: bool) -> Model | None:
    """`model` with entries only raised, or only lowered. None if no such model is quiet enough.

    A linear program. No row of `quiet` may score over its ceiling. Within that, the rows of `loud`
    fall as little short of the alarm score as they can, and the entries move as little as they can.
    Each entry moves SF and OF alike, and may also move OF alone, so that smoke stays smoldering.
    Clean air keeps its score, and a table still rises wherever it did.
    """
    sf = np.concatenate([table.sf for table in model.tables])
    flame = np.concatenate([table.of for table in model.tables]) - sf
    sign = 1 if up else -1

    # The unknowns: how far each entry of `sf` and of `flame` moves, and each loud row's shortfall.
    def effects(rows: Rows, on_flame: NDArray[np.bool_] | bool) -> sparse.csr_array:
        used = _entries_used(model, rows)
        starts = np.arange(0, used.size + 1, used.shape[1])
        hits = sparse.csr_array((np.ones(used.size), used.ravel(), starts), (len(rows), len(sf)))
        flames = sparse.diags_array(np.broadcast_to(on_flame, len(rows)) * 1.0) @ hits
        return sign * sparse.hstack([hits, flames], format="csr")

    quiet, ceilings = _distinct(model, quiet, ceilings, np.minimum)
    loud = Loud(*_distinct(model, *loud, np.add))
    quiet_now, loud_now = scores(model, quiet), scores(model, loud.rows)
    order, room = _order_kept(model, np.r_[sf, flame])
    # Rounding moves each entry's two parts by up to a half.
    goal = model.alarm_score + len(model.tables)
    limits = sparse.block_array(
        [
            [effects(quiet, False), None],
            [effects(quiet, True), None],
            [-sign * order, None],
            [-effects(loud.rows, loud_now.argmax(axis=1) == 1), -sparse.eye_array(len(loud.rows))],
        ]
    )
    bounds = np.r_[(ceilings - quiet_now.T).ravel(), room, loud_now.max(axis=1) - goal]
    costs = np.r_[np.full(2 * len(sf), _CHANGE_COST), loud.weight]
    most = np.full(len(costs), np.inf)
    clean = _entries_used(model, np.zeros((1, quiet.shape[1]), np.int16))[0]
    most[clean] = most[clean + len(sf)] = 0
    result = optimize.linprog(costs, limits, bounds, bounds=np.c_[np.zeros(len(most)), most])
    if not result.success:
        return None
    # Rounded twice, so that the solver's noise cannot part two equal entries.
    moves = np.floor(sign * result.x[: 2 * len(sf)].round(4) + 0.5).astype(np.int64)
    sf, flame = np.split(np.r_[sf, flame] + moves, 2)
    return _with_entries(model, sf, sf + flame)


def _starts(model: Model) -> Integers:
    """Where each table begins, when all their entries stand in one row."""
    return np.cumsum([0, *(len(table.sf) for table in model.tables[:-1])])


def _entries_used(model: Model, rows: Rows) -> Integers:
    bins = [
        (
            (rows[:, table.column].astype(np.int64) - table.origin) * table.multiplier
            >> table.shift
        ).clip(0, len(table.sf) - 1)
        for table in model.tables
    ]
    return np.asarray(np.column_stack(bins) + _starts(model))


def _distinct(
    model: Model, rows: Rows, values: NDArray[Any], merge: np.ufunc
) -> tuple[Rows, NDArray[Any]]:
    """One row for all that use the same entries, with their values merged."""
    used = _entries_used(model, rows)
    keys = used.view(f"V{used.itemsize * used.shape[1]}").ravel()
    order = np.argsort(keys, kind="stable")
    firsts = np.unique(keys[order], return_index=True)[1]
    return rows[order[firsts]], merge.reduceat(values[order], firsts)


def _order_kept(model: Model, entries: Integers) -> tuple[sparse.csr_array, Integers]:
    """For each step from an entry to the next that does not fall: its change, and its height."""
    steps = sparse.csr_array(sparse.eye_array(len(entries), k=1) - sparse.eye_array(len(entries)))
    heights = np.diff(entries, append=0)
    rising = heights >= 0
    rising[np.r_[_starts(model), _starts(model) + len(entries) // 2] - 1] = False
    return steps[rising], heights[rising]


def _with_entries(model: Model, sf: Integers, of: Integers) -> Model | None:
    fields = model.model_dump()
    ends = _starts(model)[1:]
    for table, *lanes in zip(fields["tables"], np.split(sf, ends), np.split(of, ends), strict=True):
        table["sf"], table["of"] = (lane.tolist() for lane in lanes)
    try:
        return Model.model_validate(fields)
    except ValidationError:
        return None
