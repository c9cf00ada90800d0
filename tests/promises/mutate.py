"""make mutants: does a promise catch each fault of mutants.toml? The checkout is never changed."""

import argparse
import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zlib
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed

from firebayes.codegen.emit.generate import generate_firmware
from firebayes.trainer.base.errors import CheckFailed
from firebayes.trainer.promises.steps import HOUR
from firebayes.trainer.promises.table import PROMISES
from tests.promises.host_bench import HostBuilds

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
CORE = CHECKOUT / "firmware" / "core"
HARNESS = CHECKOUT / "tests" / "firmware" / "host_board.c"


class Mutant(NamedTuple):
    """`sources` has the changed files' text, by their path in the checkout."""

    name: str
    sources: dict[str, str]


def changed(path, find, replacement):
    pattern = r"\s+".join(map(re.escape, find.split()))
    text, count = re.subn(pattern, lambda _: replacement, (CHECKOUT / path).read_text("utf-8"))
    if count != 1:
        sys.exit(f"mutants.toml is out of date: {path} has `{find}` {count} times")
    if path.endswith(".py"):
        ast.parse(text, path)
    return text


def mutants():
    for part, faults in tomllib.loads((HERE / "mutants.toml").read_text("utf-8")).items():
        paths = {"c": f"firmware/core/fb_{part}.c", "py": f"trainer/reference/{part}.py"}
        for fault, edits in faults.items():
            sources = {
                path: changed(path, *edits[key])
                for key, path in paths.items()
                if (CHECKOUT / path).exists()
            }
            yield Mutant(f"{part}: {fault}", sources)


def order_for(mutant):
    """Likely promises first. Long ones come last, after those that need a further build."""
    words = set(re.findall(r"[a-z0-9]+", mutant.name.lower())) - {"a", "an", "the", "is", "of"}

    def cost(promise):
        is_long = sum(getattr(step, "seconds", 0) for step in promise.steps) > 3 * HOUR
        return is_long, bool(promise.settings), -len(words.intersection(promise.name.split("-")))

    return sorted(PROMISES, key=cost)


class MutantBuilds(HostBuilds):
    """Compiles only the changed file. The run without a fault leaves all others in `objects`."""

    def __init__(self, folder, objects):
        super().__init__(folder)
        self.objects = objects

    def build(self, project):
        kind = self.objects / f"{zlib.crc32(self.kind_of(project).encode()):08x}"
        compile_c = ["cc", "-std=c11", "-w", f"-I{kind}", f"-I{CORE}"]
        if not kind.exists():
            generate_firmware(project, kind)
            sources = [*CORE.glob("*.c"), *kind.glob("*.c"), HARNESS]
            subprocess.run([*compile_c, "-O1", "-c", *sources], cwd=kind, check=True)
        changed = list(self.folder.glob("firmware/core/*.c"))
        others = [path for path in kind.glob("*.o") if path.stem not in (c.stem for c in changed)]
        program = self.folder / kind.name
        subprocess.run([*compile_c, *changed, *others, "-o", program], check=True)
        return program


def first_broken(mutant, builds):
    for promise in order_for(mutant):
        try:
            builds.check(promise)
        except CheckFailed:
            return promise
    return None


def twin_breaks(mutant, promise, folder):
    """Runs that promise's test on the changed reference, which numba must first compile."""
    for part in ("firebayes", "trainer", "codegen", "hil", "firmware", "tests"):
        shutil.copytree(CHECKOUT / part, folder / part, symlinks=True, dirs_exist_ok=True)
    write(mutant, folder)
    test = f"tests/promises/test_promises.py::test_the_reference_keeps[{promise.name}]"
    environment = os.environ | {"PYTHONPATH": str(folder), "XDG_CACHE_HOME": str(folder / "cache")}
    command = [sys.executable, "-m", "pytest", "--tb=line", test]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return "CheckFailed: step" in done.stdout


def write(mutant, folder):
    for path, text in mutant.sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def judge(mutant, objects, with_twin):
    """Whether it was caught, and a line about that."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(mutant, folder)
        promise = first_broken(mutant, MutantBuilds(folder, objects))
        if promise is None:
            return False, f"SURVIVED  {mutant.name}"
        if with_twin and len(mutant.sources) > 1 and not twin_breaks(mutant, promise, folder):
            return False, f"UNLIKE    {mutant.name}: only the C breaks: {promise.says}"
    return True, f"caught    {mutant.name}\n              by: {promise.says}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the faults whose name holds one of these")
    parser.add_argument("--twins", action="store_true", help="also run the changed reference")
    parser.add_argument("--jobs", type=int, default=-1, help="default: one for each core")
    options = parser.parse_args()
    chosen = [
        each for each in mutants() if any(word in each.name for word in options.words or [""])
    ]
    if not chosen:
        sys.exit("no fault has such a name")
    caught = 0
    with tempfile.TemporaryDirectory() as objects:
        if judge(Mutant("no fault", {}), Path(objects), False)[0]:
            sys.exit("the firmware breaks a promise as it is: run `make test` first")
        verdicts = (delayed(judge)(mutant, Path(objects), options.twins) for mutant in chosen)
        for was_caught, line in Parallel(options.jobs, return_as="generator")(verdicts):
            caught += was_caught
            print(line, flush=True)
    print(f"The promises caught {caught} of {len(chosen)} faults.")
    sys.exit(caught < len(chosen))


if __name__ == "__main__":
    main()
