import ast
import inspect
import subprocess
import sys

import pytest

import firebayes

HEAVY = {"matplotlib", "numba", "pandas", "scipy", "sklearn"}


def test_type_checkers_see_the_same_names_as_programs():
    typed = {
        name.asname: node.module
        for node in ast.walk(ast.parse(inspect.getsource(firebayes)))
        if isinstance(node, ast.ImportFrom)
        for name in node.names
        if name.asname
    }
    assert typed == firebayes._HOMES
    for name in typed:
        assert getattr(firebayes, name) is getattr(sys.modules[typed[name]], name)
    assert not hasattr(firebayes, "absent")


@pytest.mark.parametrize(
    ("modules", "too_slow"),
    [
        ("firebayes.cli, firebayes.hil.monitor.session", HEAVY | {"numpy", "pydantic"}),
        ("firebayes.codegen.toolchain.build, firebayes.codegen.emit.material_sources", HEAVY),
    ],
    ids=["help and monitor", "every pio run"],
)
def test_what_must_start_quickly_imports_nothing_heavy(modules, too_slow):
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert too_slow.intersection(loaded) == set()
