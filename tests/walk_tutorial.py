"""`make tutorial`: its commands, run from the installed wheel in a folder of their own."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from firebayes.trainer.spec.model import load_model

CHECKOUT = Path(__file__).resolve().parents[1]
BLOCKS = re.findall(r"```sh\n(.*?)```", (CHECKOUT / "docs/tutorial.md").read_text("utf-8"), re.S)


@pytest.fixture
def environment(tmp_path):
    """The wheel's files come before the checkout's, and a mock stands in for the uploader."""
    site = tmp_path / "site packages"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-index", "--no-compile", "--target", site, CHECKOUT], check=True)
    (site / "bin/openocd").write_text("#!/bin/sh\n")
    (site / "bin/openocd").chmod(0o755)
    path = [str(site / "bin"), str(Path(sys.executable).parent), *os.get_exec_path()]
    return os.environ | {"PYTHONPATH": str(site), "PATH": os.pathsep.join(path)}


def test_the_tutorial(nist, environment, tmp_path):
    folder, printed = tmp_path, {}
    with ExitStack() as second_terminal:
        for line in "".join(BLOCKS).splitlines():
            words = shlex.split(line)
            options = {"cwd": folder, "env": environment, "text": True, "stdout": subprocess.PIPE}
            if words[0] == "cd":
                folder /= words[1]
            elif words[:2] == ["firebayes", "emulate"]:
                second_terminal.close()
                board = second_terminal.enter_context(subprocess.Popen(words, **options))
                second_terminal.callback(board.terminate)
                # Named, so that a real board on this machine is left alone.
                environment["FIREBAYES_PORT"] = board.stdout.readline().strip()
                assert environment["FIREBAYES_PORT"], line
            else:
                done = subprocess.run(words, stdin=subprocess.DEVNULL, timeout=300, **options)
                assert done.returncode == 0, (line, done.stdout)
                printed[" ".join(words[:2])] = done.stdout

    trained = load_model(folder / "model.json").hash
    assert trained != load_model().hash
    assert f"runs model {trained}" in printed["firebayes flash"]
    assert ",NF,none," in printed["firebayes monitor"].splitlines()[-1]
    assert printed["firebayes verify"].endswith(" 0 mismatches\n")
    assert "3 passed" in printed["pytest"]
