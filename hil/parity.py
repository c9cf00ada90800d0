"""Proof that a target answers exactly as the reference does."""

import itertools
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from firebayes.codegen.project.project import Project
from firebayes.hil.target import RENODE, Target, connect
from firebayes.trainer.base.errors import CheckFailed, ToolMissing
from firebayes.trainer.base.files import write_whole
from firebayes.trainer.logs.log import Log
from firebayes.trainer.reference import detector
from firebayes.trainer.spec.units import INPUTS, MAX_GAP_TICKS, MISSING

_RANDOM_ROWS = 500

Columns = Sequence[NDArray[Any]]


class Case(NamedTuple):
    """One recording, and how the target and the reference each answer it."""

    name: str
    on_target: Callable[[Target], Columns]
    in_reference: Callable[[], Columns]


class Result(NamedTuple):
    """`problem` is empty if all rows agree."""

    name: str
    rows: int
    mismatches: int
    problem: str
    seconds: float


def standard_logs() -> list[Log]:
    """All NIST logs, or simulated fires if those cannot be had."""
    from firebayes.trainer.datasets import nist, scenarios

    try:
        return [recording.log for recording in nist.recordings()]
    except ToolMissing:
        print("The NIST data are not at hand, so simulated fires stand in.", file=sys.stderr)
        return [scenarios.simulate(name, seed=0, step_s=10) for name in scenarios.FIRES]


def cases(project: Project, logs: Sequence[Log]) -> list[Case]:
    """The logs, then edge and random inputs for each of the project's models."""
    rows = [(log.name, log.readings(), log.ticks()) for log in logs] + list(_made_rows())
    ceiling_c = project.settings.dht11.ceiling_c
    found = [
        Case(
            name,
            partial(Target.run, readings=readings, ticks=ticks),
            partial(detector.run, project.model, readings, ticks, ceiling_c),
        )
        for name, readings, ticks in rows
    ]
    if model := project.material_model:
        from firebayes.trainer.material import reference as material

        odours = _made_odours(len(model.channels), model.scale)
        on_target = partial(Target.name_material, readings=odours)
        found.append(Case("random odours", on_target, partial(material.run, model, odours)))
    return found


def check(target: Target, case: Case) -> Result:
    """Run one case on both sides, and compare class, alarm and scores row by row."""
    started = time.monotonic()
    found, wanted = np.column_stack(case.on_target(target)), np.column_stack(case.in_reference())
    wrong = np.flatnonzero((found != wanted).any(axis=1))
    problem = ""
    if len(wrong):
        first = wrong[0]
        problem = (
            f"{len(wrong)} of {len(found)} rows differ; at row {first + 1} the target has "
            f"{found[first].tolist()} and the reference {wanted[first].tolist()}"
        )
    return Result(case.name, len(found), len(wrong), problem, time.monotonic() - started)


def check_tables(target: Target) -> Result:
    """The board's own checksum also covers the entries that no input happened to reach."""
    intact = target.identity["tables"] == "ok"
    return Result("tables", 0, 0, "" if intact else "the tables fail their checksum", 0)


def summary(results: Sequence[Result]) -> str:
    rows, mismatches = sum(r.rows for r in results), sum(r.mismatches for r in results)
    return f"{rows:,} rows compared with the reference: {mismatches:,} mismatches"


def require(results: Sequence[Result]) -> None:
    """Raise CheckFailed unless every result is clean."""
    if failed := [result for result in results if result.problem]:
        raise CheckFailed(
            f"{len(failed)} of {len(results)} checks failed; {failed[0].name}: {failed[0].problem}"
        )


def require_parity(
    project: Project, on: str = RENODE, image: Path | None = None, logs: Sequence[Log] = ()
) -> str:
    """Check `logs` and the edge and random inputs. Returns the summary, or raises CheckFailed."""
    with connect(project, on, image) as target:
        results = [check_tables(target), *(check(target, case) for case in cases(project, logs))]
    require(results)
    return summary(results)


def write_junit(results: Sequence[Result], path: Path) -> None:
    failures = sum(bool(result.problem) for result in results)
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites, "testsuite", name="verify", tests=str(len(results)), failures=str(failures)
    )
    for result in results:
        name = "".join(char if char.isprintable() else "?" for char in result.name)
        case = ElementTree.SubElement(
            suite, "testcase", classname="parity", name=name, time=f"{result.seconds:.3f}"
        )
        if result.problem:
            ElementTree.SubElement(case, "failure", message=result.problem)
    ElementTree.indent(suites)
    write_whole(path, ElementTree.tostring(suites, "unicode") + "\n")


def _made_rows() -> Iterator[tuple[str, NDArray[np.int16], NDArray[np.int64]]]:
    generator = np.random.default_rng(0)
    limits = [(MISSING, MISSING + 1, c.low, 0, c.high, -MISSING - 1) for c in INPUTS]
    edges = generator.permutation(np.array(list(itertools.product(*limits)), np.int16))
    ticks = generator.choice([0, 1, 1, 7, 90], len(edges))
    ticks[len(ticks) // 2] = MAX_GAP_TICKS
    yield "edge inputs", edges, ticks

    # Sizes are spread evenly in their logarithm, so that small bins are reached like large ones.
    shape = _RANDOM_ROWS, len(INPUTS)
    sizes = np.array([channel.high for channel in INPUTS]) ** generator.random(shape)
    readings = (sizes * generator.choice([1, 1, 1, -0.1], shape) + [200, 0, 0]).astype(np.int16)
    readings[generator.random(shape) < 0.03] = MISSING
    yield "random inputs", readings, generator.choice([0, 1, 1, 5, 40], _RANDOM_ROWS)


def _made_odours(channels: int, scale: int) -> NDArray[np.int32]:
    generator = np.random.default_rng(0)
    limit = np.iinfo(np.int32)
    shape = _RANDOM_ROWS // 2, channels
    odours = np.minimum(scale * 5000 ** generator.random(shape), limit.max).astype(np.int32)
    at_edge = generator.random(shape) < 0.05
    odours[at_edge] = generator.choice([limit.min, -1, 0, limit.max], at_edge.sum())
    return odours
