import re
import subprocess

import pytest

from firebayes.codegen.project.project import FIRMWARE
from firebayes.codegen.toolchain.compiler import find_compiler
from firebayes.trainer.datasets.scenarios import simulate
from firebayes.trainer.reference.detector import classify
from firebayes.trainer.spec.model import load_model
from firebayes.trainer.spec.units import ALARMS

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", "-O2"]
MAIN = r"""
#include <stdio.h>
int main(void) {
    short t, s, c;
    alarm_start();
    while (scanf("%hd %hd %hd", &t, &s, &c) == 3) {
        const int fire = alarm_step(t, s, c);
        printf("%d %d %d\n", fire, (int)detector.result.scores[0], (int)detector.result.scores[1]);
    }
    return 0;
}
"""


@pytest.fixture
def library(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("generate", "--library", "-o", "lib").status == 0
    return sorted((tmp_path / "lib").glob("*.c"))


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.mark.parametrize("user_compiler", ["gcc -std=c99", "g++ -std=c++11"])
def test_the_manuals_example_answers_as_the_reference(
    host_compiler, library, tmp_path, user_compiler
):
    manual = (FIRMWARE.parent / "docs" / "formats.md").read_text()
    (tmp_path / "user.c").write_text(re.search(r"```c\n(.*?)```", manual, re.S)[1] + MAIN)
    run("gcc", "-std=c99", *STRICT, "-c", *library)
    run(*user_compiler.split(), *STRICT, "-Ilib", "user.c", *tmp_path.glob("*.o"), "-o", "user")

    log = simulate("smolder_to_flame")
    rows = "\n".join(" ".join(map(str, row)) for row in log.readings())
    answers = classify(load_model(), log)
    fire = answers.alarm == ALARMS.index("fire")
    assert fire.any()
    assert run("./user", input=rows).splitlines() == [
        f"{int(on)} {sf} {of}" for on, (sf, of) in zip(fire, answers.scores, strict=True)
    ]


def test_on_a_cortex_m0_it_needs_no_float_and_no_c_library(library):
    gcc = find_compiler()
    target = ["-mcpu=cortex-m0", "-mthumb", "-std=c99", "-ffreestanding", "-nostdlib"]
    run(gcc, *target, *STRICT, "-r", *library, "-o", "all.o")
    needed = run(gcc.with_name("arm-none-eabi-nm"), "-uj", "all.o").split()
    integer_helper = r"mem(set|cpy)|__aeabi_(u?idiv(mod)?|u?ldivmod|lmul|llsl|llsr|lasr)|__clzsi2"
    assert [name for name in needed if not re.fullmatch(integer_helper, name)] == []
