"""The Robot suites, run by Renode's own test runner."""

import subprocess
from xml.etree import ElementTree

import pytest

from hil.emulator import RENODE_FILES, TETHER
from hil.renode_tool import find_renode

SUITES = RENODE_FILES / "suites"


def run_suite(suite, folder, *options):
    renode = find_renode()
    command = [*renode.test_command, "-r", str(folder), *options]
    command += ["--variable", "CREATE_SNAPSHOT_ON_FAIL:False", str(suite)]
    with subprocess.Popen(
        [*TETHER, *command],
        cwd=folder,
        env=renode.env | {"XDG_CONFIG_HOME": str(folder), "TMPDIR": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as runner:
        output = runner.stdout.read()
    assert (folder / "robot_output.xml").exists(), output
    totals = ElementTree.parse(folder / "robot_output.xml").find("statistics/total/stat").attrib
    assert int(totals["pass"]) > 0, output
    assert totals["fail"] == totals["skip"] == "0", output


@pytest.mark.parametrize("name", ["alarm", "analog", "faults", "power", "serial"])
def test_suite(name, tmp_path):
    run_suite(SUITES / f"{name}.robot", tmp_path, "--exclude", "nist")


def test_nist_fires_through_the_pins(nist, tmp_path):
    run_suite(SUITES / "alarm.robot", tmp_path, "--include", "nist")
