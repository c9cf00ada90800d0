"""The Robot suites, run by Renode's own test runner."""

import subprocess
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from firebayes.hil.emulator import RENODE_FILES, TETHER
from firebayes.hil.renode_tool import find_renode
from firebayes.trainer.base.errors import ToolMissing
from firebayes.trainer.datasets.nist import recordings

SUITES = sorted((RENODE_FILES / "suites").glob("*.robot"))


def run_suites(suites, folder, *options):
    renode = find_renode()
    command = [*renode.test_command, "-r", str(folder), *options]
    command += ["--variable", "CREATE_SNAPSHOT_ON_FAIL:False", *map(str, suites)]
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
    return ElementTree.parse(folder / "robot_output.xml")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One run for all suites, since a Renode that has warmed up is several times as fast."""
    options = ["--exclude", "nist"]
    with suppress(ToolMissing):
        recordings()
        options = []
    return run_suites(SUITES, tmp_path_factory.mktemp("robot"), *options)


def require_passed(cases):
    assert cases
    statuses = {case.get("name"): case.find("status") for case in cases}
    assert {name: s.text for name, s in statuses.items() if s.get("status") != "PASS"} == {}


@pytest.mark.parametrize("path", SUITES, ids=lambda path: path.stem)
def test_suite(results, path):
    (suite,) = (each for each in results.iter("suite") if each.get("source") == str(path))
    require_passed(suite.findall("test"))


def test_nist_fires_through_the_pins(nist, results):
    require_passed(results.findall(".//test[tag='nist']"))
