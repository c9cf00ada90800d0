"""`firebayes robot` in a user's project."""

from xml.etree import ElementTree

import pytest

MINE = """\
*** Settings ***
Library    firebayes.robot.BoardKeywords

*** Test Cases ***
Renode Listens On Loopback Alone
    ${family}=    Evaluate    psutil.Process().children(recursive=True)
    ${sockets}=    Evaluate    [s for p in $family for s in p.net_connections() if not s.raddr]
    Should Be True    [socket.laddr.ip for socket in $sockets] == ['127.0.0.1']

A Cold Board Is Not Green
    New Board
    Leds Should Be    green
"""


def test_the_suite_of_init_passes_and_a_failure_is_reported(cli, tmp_path, monkeypatch):
    project = tmp_path / "my alarm"
    assert cli("init", project).status == 0
    (project / "tests" / "mine.robot").write_text(MINE)
    monkeypatch.chdir(project)
    done = cli("robot")
    assert done.status == 1, done.err
    assert done.out.startswith("FAIL mine: A Cold Board Is Not Green: the LEDs are yellow\n4 of 5")
    cases = ElementTree.parse("build/robot/junit.xml").iter("testcase")
    assert {case.get("name"): case.find("failure") is None for case in cases} == {
        "Clean Air Is Green And Silent": True,
        "A Flaming Fire Sounds": True,
        "The Hook Answers Its Command": True,
        "Renode Listens On Loopback Alone": True,
        "A Cold Board Is Not Green": False,
    }


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "there is no Robot suite"),
        ({"a.robot": "*** Settings ***\n"}, "no tests"),
        ({"a.robot": MINE, "more/a.robot": MINE}, "two suites are called a.robot"),
        ({"a.robot": MINE}, "no Robot case has 'Warm'"),
    ],
)
def test_suites_that_cannot_run_are_refused(cli, tmp_path, files, cause):
    (tmp_path / "more").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = cli("robot", tmp_path, "--test", "Warm", "--results", tmp_path / "results")
    assert done.status == 2
    assert cause in done.err
