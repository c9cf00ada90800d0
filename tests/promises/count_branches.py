"""make coverage: the share of firmware/core's branches that the tests on the host take."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CORE = CHECKOUT / "firmware" / "core"
LEAST_PERCENT = 95
TESTS = [
    "tests/promises/test_promises.py::test_the_firmware_keeps",
    "tests/sensors/test_device_in_c.py",
    "tests/firmware",
    "--ignore=tests/firmware/test_image.py",
]


def run_tests(folder):
    """With a `cc` that counts. Optimisers and sanitisers would change the branches."""
    compiler = folder / "cc"
    real = shlex.quote(shutil.which("gcc") or sys.exit("this needs gcc and its gcov"))
    compiler.write_text(f'#!/bin/sh\nexec {real} "$@" -O0 -fno-sanitize=all --coverage\n')
    compiler.chmod(0o755)
    environment = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={folder / 'tests'}", *TESTS]
    if subprocess.run(command, cwd=CHECKOUT, env=environment, stdout=sys.stderr).returncode:
        sys.exit("the tests fail, so their coverage means nothing")


def branches(folder):
    """For each file and line, whether each branch was taken in any build.

    Settings are constants, which remove branches; a line counts as in the builds that have most.
    """
    lines = defaultdict(list)
    for notes in folder.rglob("*.gcno"):
        command = ["gcov", "--branch-probabilities", "--json-format", "--stdout", notes]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        for file in report["files"]:
            path = Path(file["file"]).resolve()
            for line in file["lines"] if path.parent == CORE else []:
                taken = [branch["count"] > 0 for branch in line["branches"]]
                known = lines[path.name, line["line_number"]]
                if len(taken) == len(known):
                    taken = [one or other for one, other in zip(taken, known, strict=True)]
                known[:] = max(taken, known, key=len)
    return lines


def main():
    with tempfile.TemporaryDirectory() as folder:
        run_tests(Path(folder))
        lines = branches(Path(folder))
    if unbuilt := {path.name for path in CORE.glob("*.c")} - {name for name, _ in lines}:
        print(f"No code on the host: {', '.join(sorted(unbuilt))}")
    for file in sorted({name for (name, _), taken in lines.items() if taken}):
        own = {number: taken for (name, number), taken in sorted(lines.items()) if name == file}
        missed = " ".join(str(number) for number, taken in own.items() if not all(taken))
        counts = f"{sum(map(sum, own.values())):4} of {sum(map(len, own.values())):3}"
        print(f"{file:22} {counts}  {missed and f'missed in lines {missed}'}")
    taken, total = sum(map(sum, lines.values())), sum(map(len, lines.values()))
    print(
        f"{taken} of {total} branches, {100 * taken / total:.1f} %; {LEAST_PERCENT} % are needed."
    )
    sys.exit(100 * taken < LEAST_PERCENT * total)


if __name__ == "__main__":
    main()
